import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import skmt
from indexer.daemon.watching import Watchers
from tests.driving import eventually, write

WATCHING = """
import sys, skmt
from indexer.daemon.watching import Watchers
collection = skmt.open()
Watchers(collection).follow(collection.catalog.sources.all())
for line in sys.stdin:
    print(line, file=sys.stderr, flush=True)
    open(line.strip(), "w").close()
"""


def test_a_log_inside_the_source_causes_no_scan(tmp_path, home):
    catalog = skmt.open(home).catalog
    folder = write(tmp_path / "docs", {"daemon.log": ""})
    catalog.sources.add(str(folder))
    with (
        (folder / "daemon.log").open("a") as log,
        subprocess.Popen([sys.executable, "-c", WATCHING], stdin=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        [first] = eventually(catalog.jobs.open)
        catalog.jobs.start(first.id)
        print(folder / "new.txt", file=process.stdin, flush=True)
        [second] = eventually(lambda: catalog.jobs.open()[1:])
        process.kill()
    assert second.arguments == ((folder / "new.txt").as_uri(),)


def test_many_single_files_leave_watches_for_folders_and_other_programs(tmp_path, home):
    collection = skmt.open(home)
    sources = collection.catalog.sources
    for path in write(tmp_path / "files", {f"{number}.txt": "" for number in range(150)}).iterdir():
        sources.add(str(path))
    folder = sources.add(str(write(tmp_path / "docs", {"a.txt": ""})))
    before = threading.active_count()
    with closing(Watchers(collection)) as watchers:
        watchers.follow(sources.all())
        assert threading.active_count() - before <= 64
        eventually(lambda: folder.id in {job.source for job in collection.catalog.jobs.open()})


@pytest.mark.parametrize("name", [b"caf\xe9.txt", b"caf\xe9/menu.txt"])
def test_a_name_that_is_not_utf8_does_not_end_the_watch(tmp_path, home, monkeypatch, caplog, name):
    monkeypatch.setattr("indexer.daemon.watching._POLL_SECONDS", 0.1)
    collection = skmt.open(home)
    jobs = collection.catalog.jobs
    folder = write(tmp_path / "docs", {os.fsdecode(name): ""})
    source = collection.catalog.sources.add(str(folder))
    with closing(Watchers(collection)) as watchers:
        watchers.follow([source])
        [first] = eventually(jobs.open)
        jobs.start(first.id)
        (folder / os.fsdecode(name)).read_text()
        write(folder, {"new.txt": ""})
        [second] = eventually(lambda: jobs.open()[1:])
    assert second.arguments in ((), ((folder / "new.txt").as_uri(),))
    assert not caplog.records
