import os
import subprocess

import pytest
from click.testing import CliRunner

import skmt
from skmt.cli import cli
from tests.conftest import run_skmt
from tests.driving import eventually, index, running, write


def test_a_folder_whose_files_would_be_lost_is_not_made_a_collection(tmp_path):
    folder = write(tmp_path / "docs", {"index/mine.txt": "Wheat."})
    folder.chmod(0o755)
    with pytest.raises(skmt.SkmtError, match="not a collection"):
        skmt.open(folder)
    assert [path.name for path in folder.rglob("*")] == ["index", "mine.txt"]
    assert folder.stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize("name", [".DS_Store", "lost+found/1", "skmt.toml", "notes.txt", "classifiers/change.lock"])
def test_a_fresh_disk_or_a_prepared_folder_is(home, name):
    assert skmt.open(write(home, {name: ""})).catalog.count() == 0


def test_the_collection_is_not_its_own_source(tmp_path, home):
    sources = skmt.open(home).catalog.sources
    (tmp_path / "link").symlink_to(home)
    with pytest.raises(skmt.SkmtError, match="own folder"):
        sources.add(str(tmp_path / "link"))


@pytest.mark.parametrize(("first", "second"), [("", "/"), ("/", "")])
def test_a_site_is_one_source_with_and_without_its_slash(home, first, second):
    sources = skmt.open(home).catalog.sources
    added = sources.add(f"https://a.example{first}")
    assert sources.add(f"https://a.example{second}", schedule="6h").id == added.id
    assert [each.schedule for each in sources.all()] == ["6h"]


def test_a_read_only_collection_is_refused_with_the_remedy(home, monkeypatch):
    skmt.open(home).close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode bits stop the superuser.
    with pytest.raises(skmt.SkmtError, match=r"read-only.*Copy the folder"):
        skmt.open(home)


@pytest.mark.parametrize(
    "command",
    [
        *("status", "search oil", "suggest oi", "export", "sparql ASK{}", "check", "reindex", "retry", "purge"),
        *("index", "backup saved.zip"),
        *("classify apply desk", "classify withdraw desk", "classify remove desk", "classify lexicon de --remove"),
    ],
)
def test_a_command_that_adds_nothing_makes_no_collection(tmp_path, home, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(cli, command.split())
    assert result.exit_code == 1 and f"no collection in {home}" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["tag -", "ontology list", "classify list"])
def test_a_command_that_needs_no_collection_works_and_names_a_missing_one(home, command):
    result = CliRunner().invoke(cli, ["--home", str(home), *command.split()], input="A train.")
    assert result.exit_code == 0 and "no collection" in result.stderr and not home.exists()


def test_the_daemon_waits_for_a_collection(home):
    with running("daemon", stderr=subprocess.PIPE) as daemon:
        assert "no collection" in daemon.stderr.readline() and not home.exists()
        skmt.open(home).close()
        eventually((home / "daemon.lock").exists)


def test_a_lost_catalog_is_never_replaced_by_an_empty_one(tmp_path, home):
    collection = skmt.open(home)
    collection.close()
    (home / "catalog.sqlite").unlink()
    for command in (["check"], ["status"], ["index", str(tmp_path)], ["source", "add", str(tmp_path)]):
        result = CliRunner().invoke(cli, command)
        assert result.exit_code == 1 and "skmt restore" in result.stderr
    with pytest.raises(skmt.SkmtError, match="lost"):
        skmt.open(home)
    with pytest.raises(Exception, match="unable to open"):
        collection.catalog.count()
    assert not (home / "catalog.sqlite").exists()


def exposed(folder):
    """The files with content that another user can read."""
    for path in folder.iterdir():
        if path.is_dir() and path.stat().st_mode & 0o011:
            yield from exposed(path)
        elif path.is_file() and path.stat().st_mode & 0o044 and path.stat().st_size:
            yield path


def test_a_folder_that_was_there_keeps_its_files_and_modes_and_the_data_stay_private(tmp_path, home):
    theirs = ["ontology/mine.owl", "ontology/mine.layer", "ontology/mine.vectors/a"]
    theirs += ["classifiers/mine.npz", ".scratch-thoughts/a", "ontology/compiled/notes.txt"]
    write(home, dict.fromkeys(theirs, "Mine."))
    modes = {path: path.stat().st_mode for path in [home, *home.rglob("*")]}
    files = write(tmp_path / "in", {"own.csv": "label\nZorblax\n", "words.tsv": "fine\t1\n", "docs/a.txt": "Wheat."})
    run_skmt("ontology", "add", "csv", files / "own.csv")
    run_skmt("classify", "lexicon", "en", files / "words.tsv")
    collection, _ = index(home, files / "docs")
    collection.sparql("ASK {}")
    assert set(exposed(home)) <= {home / name for name in theirs}

    later = ["index/mine.txt", "index/mine/a", "rdf/mine.ttl", "rdf/2024/a", "rdf/mine.pin", "ontology/compiled/mine/a"]
    theirs += later
    write(home, dict.fromkeys(later, "Mine."))
    run_skmt("backup", tmp_path / "saved.zip")
    write(home, {"ontology/newer.owl": "Mine."})
    for command in (["restore", tmp_path / "saved.zip", "--replace"], ["check"], ["purge"]):
        run_skmt(*command)
    theirs.append("ontology/newer.owl")
    assert set(exposed(home)) <= {home / name for name in theirs}
    run_skmt("ontology", "remove", "own")
    assert [name for name in theirs if not (home / name).exists()] == []
    assert {path: path.stat().st_mode for path in modes} == modes
