"""A Dask cluster as the pipeline's executor. Its workers share no file system with the writer."""

import logging
import queue
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker

from indexer.pipeline.close_reading import Encode
from indexer.pipeline.cluster_plugin import Host, refusal_of, run_on_host
from indexer.pipeline.tasks import Read, Recipe, Retag
from indexer.pipeline.workers.executor import Lost, Outcome, Task
from indexer.pipeline.workers.pool import LocalPool
from ontology.errors import SkmtError
from skmt.encoder.models import Model

_log = logging.getLogger(__name__)
_LARGEST_SENT = 32 << 20
"""A larger file is read on this machine, which can stream it. The cluster still tags its members."""
_CENSUS_SECONDS = 5


class DaskExecutor:
    def __init__(self, address: str, local: LocalPool) -> None:
        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise SkmtError(
                f"The Dask scheduler at {address} cannot be reached. Start it, or clear indexing.dask_scheduler."
            ) from error
        self._address, self._local = address, local
        self._host: Host | None = None
        self._futures: dict[Future[Any], Task] = {}
        self._arrived: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._outcomes: list[Outcome] = []
        self._threads, self._counted = 1, 0.0
        self._accepted: list[str] = []
        self._refused: set[str] = set()

    @property
    def workers(self) -> int:
        return self._threads

    def submit(self, task: Task) -> None:
        assert isinstance(task, Read | Retag | Encode)
        sendable = _with_contents(task) if isinstance(task, Read) else task
        if sendable is None:
            self._local.submit(task)
            return
        encoders = {group.encoder for group in task.groups} if isinstance(task, Encode) else set()
        name = self._prepare(task.recipe, encoders).name
        # Named only if need be: when all the workers of such a task have gone, Dask gives it to no newcomer.
        preference = {"workers": self._accepted, "allow_other_workers": True} if self._refused else {}
        future = self._client.submit(run_on_host, name, sendable, pure=False, **preference)
        self._futures[future] = task
        future.add_done_callback(self._arrived.put)

    def next_outcome(self, seconds: float) -> Outcome | None:
        if self._futures and time.monotonic() - self._counted > _CENSUS_SECONDS:
            self._take_census()
        if not self._outcomes:
            if outcome := self._local.next_outcome(0):
                return outcome
            with suppress(queue.Empty):
                future = self._arrived.get(timeout=seconds)
                task = self._futures.pop(future)
                self._outcomes = [Outcome(task, value) for value in self._values(future)]
                if not self._outcomes:
                    self._take_census()
                    self.submit(task)
        return self._outcomes.pop(0) if self._outcomes else None

    def close(self) -> None:
        self._local.close()
        if self._host and self._client.status == "running":
            self._client.cancel(list(self._futures))
            self._client.unregister_worker_plugin(self._host.name)
        self._client.close()

    def _values(self, future: "Future[Any]") -> list[object]:
        try:
            return list(future.result())
        except KilledWorker:
            return [Lost("several Dask workers died while reading it", certain=False)]
        except Exception as error:
            raise SkmtError(f"The Dask cluster at {self._address} failed ({error!r}). Nothing is lost.") from error

    def _prepare(self, recipe: Recipe, encoders: set[Model]) -> Host:
        """Send the collection's layers once. The scheduler passes them on to workers that join later."""
        if self._host is None or self._host.stamps != recipe.stamps or not encoders <= self._host.encoders:
            self._host = Host(recipe, encoders | self._host.encoders if encoders and self._host else encoders)
            try:
                self._client.register_plugin(self._host)
            except Exception as error:
                raise SkmtError(f"A Dask worker cannot run SKMT ({error!r}). Install this release on each.") from error
            self._take_census()
        return self._host

    def _take_census(self) -> None:
        assert self._host
        self._counted = time.monotonic()
        if self._client.status != "running":
            raise SkmtError(f"The Dask scheduler at {self._address} has gone. Start it again; nothing is lost.")
        threads = self._client.nthreads()
        answers = self._client.run(refusal_of, self._host.name, on_error="ignore")
        refusals = {worker: reason for worker, reason in answers.items() if reason}
        for worker in refusals.keys() - self._refused:
            _log.warning("The Dask worker %s is refused: %s.", worker, refusals[worker])
        self._refused = set(refusals)
        if refusals and threads.keys() <= refusals.keys():
            raise SkmtError("Every Dask worker was refused. Install the same release of SKMT on them as here.")
        if not threads:
            _log.info("Waiting for a worker to join the Dask scheduler at %s.", self._address)
        self._accepted = [worker for worker in threads if answers.get(worker) == ""]
        self._threads = max(1, sum(threads[worker] for worker in self._accepted))


def _with_contents(task: Read) -> Read | None:
    """The task with its files' bytes in place of their paths, or None if it has to run here."""
    if task.failure or task.ocr or any(found.size > _LARGEST_SENT for found in task.inputs):
        return None
    try:
        raws = [
            replace(raw, path=None, data=Path(raw.path).read_bytes()) if raw.path else raw
            for raw in (found.raw for found in task.inputs)
        ]
    except OSError:
        return None  # A local worker records why.
    return replace(task, inputs=tuple(replace(found, raw=raw) for found, raw in zip(task.inputs, raws, strict=True)))
