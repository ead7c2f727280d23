"""Helpers that drive a real collection: write files, index them, and see what is found."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import skmt
from indexer.commands.following import follow
from tests.conftest import SKMT, run_skmt


def write(folder, files):
    """Write texts or bytes under their relative names, dated long enough ago to count as finished."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (1_700_000_000, 1_700_000_000))
    return Path(folder)


def index(home, *sources):
    """What `skmt index` does, in this process. Returns the collection and the progress of the last scan."""
    collection = skmt.open(home)
    catalog = collection.catalog
    chosen = [catalog.sources.add(str(source)) for source in sources] or catalog.sources.all()
    jobs = follow(collection, [catalog.jobs.queue_scan(source.id) for source in chosen], workers=1)
    follow(collection, [catalog.jobs.queue("update")], workers=1)
    return collection, jobs[-1].progress


def names(collection, query=""):
    """The file names of all the documents that match, duplicates too."""
    documents = collection.catalog.documents(collection.searcher.matching_ids(query))
    return sorted(unquote(document.uri.rpartition("/")[2]) for document in documents)


def triples(collection):
    return b"".join(collection.export("nt"))


def status():
    return json.loads(run_skmt("status", "--json").stdout)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


@contextmanager
def running(*arguments, **options):
    """The command in the background; it is killed at the end if it has not stopped."""
    with subprocess.Popen([SKMT, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def stand_in_program(folder, monkeypatch, name, script):
    """Put a shell script of that name first on the PATH."""
    write(folder, {name: f"#!/bin/sh\n{script}\n"})
    Path(folder, name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def stories(count):
    """Short texts that all differ, and that each hold the word `story<number>`."""
    subjects = ["The bank in Paris", "A farmer near Tokyo", "The oil company", "An astronomer", "The football club"]
    deeds = ["bought an automobile", "sold wheat and copper", "studied a disease", "raised the interest rate"]
    return {
        f"{number // 50}/{number}.txt": f"Report story{number}\n\n{subjects[number % 5]} {deeds[number % 4]}. " * 3
        for number in range(count)
    }
