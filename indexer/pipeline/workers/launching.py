"""Starts worker processes. None is a fork of the writer, whose lock and whose engines' threads it would inherit."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import IO, NamedTuple, Protocol

from indexer.pipeline.workers import program
from indexer.pipeline.workers.executor import WarmUp
from skmt.process import WORKER_ENVIRONMENT
from skmt.settings import LimitSettings

_PIPE_BYTES = 1 << 20


class WorkerProcess(NamedTuple):
    tasks: IO[bytes]
    results: IO[bytes]
    end: Callable[[], int]
    """Kills it, with any program that it started, and gives its exit status. Any thread may call it, and again."""


class Launcher(Protocol):
    """Making one starts a process, which imports while the caller goes on."""

    def launch(self, warm_up: WarmUp | None) -> WorkerProcess:
        """Raises `OSError` if the system refuses."""

    def close(self) -> None:
        """End the workers first."""


def _interpreter(limits: LimitSettings, source: int, results: int, *options: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", program.__name__, str(limits.document_megabytes), *options],
        stdin=source,
        stdout=results,
        env=os.environ | WORKER_ENVIRONMENT,
        # Ctrl-C then reaches only the writer, and one signal ends the worker with any program that it started.
        process_group=0 if sys.platform != "win32" else None,
    )


def _end(process: "subprocess.Popen[bytes]") -> int:
    if process.returncode is None:
        program.kill_group(process.pid)
    process.kill()
    return process.wait()


def spawned(limits: LimitSettings) -> WorkerProcess:
    process = _interpreter(limits, subprocess.PIPE, subprocess.PIPE)
    assert process.stdin and process.stdout
    return WorkerProcess(process.stdin, process.stdout, partial(_end, process))


class Spawner:
    """Each worker is a fresh interpreter, and loads everything itself."""

    def __init__(self, limits: LimitSettings) -> None:
        self._limits = limits
        self._unused = [spawned(self._limits)]

    def launch(self, warm_up: WarmUp | None) -> WorkerProcess:
        return self._unused.pop() if self._unused else spawned(self._limits)

    def close(self) -> None:
        while self._unused:
            unused = self._unused.pop()
            unused.end()
            unused.tasks.close()
            unused.results.close()


class ForkServer:
    """One interpreter imports and warms up, and each worker is a fork of it that shares its memory."""

    def __init__(self, limits: LimitSettings) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = _interpreter(limits, theirs.fileno(), subprocess.DEVNULL, "--forks")
        self._asking, self._ending = threading.Lock(), threading.Lock()

    def launch(self, warm_up: WarmUp | None) -> WorkerProcess:
        (their_tasks, tasks), (results, their_results) = _pipe(), _pipe()
        with their_tasks, their_results:
            pid = self._ask(pickle.dumps(warm_up), [their_tasks.fileno(), their_results.fileno()])

        @cache
        def status() -> int:
            program.kill_group(pid)
            with suppress(OSError):
                return self._ask(b"%d" % pid)
            return -signal.SIGKILL

        def end() -> int:
            with self._ending:  # Once it has been waited for, its id may be another's.
                return status()

        return WorkerProcess(tasks, results, end)

    def close(self) -> None:
        _end(self._server)
        self._requests.close()

    def _ask(self, request: bytes, pipes: Sequence[int] = ()) -> int:
        with self._asking:
            socket.send_fds(self._requests, [request], pipes)
            if not (answer := self._requests.recv(32)):
                raise OSError(f"the process that starts them ended with status {_end(self._server)}")
            return int(answer)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    import fcntl

    reading, writing = os.pipe()
    # A wide pipe only saves waiting. Linux refuses it past a limit on one pipe, or on all of a user's.
    with suppress(OSError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def new_launcher(limits: LimitSettings) -> Launcher:
    """On other systems, the system's own libraries are not safe to use after a fork."""
    return ForkServer(limits) if sys.platform == "linux" else Spawner(limits)
