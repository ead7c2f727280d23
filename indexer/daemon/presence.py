"""Whether a daemon attends to a collection."""

from filelock import BaseFileLock, FileLock, Timeout

from skmt.collection.collection import Collection


def daemon_lock(collection: Collection) -> BaseFileLock:
    return FileLock(collection.home / "daemon.lock")


def daemon_runs(collection: Collection) -> bool:
    try:
        with daemon_lock(collection).acquire(blocking=False):
            return False
    except Timeout:
        return True
