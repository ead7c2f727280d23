"""Compiles a stage once however many processes ask for it, and clears away the folders that nobody needs."""

import gc
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from ontology.arrays.container import Compiled, is_in_use, open_compiled
from ontology.errors import SkmtError
from ontology.files import cache_folder, draft_in, private_folder, replacing
from ontology.layers.file import read_blocks
from ontology.store.stage import Stage, compiled_in

_WORDNET_NOUNS = 82_115
_TITLES = {
    "wordnet": "WordNet",
    "pack": "the ontology",
    "general": "the layers",
    "own": "the vocabularies",
}
# Several installed versions of SKMT may share the cache, so it keeps what was used lately.
_CACHED_FOLDERS = 8
_CACHED_SECONDS = 14 * 24 * 3600


Compiler = Callable[[Path, Callable[[int], object]], None]
"""Makes a folder, and tells how many more entries are done."""


def general_compiler(stage: Stage, below: Compiled | None) -> Compiler:
    from ontology.store.compiler import compile_entries, compile_wordnet

    if not stage.files:
        return compile_wordnet
    blocks = chain.from_iterable(map(read_blocks, stage.files))
    return lambda folder, advance: compile_entries(folder, below, blocks, advance)


def build(stage: Stage, compiler: Compiler) -> Compiled:
    parent = stage.folder.parent
    if parent.parent == cache_folder():
        parent.mkdir(exist_ok=True)
    else:
        private_folder(parent)
    with _lock(parent):
        if compiled := open_compiled(stage.folder):
            return compiled  # Another process made it while this one waited.
        if stage.folder.exists():
            _discard(stage.folder)
        _compile(stage, compiler)
        compiled = open_compiled(stage.folder)
        if compiled is None:
            raise SkmtError(f"The compiled ontology in {parent} cannot be read back. Check that disk.")
        if parent.parent == cache_folder():
            _sweep_cache(parent)
        return compiled


def discard_unless_busy(parent: Path, folders: Iterable[Path]) -> None:
    """Delete folders of `parent` that no process has open. While something is being compiled there, do nothing."""
    with suppress(OSError), _lock(parent).acquire(blocking=False):
        _discard_idle(folders)


def _compile(stage: Stage, compiler: Compiler) -> None:
    title = f"Compiling {_TITLES[stage.folder.name.partition('-')[0]]}"
    total = stage.entries if stage.files else _WORDNET_NOUNS
    bar = tqdm(desc=title, total=total, unit=" concepts", unit_scale=True, leave=False, disable=None)
    with bar, _collector_paused(), replacing(stage.folder) as draft:
        if draft.parent.parent != cache_folder():  # Its parent may be the user's, and open to others.
            private_folder(draft)
        compiler(draft, bar.update)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of objects and no cycles, so the garbage collector would only slow it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _lock(parent: Path) -> FileLock:
    return FileLock(parent / "lock")


def _sweep_cache(parent: Path) -> None:
    # The caller holds the lock, so any draft here was left by a process that died.
    folders = compiled_in(parent)
    newest = sorted(((each.stat().st_mtime, each) for each in folders if not each.name.startswith(".")), reverse=True)
    recent = {folder for used, folder in newest[:_CACHED_FOLDERS] if time.time() - used < _CACHED_SECONDS}
    _discard_idle(set(folders) - recent)


def _discard_idle(folders: Iterable[Path]) -> None:
    for folder in folders:
        if not is_in_use(folder):
            with suppress(OSError):
                _discard(folder)


def _discard(folder: Path) -> None:
    """Rename first, so that no reader finds half a folder."""
    shutil.rmtree(folder.rename(draft_in(folder.parent)))
