"""Projects ranges of the catalog's changes into a cluster, each range in a process of its own.

A document is in one range at most, and leaves it when it changes again. So the ranges of one round may arrive in any
order, and the round can be repeated after a crash. A round must end before anything later is sent.
"""

import os
import subprocess
import sys
import threading
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from ontology.errors import SkmtError
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.documents import Changes
from skmt.catalog.projection import DamagedProjectionError, ProjectionUnavailableError
from skmt.process import WORKER_ENVIRONMENT, tune_process
from skmt.search.engines.engine import EngineWriter, engine_named
from skmt.search.index.entries import batches
from skmt.settings import Settings

CHANGES_AT_ONCE = 2000
SHARED_ENGINE = "opensearch"
"""The one that takes documents from several processes at a time."""
_SHORTEST_RANGE, _LONGEST_RANGE = 1000, 25_000
"""A process has to earn its start, and a crash should not undo much."""
_MOST_PROCESSES = 32
_DAMAGED = 3


class _Range(msgspec.Struct, frozen=True):
    home: bytes
    folder: bytes
    settings: Settings
    since: int
    until: int


def project(collection: CollectionData, writer: EngineWriter, changes: Changes) -> int:
    """Returns the number of documents."""
    ids = [*changes.changed, *(id for id, _ in changes.removed)]
    writer.delete(ids)
    for batch in batches(collection.catalog, collection.ontology, changes.changed) if changes.changed else ():
        writer.add(batch)
    return len(ids)


class Round:
    """Starts on the next changes after number `since`. There must be some."""

    def __init__(self, collection: CollectionData, folder: Path, since: int) -> None:
        most = min(collection.settings.indexing.workers or os.cpu_count() or 1, _MOST_PROCESSES)
        numbers = collection.catalog.change_numbers(since, most * _LONGEST_RANGE)
        count = max(min(most, len(numbers) // _SHORTEST_RANGE), 1)
        bounds = [since, *(numbers[len(numbers) * (place + 1) // count - 1] for place in range(count))]
        self.last, self.size = numbers[-1], len(numbers)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._attendants = ThreadPoolExecutor(count)
        try:
            places = os.fsencode(collection.home), os.fsencode(folder)
            self._ends = [
                self._attendants.submit(_see_out, self._start(), _Range(*places, collection.settings, *pair))
                for pair in pairwise(bounds)
            ]
        except OSError as error:
            self.close()
            raise ProjectionUnavailableError(f"No process could be started to fill the index: {error}.") from error

    def is_done(self, seconds: float | None) -> bool:
        """Waits that long at most. Raises what a process has met."""
        ended, running = wait(self._ends, seconds, FIRST_EXCEPTION)
        for each in ended:
            each.result()
        return not running

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._attendants.shutdown()

    def _start(self) -> "subprocess.Popen[bytes]":
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        process = subprocess.Popen(command, 0, stdin=pipe, stderr=pipe, env=WORKER_ENVIRONMENT | os.environ)
        self._processes.append(process)
        return process


def _see_out(process: "subprocess.Popen[bytes]", work: _Range) -> None:
    with process:
        assert process.stdin and process.stderr
        with suppress(BrokenPipeError):
            process.stdin.write(msgspec.json.encode(work) + b"\n")
        said = process.stderr.read().decode(errors="replace").strip().splitlines()
        process.wait()
    if process.returncode:
        kind = DamagedProjectionError if process.returncode == _DAMAGED else ProjectionUnavailableError
        raise kind(said[-1] if said else "A process that was filling the search index was killed.")


def _end_with_the_writer() -> None:
    """Or it might send a document after the next writer has sent a newer one."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    tune_process()
    work = msgspec.json.decode(sys.stdin.buffer.readline(), type=_Range)
    threading.Thread(target=_end_with_the_writer, daemon=True).start()
    try:
        collection, taken = CollectionData(Path(os.fsdecode(work.home)), work.settings), work.since
        writer = engine_named(SHARED_ENGINE).open_writer(Path(os.fsdecode(work.folder)), work.settings)
        while changes := collection.catalog.changes(taken, CHANGES_AT_ONCE, until=work.until):
            project(collection, writer, changes)
            taken = changes.last
        writer.delete(())  # This sends the deletions that are waiting.
    except SkmtError as error:
        print(error, file=sys.stderr)
        sys.exit(_DAMAGED if isinstance(error, DamagedProjectionError) else 1)


if __name__ == "__main__":
    main()
