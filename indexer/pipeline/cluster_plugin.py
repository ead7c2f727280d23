"""What runs on a Dask worker: a copy of the collection's layers, and the same killable workers as anywhere else."""

import asyncio
import queue
import shutil
import uuid
from collections.abc import Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

import skmt
from indexer.extraction.formats import extractor_version
from indexer.pipeline.close_reading import Encode
from indexer.pipeline.stamps import text_stamps
from indexer.pipeline.tasks import Read, Recipe, Retag
from indexer.pipeline.workers.worker import Worker
from skmt.collection.assets import asset_files
from skmt.encoder.models import Model, install


def _release() -> str:
    return f"SKMT {skmt.__version__} (extractors {extractor_version()})"


class Host(WorkerPlugin):
    """Dask sets one up on each worker. A worker that would not tag exactly as the writer does is refused."""

    def __init__(self, recipe: Recipe, encoders: Set[Model] = frozenset()) -> None:
        self.name = f"skmt-{uuid.uuid4().hex}"
        self.stamps = recipe.stamps
        self.refusal: str | None = None
        """Empty once the worker has been accepted."""
        self._release = _release()
        self._files = {path.as_posix(): (recipe.home / path).read_bytes() for path in asset_files(recipe.home)}
        self.encoders = encoders
        self._models = {each: {path.name: path.read_bytes() for path in each.folder.iterdir()} for each in encoders}

    async def setup(self, worker: Any) -> None:
        self._home = Path(worker.local_directory, self.name)
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self.refusal = await asyncio.to_thread(self._unpack)

    def _unpack(self) -> str:
        if _release() != self._release:
            return f"it has {_release()}, not {self._release}"
        for name, content in self._files.items():
            (self._home / name).parent.mkdir(parents=True, exist_ok=True)
            (self._home / name).write_bytes(content)
        for model, files in self._models.items():
            install(model, files)
        self._files, self._models = {}, {}
        return "" if text_stamps(self._home) == self.stamps else "its ontology or its tagger is different"

    def teardown(self, worker: Any) -> None:
        while not self._idle.empty():
            self._idle.get().close()
        shutil.rmtree(self._home, ignore_errors=True)

    def run(self, task: Read | Retag | Encode) -> list[object]:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = Worker(task.recipe.limits)
        values = list(worker.run(replace(task, recipe=replace(task.recipe, home=self._home))))
        if worker.alive and self._home.name in get_worker().plugins:
            self._idle.put(worker)
        else:
            worker.close()
        return values


def run_on_host(name: str, task: Read | Retag | Encode) -> list[object]:
    """Empty if this worker is refused, or not ready."""
    host: Any = get_worker().plugins.get(name)
    return host.run(task) if host and host.refusal == "" else []


def refusal_of(name: str, dask_worker: Any) -> str | None:
    host = dask_worker.plugins.get(name)
    return host.refusal if host else None
