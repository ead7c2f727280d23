"""How jobs and tasks reach the workers."""

from indexer.commands.following import follow
from indexer.pipeline.executor import Lost
from indexer.pipeline.worker import Worker
from skmt.collection.collection import Collection
from skmt.settings import LimitSettings
from tests.driving import names, write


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
