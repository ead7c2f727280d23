"""What runs in a worker process, and on Linux in the server that forks the workers."""

import gc
import os
import pickle
import queue
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import IO

from indexer.pipeline.workers.executor import Finished, Lost
from skmt.process import return_free_memory, tune_process

LONGEST_REQUEST = 1 << 17

_NICENESS = 7
"""Searches come first, and so does the writer, whose backlog would have to be worked off on one core at the end."""


def send(pipe: IO[bytes], value: object) -> None:
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _receive(pipe: IO[bytes], tasks: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the writer ends, however it ends, and the worker goes with it even in mid-task."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(pipe))
    finally:
        kill_group(os.getpid())
        os._exit(0)


def _work(source: int, results: int) -> None:
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(os.fdopen(source, "rb"), tasks), daemon=True).start()
    sink = os.fdopen(results, "wb")
    while True:
        try:
            for part in pickle.loads(tasks.get()).run():
                send(sink, part)
            send(sink, Finished())
        except MemoryError:
            send(sink, Lost("needs more memory than the limit for one document", certain=True))
        except Exception as error:
            send(sink, Lost(f"could not be processed ({type(error).__name__}: {error})", certain=True))


def _serve_forks(requests: socket.socket) -> None:
    """A request with two pipes is answered with a new worker's id, and a worker's id with its exit status."""
    while True:
        request, pipes, _, _ = socket.recv_fds(requests, LONGEST_REQUEST, 2)
        if not request:
            os._exit(0)
        if pipes:
            with suppress(Exception):  # The first task meets the same error, and reports it.
                if warm_up := pickle.loads(request):
                    warm_up()
            answer = _fork(requests, pipes)
        else:
            answer = os.waitstatus_to_exitcode(os.waitpid(int(request), 0)[1])
        requests.send(b"%d" % answer)


def _fork(requests: socket.socket, pipes: list[int]) -> int:
    gc.freeze()  # A collection would write to every object, and so copy the memory that the workers share.
    return_free_memory()
    if not (pid := os.fork()):
        try:
            requests.close()
            for pipe in pipes:
                os.set_inheritable(pipe, False)
            _work(*pipes)
        finally:
            os._exit(1)
    os.setpgid(pid, pid)
    for pipe in pipes:
        os.close(pipe)
    return pid


def _main(megabytes: int, *, forks: bool) -> None:
    # Whatever a library prints or a program reads must not touch the pipes.
    source, results = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    if sys.platform != "win32":
        import resource

        # The data limit leaves out memory-mapped files, so the size of the ontology does not count.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(_NICENESS)
    tune_process()
    with suppress(Exception):  # The first task meets the same error, and reports it.
        import_module("indexer.pipeline.tasks")
    if forks:
        _serve_forks(socket.socket(fileno=source))
    else:
        _work(source, results)


if __name__ == "__main__":
    _main(int(sys.argv[1]), forks="--forks" in sys.argv)
