import errno
import io
import json
import os
import shutil
import zipfile

from indexer.commands.following import follow
from skmt.catalog.places.addresses import file_path
from skmt.catalog.places.sources import SourceOptions
from tests.conftest import run_skmt
from tests.driving import index, names, status, triples, write

FILES = {
    "paris.txt": "The minister flew to Paris for talks about wheat.",
    "notes/car.md": "# Garage\n\nShe parked the automobile beside the barn.",
    "notes/page.html": "<title>Copper</title><p>The price of copper rose.</p>",
}


def test_index_search_and_export_from_the_command_line(tmp_path, home):
    folder = write(tmp_path / "docs", FILES | {"broken.pdf": b"%PDF-1.4 nothing more"})
    report = run_skmt("index", folder).stdout
    assert "4 added, 1 failed" in report
    assert "broken.pdf" in report
    assert home.stat().st_mode & 0o777 == 0o700
    found = status()
    assert (found["documents"], found["engine"]) == (4, "whoosh")
    assert [(each["location"], each["state"]) for each in found["sources"]] == [(str(folder), "ok")]
    assert [each["uri"] for each in found["failures"]] == [(folder / "broken.pdf").as_uri()]
    [hit] = json.loads(run_skmt("search", "is:wn:car.n.01", "--json").stdout)["hits"]
    assert (hit["uri"], hit["title"]) == ((folder / "notes/car.md").as_uri(), "Garage")
    assert json.loads(run_skmt("search", "broken", "--json").stdout)["total"] == 1
    assert hit["uri"] in run_skmt("export").stdout
    assert "4 unchanged" in run_skmt("index").stdout
    [scan] = json.loads(run_skmt("index", "--json").stdout)
    assert (scan["state"], scan["progress"]["unchanged"]) == ("done", 4)


def test_wrong_sources_get_a_clear_error(tmp_path):
    assert "no folder or file" in run_skmt("index", tmp_path, tmp_path / "typo", status=1).stderr
    assert "no sources" in run_skmt("index", status=1).stderr
    assert status()["sources"] == []


def test_a_second_run_touches_only_what_changed(tmp_path, home):
    folder = write(tmp_path / "docs", FILES)
    collection, _ = index(home, folder)
    ids = {name: collection.catalog.find((folder / name).as_uri()) for name in FILES}
    before = collection.catalog.last_change()
    write(folder, {"paris.txt": "The minister stayed at home.", "new.txt": "Wheat again."})
    (folder / "notes/page.html").unlink()
    collection, progress = index(home)
    assert (progress.added, progress.changed, progress.removed, progress.unchanged) == (1, 1, 1, 1)
    assert ids["notes/car.md"] not in collection.catalog.changes(before).changed
    assert collection.catalog.find((folder / "paris.txt").as_uri()) == ids["paris.txt"]
    assert names(collection, "wheat OR copper") == ["new.txt"]
    assert "html" not in [each.value for each in collection.search("").facets["type"]]
    assert b"page.html" not in triples(collection)


def test_a_new_exclusion_removes_what_it_covers(tmp_path, home):
    folder = write(tmp_path / "docs", FILES)
    collection, _ = index(home, folder)
    collection.catalog.sources.add(str(folder), options=SourceOptions(exclude=("notes",)))
    index(home)
    assert names(collection) == ["paris.txt"]
    assert b"notes" not in triples(collection)


def test_an_unplugged_disk_keeps_its_documents(tmp_path, home):
    folder = write(tmp_path / "disk", FILES)
    collection, _ = index(home, folder)
    folder.rename(tmp_path / "away")
    assert "documents are kept" in run_skmt("index").stderr
    folder.mkdir()
    index(home)
    assert [source.state for source in collection.status().sources] == ["offline"]
    assert len(names(collection)) == 3
    (tmp_path / "away").rename(folder)
    _, progress = index(home)
    assert ([source.state for source in collection.status().sources], progress.unchanged) == (["ok"], 3)


def test_an_unreadable_subfolder_keeps_its_documents(tmp_path, home, monkeypatch):
    folder = write(tmp_path / "docs", FILES | {"notes2.txt": "Soon gone."})
    collection, _ = index(home, folder)
    (folder / "notes2.txt").unlink()
    scandir = os.scandir

    def refusing(path):
        # Permissions do not bind root, as whom CI runs.
        if str(path).endswith("notes"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        index(home)
    assert names(collection) == ["car.md", "page.html", "paris.txt"]
    [failure] = collection.status().failures
    assert (failure.uri, "Permission denied" in failure.reason) == ((folder / "notes").as_uri(), True)
    index(home)
    assert not collection.status().failures


def test_a_name_that_is_not_utf8(tmp_path, home):
    name = os.fsdecode(b"caf\xe9 men\xfc.txt")
    folder = write(tmp_path / os.fsdecode(b"d\xf6cs"), {name: "soup, and then some more soup."})
    collection, _ = index(home, folder)
    [hit] = collection.search("soup").hits
    assert file_path(hit.uri) == str(folder / name)
    assert names(collection, "café") == names(collection)
    assert status()["sources"][0]["location"].endswith("döcs")


def test_overlapping_sources_share_documents(tmp_path, home):
    folder = write(tmp_path / "docs", FILES)
    index(home, folder)
    collection, progress = index(home, folder / "notes")
    assert (collection.catalog.count(), progress.done) == (3, 0)
    assert names(collection, f'source:"{folder / "notes"}"') == ["car.md", "page.html"]
    run_skmt("source", "remove", folder)
    assert names(collection) == ["car.md", "page.html"]
    run_skmt("check")


def test_members_follow_their_archive(tmp_path, home):
    def pack(members):
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return index(home, tmp_path / "all.zip")[0]

    collection = pack({"a b.txt": "Wheat.", "gone.txt": "Copper."})
    before = collection.catalog.last_change()
    kept = collection.catalog.find((tmp_path / "all.zip").as_uri() + "#a%20b.txt")
    pack({"a b.txt": "Wheat.", "new.txt": "Copper."})
    assert names(collection, "wheat OR copper") == ["all.zip#a b.txt", "all.zip#new.txt"]
    assert kept not in collection.catalog.changes(before).changed


def test_a_large_json_lines_file_is_tagged_in_full(tmp_path, home):
    text = "The automobile stood in the yard. " * 100
    lines = "".join(json.dumps({"id": number, "text": f"{text} item{number}"}) + "\n" for number in range(400))
    collection, _ = index(home, write(tmp_path, {"records.jsonl": lines}) / "records.jsonl")
    assert collection.catalog.count() == collection.search("is:wn:car.n.01").total == 400
    assert names(collection, "item399") == ["records.jsonl#399"]


def test_a_json_lines_source_inside_a_folder_source_is_read_by_line_for_both(tmp_path, home):
    folder = write(tmp_path / "a #1 100%?", {"r.jsonl": '{"id": 1, "text": "Wheat."}\n{"id": 2, "text": "Oil."}\n'})
    collection, _ = index(home, folder)
    index(home, folder / "r.jsonl")
    _, progress = index(home, folder)
    assert (names(collection), progress.unchanged) == (["r.jsonl#1", "r.jsonl#2"], 1)


def test_a_file_replaced_by_a_folder_and_back(tmp_path, home):
    folder = write(tmp_path / "docs", {"a.txt": "Wheat."})
    collection, _ = index(home, folder)
    (folder / "a.txt").unlink()
    write(folder, {"a.txt/b.txt": "Copper."})
    assert names(index(home)[0]) == ["b.txt"]
    shutil.rmtree(folder / "a.txt")
    write(folder, {"a.txt": "Wheat."})
    follow(collection, [collection.catalog.jobs.queue_scan(1, [(folder / "a.txt").as_uri()])], workers=1)
    assert names(collection) == ["a.txt"]


def test_a_date_in_a_cell_does_not_date_the_sheet(home, tmp_path):
    lines = ["3 March 2019", "The herons came back to the river, and we counted their nests."]
    rows = "".join(
        f"<table:table-row><table:table-cell><text:p>{each}</text:p></table:table-cell></table:table-row>"
        for each in lines
    )
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet></office:body>"
    sheet = io.BytesIO()
    with zipfile.ZipFile(sheet, "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    folder = write(tmp_path / "files", {"count.ods": sheet.getvalue(), "letter.txt": "\n".join(lines)})
    with index(home, folder)[0] as collection:
        assert len(names(collection, "herons")) == 2
        assert list(names(collection, "date:2019")) == ["letter.txt"]
