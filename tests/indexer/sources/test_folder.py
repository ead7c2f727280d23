import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from indexer.sources import folder as folder_module
from indexer.sources.exclusions import PLACEHOLDER, Exclusions, is_placeholder
from indexer.sources.folder import Folder
from indexer.sources.listing import FoundItem, Skipped, SourceOfflineError, Unchanged, Waiting
from indexer.sources.patterns import Patterns
from skmt.catalog.places.sources import SourceOptions
from tests.driving import write


def scan(root, known=None, only=(), **options):
    exclusions = Exclusions(SourceOptions(**options), (), {str(root / "own")})
    events = Folder(str(root), exclusions, lambda uri: uri == root.as_uri(), only).scan(known or {})
    return [event for event in events if not isinstance(event, Waiting)]


def found(root, **options):
    return [os.path.relpath(event.raw.path, root) for event in scan(root, **options) if isinstance(event, FoundItem)]


def reasons(root, **options):
    return {event.uri.rpartition("/")[2]: event.reason for event in scan(root, **options) if isinstance(event, Skipped)}


def test_links_and_pipes_neither_loop_nor_escape_nor_block(tmp_path):
    root = write(tmp_path / "docs", {"a/one.txt": "1", "b/two.txt": "2"})
    write(tmp_path, {"outside/secret.txt": "3"})
    (root / "a/to-b").symlink_to(root / "b")
    (root / "b/to-a").symlink_to(root / "a")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "out.txt").symlink_to(tmp_path / "outside/secret.txt")
    (root / "itself").symlink_to("itself")
    os.mkfifo(root / "pipe.txt")
    assert found(root) == ["a/one.txt", "b/two.txt"]
    assert set(reasons(root)) == {"out", "out.txt", "pipe.txt"}


def test_hidden_files_keys_and_the_collection_are_skipped(tmp_path):
    private = [".git/config", ".ssh/notes.txt", "id_rsa", "server.PEM", ".env", "own/x.txt", "~$draft.docx", "film.mp4"]
    root = write(tmp_path, dict.fromkeys([*private, ".notes.txt", "plain.txt"], "x"))
    assert found(root) == ["plain.txt"]
    assert len(reasons(root)) == len(private) + 1
    assert found(root, hidden=True) == [".notes.txt", "plain.txt"]


def test_what_programs_keep_for_themselves_is_skipped(tmp_path):
    theirs = ["env/pyvenv.cfg", "env/a.py", "lib/site-packages/b.py", "target/CACHEDIR.TAG", "target/c.txt", "a.min.js"]
    secrets = ["prod.env", "secrets.yaml", "terraform.tfstate", "wg0.conf", "logins.json", "zoe_accessKeys.csv"]
    kept = ["Maildir/.Sent/cur/1", "secrets.md", "talk.key"]
    root = write(tmp_path, dict.fromkeys([*theirs, *secrets, *kept, "Maildir/.Trash/cur/2"], "x"))
    assert sorted(found(root)) == kept
    assert len(reasons(root)) == len(secrets) + 5


def test_a_placeholder_is_listed_and_a_stored_one_is_kept(tmp_path, monkeypatch):
    root = write(tmp_path, {".report.pdf.icloud": "stub", "away.txt": "x"})
    assert is_placeholder(SimpleNamespace(st_file_attributes=0x400000))
    assert is_placeholder(SimpleNamespace(st_flags=0x40000000))
    assert not is_placeholder(os.stat(root / "away.txt"))
    # No file system here can set those flags.
    monkeypatch.setattr(folder_module, "is_placeholder", lambda status: True)
    assert reasons(root) == {".report.pdf.icloud": PLACEHOLDER, "away.txt": PLACEHOLDER}
    assert Unchanged((root / "away.txt").as_uri()) in scan(root, {(root / "away.txt").as_uri(): "old"})


def test_a_file_that_is_being_written_is_reported_when_finished(tmp_path):
    path = tmp_path / "growing.txt"
    path.write_text("start")

    def grow():
        for _ in range(20):
            time.sleep(0.02)
            with path.open("a") as file:
                file.write(" more")

    writer = threading.Thread(target=grow)
    writer.start()
    [event] = scan(tmp_path)
    writer.join()
    assert scan(tmp_path, {event.uri: event.fingerprint}) == [Unchanged(event.uri)]


def test_an_edit_that_keeps_size_and_time_is_noticed(tmp_path):
    [before] = scan(write(tmp_path, {"a.txt": "one"}))
    time.sleep(0.02)
    [after] = scan(write(tmp_path, {"a.txt": "two"}), {before.uri: before.fingerprint})
    assert isinstance(after, FoundItem)


def test_a_missing_root_is_offline(tmp_path):
    known = {(tmp_path / "disk/a.txt").as_uri(): "1"}
    with pytest.raises(SourceOfflineError, match="No such file"):
        scan(tmp_path / "disk", known)


def test_a_scan_of_some_places_lists_only_those(tmp_path):
    root = write(tmp_path, dict.fromkeys(["a/1.txt", "a/2.txt", "ab/3.txt", "b/c/4.txt", "5.txt"], "x"))
    only = [Path(root, name).as_uri() for name in ("a/2.txt", "b", "gone.txt")]
    assert found(root, only=only) == ["a/2.txt", "b/c/4.txt"]


def test_include_and_exclude_combine(tmp_path):
    root = write(tmp_path, dict.fromkeys(["a.PDF", "b.txt", "old/c.pdf", "new/d.pdf", "new/old/e.pdf"], "x"))
    assert found(root, include=("*.pdf",), exclude=("/old",)) == ["a.PDF", "new/d.pdf", "new/old/e.pdf"]
    assert found(root, include=("new",), exclude=("old/",)) == ["new/d.pdf"]


@pytest.mark.parametrize(
    ("patterns", "path", "expected"),
    [
        (["*.log"], "a/b/x.LOG", True),
        (["drafts"], "a/drafts/x/y.txt", True),
        (["drafts/"], "drafts", False),
        (["drafts/"], "a/drafts/", True),
        (["a/*.txt"], "b/a/x.txt", False),
        (["./a/**"], "a/b/c.txt", True),
        (["*.txt", "!keep.txt"], "a/keep.txt", False),
        (["[unclosed"], "[unclosed", True),
    ],
)
def test_patterns(patterns, path, expected):
    assert Patterns(patterns).match(path) is expected
