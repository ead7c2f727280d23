"""The daemon: hold the writer's lock, queue the scans that are due, and do every job that anyone queues."""

import logging
import signal
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from filelock import Timeout

from indexer.daemon.presence import daemon_lock
from indexer.daemon.watching import Watchers
from indexer.pipeline.close_reading import has_close_reading_to_do, has_models
from indexer.pipeline.dispatcher import Dispatcher
from ontology.errors import SkmtError
from skmt.catalog.disk import DISK_FULL_WARNING, is_for_lack_of_room
from skmt.catalog.facts import PAUSED
from skmt.collection.collection import Collection
from skmt.collection.home import has_catalog, was_collection
from skmt.collection.writer import Writer, writing
from skmt.commands.terminal import printable

_log = logging.getLogger(__name__)
_NAP_SECONDS = 0.04
_SCHEDULE_SECONDS = 1
_RECOVERY_SECONDS = 15
_RETRY_MODELS_SECONDS = 900


class _OneLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def run_daemon(home: Path, workers: int = 0) -> None:
    """Run until SIGTERM or Ctrl-C. Stopping at any moment is safe: unfinished jobs stay in the queue."""
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    for package in ("ontology", "skmt", "indexer"):
        logging.getLogger(package).setLevel(logging.INFO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)

    with suppress(KeyboardInterrupt):
        collection = _awaited(home)
        lock = daemon_lock(collection)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            _log.info("Another daemon attends to %s; this one takes over when that stops.", home)
            lock.acquire(poll_interval=1)
        _log.info("Keeping %s up to date.", home)
        while True:
            _take_a_turn(collection, workers)
    _log.info("Stopped.")


def _awaited(home: Path) -> Collection:
    """A service may be started before the first source is added."""
    if not has_catalog(home) and not was_collection(home):
        _log.warning("There is no collection in %s yet. Check --home, or add a source; waiting for that.", home)
        while not has_catalog(home):
            time.sleep(0.2)
    return Collection(home, create=False)


def _stop(*_: object) -> None:
    # A second signal must not cut the clean-up short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _take_a_turn(collection: Collection, workers: int) -> None:
    try:
        with writing(collection) as writer:
            if writer:
                _attend(collection, writer, workers)
        time.sleep(0.2)
    except Exception as error:  # A full disk, say. Nothing is lost, so the daemon waits and starts afresh.
        is_full = is_for_lack_of_room(error, collection.home)
        expected = is_full or isinstance(error, SkmtError | OSError | sqlite3.Error)
        warning = DISK_FULL_WARNING if is_full else f"{PAUSED} {str(error).rstrip('.')}."
        _log.error("%s Trying again in %d s.", warning, _RECOVERY_SECONDS, exc_info=not expected)
        with suppress(sqlite3.Error):
            collection.catalog.facts.warning = warning
        collection.catalog.release()
        time.sleep(_RECOVERY_SECONDS)


def _attend(collection: Collection, writer: Writer, workers: int) -> None:
    catalog = collection.catalog
    with closing(Dispatcher(collection, writer, workers)) as dispatcher, closing(Watchers(collection)) as watchers:
        catalog.jobs.queue("update")
        seen_version, scheduled, close_reading = None, 0.0, _CloseReadings(collection)
        while True:
            # This changes whenever another connection commits: a job, a source, a correction or a block.
            version = catalog.outside_commits()
            news, seen_version = version != seen_version, version
            if news or time.monotonic() - scheduled > _SCHEDULE_SECONDS:
                scheduled = time.monotonic()
                news |= _queue_due_scans(collection) or bool(writer.problem)
                news |= close_reading.queue_if_due()
                if collection.settings.indexing.watch:
                    watchers.follow(catalog.sources.all())
            if not news and not dispatcher.busy:
                writer.store.idle()
                time.sleep(_NAP_SECONDS)
                continue
            dispatcher.step()
            if not dispatcher.busy:
                writer.publish()
                seen_version = None if catalog.jobs.open() else seen_version


class _CloseReadings:
    """Queues the close reading whenever documents wait for it. After a failure it waits, unless models have come."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._retry_at, self._had_models = 0.0, False

    def queue_if_due(self) -> bool:
        catalog = self._collection.catalog
        if not has_close_reading_to_do(self._collection) or any(job.kind == "encode" for job in catalog.jobs.open()):
            return False
        is_resting = catalog.facts.model_warning and time.monotonic() < self._retry_at
        if is_resting and has_models(self._collection) == self._had_models:
            return False
        self._retry_at, self._had_models = time.monotonic() + _RETRY_MODELS_SECONDS, has_models(self._collection)
        return bool(catalog.jobs.queue("encode"))


def _queue_due_scans(collection: Collection) -> bool:
    """A source stays due until a whole scan of it has ended, so one that was interrupted is not forgotten."""
    jobs = collection.catalog.jobs
    due = collection.catalog.sources.due(time.time())
    under_way = {job.source for job in jobs.open() if not job.arguments} if due else set()
    return bool([jobs.queue_scan(source.id) for source in due if source.id not in under_way])
