import os

import pytest

import skmt
from tests.driving import write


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


def test_a_read_only_collection_is_refused_with_the_remedy(home, monkeypatch):
    skmt.open(home).close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode bits stop the superuser.
    with pytest.raises(skmt.SkmtError, match=r"read-only.*Copy the folder"):
        skmt.open(home)
