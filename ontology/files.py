"""Where the shared cache lives, and how files and folders are replaced without a half-written state."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for compiled data that all collections share. Anything in it can be rebuilt."""
    folder = Path(os.environ.get("SKMT_CACHE") or platformdirs.user_cache_dir("skmt")).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path at which to build a file or a folder, and rename it to `target` if all went well."""
    draft = target.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
