import json
import os
from contextlib import contextmanager

import psutil
import pytest
from PIL import Image, ImageDraw

from indexer.extraction.content import Raw
from indexer.pipeline.tasks import Read, Recipe
from indexer.pipeline.workers.executor import Lost
from indexer.pipeline.workers.worker import Worker
from indexer.sources.listing import FoundItem
from skmt.catalog.packing import TextStamps
from skmt.settings import LimitSettings
from tests.conftest import SKMT, run_skmt
from tests.driving import index, names, stand_in_program, status, write


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "docs", {"a.txt": "Wheat.", "minutes.rtf": r"{\rtf1 Agreed.}", "z.txt": "Copper."})


@contextmanager
def broken_parser(folder, statement):
    """New workers get a stand-in for the RTF library, which runs this statement."""
    write(folder, {"striprtf/__init__.py": f"import ctypes, re\n{statement}"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield


def test_a_file_that_crashes_its_parser_stops_nothing(tmp_path, home, folder):
    with broken_parser(tmp_path / "libraries", "ctypes.string_at(0)"):
        collection, _ = index(home, folder)
    [failure] = collection.status().failures
    assert (failure.uri, "crashed" in failure.reason) == ((folder / "minutes.rtf").as_uri(), True)
    assert names(collection, "wheat OR copper OR minutes") == ["a.txt", "minutes.rtf", "z.txt"]
    assert index(home)[1].unchanged == 3
    run_skmt("retry")
    assert (status()["failures"], names(collection, "agreed")) == ([], ["minutes.rtf"])


def test_a_file_that_hangs_is_tried_again_when_the_limit_changes(tmp_path, home, folder):
    write(home, {"skmt.toml": "[limits]\ndocument_seconds = 3"})
    # This spins in native code, holding the interpreter's lock.
    with broken_parser(tmp_path / "libraries", "re.match('(a+)+b', 'a' * 99)"):
        collection, _ = index(home, folder)
    [failure] = collection.status().failures
    assert "limit of 3 s" in failure.reason
    assert names(collection, "wheat OR copper") == ["a.txt", "z.txt"]
    write(home, {"skmt.toml": "[limits]\ndocument_seconds = 60"})
    collection, progress = index(home)
    assert (progress.changed, collection.status().failures) == (1, ())


def test_ocr_comes_last_and_a_hang_in_it_leaves_no_process(tmp_path, home, folder, monkeypatch):
    page = Image.new("L", (1200, 1600), "white")
    ImageDraw.Draw(page).text((100, 100), "A scanned page", font_size=60)
    page.save(folder / "a-scan.pdf")
    write(home, {"skmt.toml": "[limits]\ndocument_seconds = 25"})
    seen = tmp_path / "seen.json"
    packs = "[ $1 = --list-langs ] && printf 'Packs:\\nrus\\n' && exit"
    script = f"{packs}; [ -e {seen} ] || {SKMT} search copper --json > {seen}; exec sleep 86399"
    stand_in_program(tmp_path / "bin", monkeypatch, "tesseract", script)
    collection, _ = index(home, folder)
    assert json.loads(seen.read_text())["total"] == 1
    [failure] = collection.status().failures
    assert failure.reason.startswith("OCR: took longer")
    assert not [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", "86399"]]


def test_a_picture_is_not_looked_at_again_after_a_chmod_a_copy_or_a_rename(tmp_path, home, folder):
    page = Image.new("L", (700, 200), "white")
    ImageDraw.Draw(page).text((30, 70), "Herons nest here", font_size=40)
    page.save(folder / "scan.png")
    Image.new("L", (300, 300), "grey").save(folder / "photo.jpg")
    index(home, folder)
    (folder / "photo.jpg").chmod(0o600)
    (folder / "copy.png").write_bytes((folder / "scan.png").read_bytes())
    (folder / "scan.png").rename(folder / "moved.png")
    write(tmp_path / "site", {"rapidocr.py": "raise ImportError"})
    with broken_parser(tmp_path / "site", ""):
        collection, _ = index(home)
    [hit] = collection.search("herons").hits
    assert {each.uri.rpartition("/")[2] for each in (hit, *hit.duplicates)} == {"copy.png", "moved.png"}
    assert collection.status().failures == ()
    for name in ("photo.jpg", "copy.png", "moved.png"):
        (folder / name).unlink()
    assert index(home)[0].catalog.items.recognised.is_empty()


def test_the_memory_limit_holds(tmp_path, home):
    with (tmp_path / "huge.txt").open("w") as file:
        for _ in range(400):
            file.write("word " * 200_000)
    limits = LimitSettings(document_megabytes=400, text_characters=10**9)
    worker = Worker(limits)
    found = FoundItem("file:///huge.txt", "", Raw("huge.txt", str(tmp_path / "huge.txt")))
    first, *_ = worker.run(Read(Recipe(home, TextStamps(), limits), (found,)))
    worker.close()
    (tmp_path / "huge.txt").unlink()
    assert "memory" in (first.reason if isinstance(first, Lost) else first[0].documents[0].description.failure)
