"""How jobs and tasks reach the workers."""

import os
import sys
from pathlib import Path

import psutil
import pytest

from indexer.commands.following import catch_up, follow
from indexer.pipeline.workers import watchdog
from indexer.pipeline.workers.executor import Lost
from indexer.pipeline.workers.launching import ForkServer, Spawner
from indexer.pipeline.workers.pool import worker_ahead
from indexer.pipeline.workers.worker import Worker
from skmt.collection.collection import Collection
from skmt.settings import LimitSettings
from tests.driving import index, names, write


class FromAnotherRelease:
    def __reduce__(self):
        return __import__, ("no_such_module",)


def test_a_worker_says_why_it_cannot_read_its_task():
    worker = Worker(LimitSettings())
    [lost] = worker.run(FromAnotherRelease())
    assert isinstance(lost, Lost) and "No module named 'no_such_module'" in lost.reason
    assert not worker.alive


def test_more_jobs_than_run_at_once_all_end_and_those_of_others_are_left(tmp_path, home):
    with Collection(home) as collection:
        catalog = collection.catalog
        folders = [write(tmp_path / f"{number}", {f"{number}.txt": "Wheat prices rose."}) for number in range(21)]
        theirs, *mine = [catalog.jobs.queue("scan", catalog.sources.add(str(folder)).id) for folder in folders]
        assert {job.state for job in follow(collection, mine, 1)} == {"done"}
        assert len(names(collection, "wheat")) == 20
        assert [job.id for job in catalog.jobs.open()] == [theirs]


@pytest.mark.parametrize("used", [False, True])
def test_a_worker_started_ahead_does_not_outlive_its_command(tmp_path, home, used):
    before = set(psutil.Process().children())
    with worker_ahead(LimitSettings()):
        if used:
            collection, _ = index(home, write(tmp_path / "docs", {"a.txt": "Wheat prices rose."}))
            assert names(collection, "wheat") == ["a.txt"]
    assert set(psutil.Process().children()) <= before


class Exiting:
    def __reduce__(self):
        return os._exit, (watchdog.EXIT_STATUS,)


def test_an_early_end_is_not_blamed_on_the_time_limit():
    [lost] = Worker(LimitSettings()).run(Exiting())
    assert lost.reason.startswith("crashed")


def settle():
    os.environ["SETTLED_BY"] = str(os.getpid())


class Asking:
    def run(self):
        yield os.environ.get("SETTLED_BY"), os.getpid(), os.getpgrp()


@pytest.mark.parametrize("kind", [Spawner, ForkServer] if sys.platform == "linux" else [Spawner])
def test_workers_die_alone_and_only_forks_share_what_was_loaded(kind, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    before, limits = set(psutil.Process().children(recursive=True)), LimitSettings()
    launcher = kind(limits)
    doomed, other = (Worker(limits, launcher.launch(settle)) for _ in range(2))
    [lost] = doomed.run(Exiting())
    assert lost.reason.endswith(f"(status {watchdog.EXIT_STATUS})")
    (settler, pid, group), _ = other.run(Asking())
    assert pid == group and settler == (str(psutil.Process(pid).ppid()) if kind is ForkServer else None)
    other.close()
    launcher.close()
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize(("stale", "tagged_again"), [("labels", False), ("words", False), ("tags", True)])
def test_a_text_is_not_tagged_again_if_only_another_pass_is_stale(tmp_path, home, stale, tagged_again):
    collection, _ = index(home, write(tmp_path / "docs", {"rant.txt": "I hate this awful, ugly violin."}))
    database = collection.catalog._database
    lost = "words = x''" if stale == "words" else "labels = '{}'"
    database.run(f"""UPDATE annotations SET {stale}_stamp = 'x', {lost}, terms = '["kept"]'""")
    catch_up(collection)
    assert names(collection, "violin sentiment:negative") == ["rant.txt"]
    assert database.value("SELECT words FROM annotations")
    assert (database.value("SELECT terms FROM annotations") != '["kept"]') == tagged_again
