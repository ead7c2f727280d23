"""Worker processes on this machine. One that dies is replaced, and takes no other task with it."""

import os
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from indexer.pipeline.workers.executor import TASKS_A_WORKER, Finished, Lost, Outcome, Task, Warming
from indexer.pipeline.workers.launching import Launcher, new_launcher
from indexer.pipeline.workers.worker import Worker
from skmt.settings import LimitSettings

_IDLE_SECONDS = 300
"""A worker with nothing to do for this long ends, which gives its memory back."""

_ahead: dict[LimitSettings, Launcher] = {}


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def worker_ahead(limits: LimitSettings) -> Iterator[None]:
    """Start a launcher for the next pool to take, on a core that would be idle while a command does its own imports."""
    if core_count() > 1:
        with suppress(OSError):
            _ahead[limits] = new_launcher(limits)
    try:
        yield
    finally:
        if unused := _ahead.pop(limits, None):
            unused.close()


class LocalPool:
    """Workers start when there is work for them. A thread attends to each, so that none waits for the writer."""

    def __init__(self, workers: int, limits: LimitSettings) -> None:
        self.workers = workers or core_count()
        self._limits = limits
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        self._outcomes: queue.Queue[Outcome] = queue.Queue(2 * TASKS_A_WORKER * self.workers)
        self._running: set[Worker] = set()
        self._launcher: Launcher | None = None
        self._launching = threading.Lock()
        self._attendants = 0
        self._open_tasks = 0
        self._closed = False

    def submit(self, task: Task) -> None:
        self._tasks.put(task)
        self._open_tasks += 1
        if self._attendants < min(self._open_tasks, self.workers):
            self._attendants += 1
            threading.Thread(target=self._attend, daemon=True).start()

    def next_outcome(self, seconds: float) -> Outcome | None:
        try:
            outcome = self._outcomes.get(timeout=seconds)
        except queue.Empty:
            return None
        self._open_tasks -= isinstance(outcome.value, Finished | Lost)
        return outcome

    def close(self) -> None:
        self._closed = True
        for _ in range(self._attendants):
            self._tasks.put(None)
        for worker in list(self._running):
            worker.kill()
        self._close_launcher()

    def _close_launcher(self) -> None:
        launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()

    def _new_worker(self, task: Task) -> Worker:
        with self._launching:
            launcher = self._launcher = self._launcher or _ahead.pop(self._limits, None) or new_launcher(self._limits)
            try:
                worker = Worker(self._limits, launcher.launch(task.warm_up() if isinstance(task, Warming) else None))
            except OSError:
                self._close_launcher()
                raise
            self._running.add(worker)
            return worker

    def _retire(self, worker: Worker, *, for_good: bool) -> None:
        worker.close()
        with self._launching:
            self._running.discard(worker)
            if for_good and not self._running:
                self._close_launcher()

    def _attend(self) -> None:
        while (task := self._tasks.get()) is not None and not self._closed:
            try:
                worker = self._new_worker(task)
            except OSError as error:
                self._deliver(task, Lost(f"no worker could be started ({error})", certain=False))
                continue
            with suppress(queue.Empty):
                while task is not None and not self._closed:
                    for value in worker.run(task):
                        self._deliver(task, value)
                    if not worker.alive:
                        break
                    task = self._tasks.get(timeout=_IDLE_SECONDS)
            self._retire(worker, for_good=worker.alive or self._closed)
            if task is None:
                return

    def _deliver(self, task: Task, value: object) -> None:
        while not self._closed:
            with suppress(queue.Full):
                self._outcomes.put(Outcome(task, value), timeout=0.2)
                return
