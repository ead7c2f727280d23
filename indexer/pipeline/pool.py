"""Worker processes on this machine. One that dies is replaced, and takes no other task with it."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from indexer.pipeline import watchdog
from indexer.pipeline.executor import Finished, Lost, Outcome, Task
from skmt.settings import LimitSettings

_IDLE_SECONDS = 300
"""A worker with nothing to do for this long ends, which gives its memory back."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalPool:
    """Workers start when there is work for them. A thread attends to each, so that none waits for the writer."""

    def __init__(self, workers: int, limits: LimitSettings) -> None:
        self.workers = workers or core_count()
        self._limits = limits
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        self._outcomes: queue.Queue[Outcome] = queue.Queue(4 * self.workers)
        self._running: set[_Worker] = set()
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

    def _attend(self) -> None:
        while (task := self._tasks.get()) is not None and not self._closed:
            try:
                worker = _Worker(self._limits)
            except OSError as error:
                self._deliver(task, Lost(f"No worker could be started: {error}.", certain=False))
                continue
            self._running.add(worker)
            with suppress(queue.Empty):
                while task is not None and not self._closed and self._run(worker, task):
                    task = self._tasks.get(timeout=_IDLE_SECONDS)
            worker.kill()
            self._running.discard(worker)
            if task is None:
                return

    def _run(self, worker: "_Worker", task: Task) -> bool:
        """Pass on all the news of one task, and tell whether the worker is fit for another."""
        try:
            worker.connection.send(task)
            while not isinstance(value := worker.connection.recv(), Finished | Lost):
                self._deliver(task, value)
        except (EOFError, OSError):
            value = worker.cause_of_death()
        self._deliver(task, value)
        return isinstance(value, Finished)

    def _deliver(self, task: Task, value: object) -> None:
        while not self._closed:
            with suppress(queue.Full):
                return self._outcomes.put(Outcome(task, value), timeout=0.2)
        return None


class _Worker:
    def __init__(self, limits: LimitSettings) -> None:
        self._limits = limits
        # A forked child would inherit the writer's lock, and the threads of its engines half way through their work.
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, limits.document_megabytes), daemon=True)
        self._process.start()
        far_end.close()
        self._ending = threading.Lock()

    def kill(self) -> None:
        with self._ending:
            self._process.kill()
            _kill_group(self._process.pid)
            self._process.join()

    def cause_of_death(self) -> Lost:
        with self._ending:
            self._process.join(5)
        if self._process.exitcode == watchdog.EXIT_STATUS:
            return too_slow(self._limits)
        return Lost(f"It crashed the program that reads it (status {self._process.exitcode}).", certain=False)


def too_slow(limits: LimitSettings) -> Lost:
    return Lost(
        f"Reading it took more than {limits.document_seconds:g} s; raise limits.document_seconds to allow that.",
        certain=True,
    )


def lost_to(error: Exception) -> Lost:
    if isinstance(error, MemoryError):
        return Lost("Reading it took too much memory; raise limits.document_megabytes to allow that.", certain=True)
    return Lost(f"It could not be processed: {type(error).__name__}: {error}", certain=True)


def _kill_group(leader: int | None) -> None:
    """End the programs that a worker started, such as Tesseract."""
    if leader and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    _kill_group(os.getpid())
    os._exit(0)


def _serve(connection: Connection, megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.setpgrp()
        # The data limit leaves out memory-mapped files, so the size of the ontology does not count.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            task = connection.recv()
            try:
                for part in task.run():
                    connection.send(part)
                connection.send(Finished())
            except Exception as error:
                connection.send(lost_to(error))
