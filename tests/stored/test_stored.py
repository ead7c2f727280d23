"""What users stored opens, whole, in every later release."""

import json
import tarfile
from pathlib import Path

import pytest

import skmt
from tests.conftest import run_skmt
from tests.driving import names, write
from tests.stored.make import PASSWORD


def assert_whole(home, number):
    with skmt.open(home) as collection:
        files = ["Brücke.html", "broken.pdf", "notes.md", "old.zip", "old.zip#inside.txt", "trip.txt"]
        assert names(collection) == sorted(files + ["audit.eml"] * (number >= 2))
        assert names(collection, "is:wn:capital.n.03 about:wn:dog.n.01 class:travel") == ["trip.txt"]
        assert names(collection, "is:Zorblax author:laboratory date:2024-05-31") == ["notes.md"]
        assert names(collection, "Brücke lang:de") == ["Brücke.html"]
        assert "price of wheat" in collection.search("wheat").hits[0].snippet
        assert [block.concept for block in collection.catalog.corrections.blocks()] == ["wn:coal.n.01"]
        saved = {each.name: each.query for each in collection.catalog.saved.all()}
        assert names(collection, saved.pop("Capitals")) == ["trip.txt"]
        [source], [failure] = collection.status().sources, collection.status().failures
        assert (source.schedule, source.options.exclude) == ("30 3 * * *", ("*.log",))
        assert failure.uri.endswith("broken.pdf")
        if number >= 2:
            assert names(collection, saved.pop("Firms")) == ["audit.eml"]
            assert_additions_of_format_2(collection)
        assert not saved


def assert_additions_of_format_2(collection):
    assert names(collection, 'label:"to verify" note:overdue from:ann is:wn:ledger.n.01') == ["audit.eml"]
    assert [each.label for each in collection.entities("audit", kind="organization")] == ["The Quillon group"]
    [user] = collection.users.all()
    assert (user.name, user.role, len(user.sources)) == ("Ann", "editor", 1)
    assert collection.signing_in.sign_in("Ann", PASSWORD, "a browser")
    ids = collection.searcher.matching_ids("audit OR minister")
    assert sorted(collection.catalog.passages(ids)) == sorted(ids)
    write(collection.home.parent, {"new.jsonl": '{"text": "The Oslo plant burns coal."}'})
    done = run_skmt("--home", collection.home, "classify", "predict", "headings", collection.home.parent / "new.jsonl")
    assert json.loads(done.stdout)["label"] in ("power", "Oslo")


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("format-*.tar.xz")), ids=lambda path: path.name)
def test_a_collection_and_a_backup_of_each_released_format_open(tmp_path, home, archive):
    number = int(archive.name.removeprefix("format-").removesuffix(".tar.xz"))
    with tarfile.open(archive) as stored:
        stored.extractall(tmp_path, filter="data")
    assert_whole(home, number)
    # Its source is not on this machine, so this only brings the documents up to today's tagger.
    run_skmt("index")
    run_skmt("check")
    assert_whole(home, number)
    run_skmt("--home", tmp_path / "restored", "restore", tmp_path / "backup.zip")
    assert_whole(tmp_path / "restored", number)
