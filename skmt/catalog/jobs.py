"""The queue through which every process asks the single writer for work, and the history of that work."""

import time
from collections.abc import Collection, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from skmt.catalog.database import AMONG, Database, as_json

Kind = Literal["scan", "remove", "move", "update", "encode", "reindex", "check", "purge", "restore"]
"""`update` re-tags the documents whose stamps are out of date and brings the projections up to the catalog.
`encode` is the close reading."""

_KEPT_FOR_EACH_SOURCE = 50


class Progress(Struct):
    """Counts of files or pages; for `update` and `encode`, of documents."""

    total: int = 0
    """How many are known to need work so far."""
    done: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    failed: int = 0


class Job(Struct, frozen=True):
    id: int
    kind: Kind
    source: int | None
    arguments: tuple[str, ...]
    state: Literal["queued", "running", "done", "failed"]
    started: float | None
    finished: float | None
    progress: Progress
    message: str


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def queue(self, kind: Kind, source: int | None = None, arguments: Sequence[str] = ()) -> int:
        """Ask for work, unless the same is already waiting, and return the job's id."""
        job = (kind, source, as_json(arguments))
        with self._database.transaction():
            return int(
                self._database.value(
                    "SELECT id FROM jobs WHERE state = 'queued' AND kind = ? AND source IS ? AND arguments = ?", *job
                )
                or self._database.value(
                    "INSERT INTO jobs (kind, source, arguments) VALUES (?, ?, ?) RETURNING id", *job
                )
            )

    def queue_scan(self, source: int, places: Collection[str] = (), most_places: int = 0) -> int:
        """Ask for a scan of some addresses of a source, or of all of it. It joins any scan that is waiting."""
        with self._database.transaction():
            waiting = self._select("WHERE state = 'queued' AND kind = 'scan' AND source = ?", source)
            if not waiting:
                return self.queue("scan", source, sorted(places))
            joined = {*places, *waiting[0].arguments}
            whole = not places or not waiting[0].arguments or len(joined) > most_places
            arguments = as_json([] if whole else sorted(joined))
            self._database.run("UPDATE jobs SET arguments = ? WHERE id = ?", arguments, waiting[0].id)
            return waiting[0].id

    def get(self, ids: Sequence[int]) -> list[Job]:
        return self._select(f"WHERE id {AMONG} ORDER BY id", as_json(ids))

    def open(self) -> list[Job]:
        return self._select("WHERE state IN ('queued', 'running') ORDER BY id")

    def queued_ids(self, kinds: Sequence[Kind]) -> list[int]:
        return self._database.column(
            f"SELECT id FROM jobs WHERE state = 'queued' AND kind {AMONG} ORDER BY id", as_json(kinds)
        )

    def history(self, source: int) -> list[Job]:
        """The latest finished scans of a source, newest first."""
        return self._select("WHERE source = ? AND kind = 'scan' AND finished IS NOT NULL ORDER BY id DESC", source)

    def last_finished(self) -> float:
        return float(self._database.value("SELECT max(finished) FROM jobs") or 0)

    def start(self, id: int) -> Job:
        """Returns the job as it now stays: until it runs, others may add to its arguments."""
        self._database.run("UPDATE jobs SET state = 'running', started = ? WHERE id = ?", time.time(), id)
        return self.get([id])[0]

    def report(self, id: int, progress: Progress) -> None:
        self._database.run("UPDATE jobs SET progress = ? WHERE id = ?", as_json(progress), id)

    def finish(self, job: Job, progress: Progress, message: str = "", *, failed: bool = False) -> None:
        with self._database.transaction():
            self._database.run(
                "UPDATE jobs SET state = ?, finished = ?, progress = ?, message = ? WHERE id = ?",
                *("failed" if failed else "done", time.time(), as_json(progress), message, job.id),
            )
            self._database.run(
                "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE source IS ? AND finished IS NOT NULL"
                " AND id != ? ORDER BY finished DESC LIMIT -1 OFFSET ?)",
                *(job.source, job.id, _KEPT_FOR_EACH_SOURCE - 1),
            )

    def drop_unfinished(self, kind: Kind) -> None:
        self._database.run("DELETE FROM jobs WHERE kind = ? AND finished IS NULL", kind)

    def requeue(self, id: int) -> None:
        self._database.run("UPDATE jobs SET state = 'queued' WHERE id = ?", id)

    def requeue_running(self) -> None:
        """For a new writer: what the last one left unfinished is to be done again."""
        self._database.run("UPDATE jobs SET state = 'queued' WHERE state = 'running'")

    def _select(self, clause: str, *parameters: object) -> list[Job]:
        rows = self._database.run(
            f"SELECT id, kind, source, arguments, state, started, finished, progress, message FROM jobs {clause}",
            *parameters,
        )
        return [
            Job(
                *(id, kind, source),
                msgspec.json.decode(arguments, type=tuple[str, ...]),
                *(state, started, finished),
                msgspec.json.decode(progress, type=Progress),
                message,
            )
            for id, kind, source, arguments, state, started, finished, progress, message in rows
        ]
