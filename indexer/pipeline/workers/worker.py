"""The handle by which one worker process is given tasks."""

import pickle
import time
from collections.abc import Iterator
from contextlib import suppress

from indexer.pipeline.workers import watchdog
from indexer.pipeline.workers.executor import Finished, Lost, Task
from indexer.pipeline.workers.launching import WorkerProcess, spawned
from indexer.pipeline.workers.program import send
from skmt.settings import LimitSettings


class Worker:
    def __init__(self, limits: LimitSettings, process: WorkerProcess | None = None) -> None:
        self._limits, self._process = limits, process or spawned(limits)
        self.alive = True

    def run(self, task: Task) -> Iterator[object]:
        """The task's parts, and then `Finished` or `Lost`. After a loss the worker is dead."""
        last_heard = time.monotonic()
        try:
            # Wrapped, so that a worker which cannot make sense of it can still say so.
            send(self._process.tasks, pickle.dumps(task, pickle.HIGHEST_PROTOCOL))
            while not isinstance(value := pickle.load(self._process.results), Finished | Lost):
                last_heard = time.monotonic()
                yield value
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            value = self._cause_of_death(time.monotonic() - last_heard)
        if isinstance(value, Lost):
            self.close()
        yield value

    def kill(self) -> int:
        """Gives the exit status. Safe to call from any thread."""
        self.alive = False
        return self._process.end()

    def close(self) -> None:
        self.kill()
        self._process.results.close()
        with suppress(OSError):
            self._process.tasks.close()

    def _cause_of_death(self, silence: float) -> Lost:
        status, seconds = self.kill(), self._limits.document_seconds
        # Python and some libraries end with the watchdog's status too, as when they get no memory.
        if status == watchdog.EXIT_STATUS and silence >= seconds:
            return Lost(f"took longer than the limit of {seconds:g} s for one document", certain=True)
        return Lost(f"crashed the program that reads it (status {status})", certain=False)
