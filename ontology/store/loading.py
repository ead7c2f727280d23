"""Opens a collection's ontology, compiling whatever is not compiled yet.

The ontology is compiled in up to three stages, each on the one before: WordNet with the starter pack, the collection's
general layers, and its vocabularies, which hold only themselves. A stage's folder is named by the hash of all that goes
into it, so nothing is ever changed in place.
"""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ontology.arrays.container import Compiled, is_in_use, open_compiled
from ontology.arrays.hashing import file_digest, shipped_digest
from ontology.errors import SkmtError
from ontology.files import cache_folder
from ontology.layers.manifest import RETIRED, Layer, layers_folder, read_manifest
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from ontology.store.stage import Stage, compiled_in

STARTER_PACK = Path(__file__).parents[1] / "data" / "starter-pack.layer"
_COMPILER = {
    "arrays": ["container", "hashing", "tables", "types"],
    "layers": ["block", "entry", "file", "vectors"],
    "store": """ancestors backbone building compiler concept draft hierarchy lexicon name_index spelling stage
        vectors""".split(),
    "text": ["chunks", "normal_forms", "tokens", "vectors"],
    "wordnet": ["database", "labels", "patch"],
}
SOURCES = (
    *(f"ontology/{folder}/{name}.py" for folder, names in _COMPILER.items() for name in names),
    "ontology/data/wordnet-patch.toml",
)
"""The files that decide what a compiled folder holds. A test compares them with the compiler's imports."""
_OVERLAY_SOURCES = ("ontology/layers/statements.py", "ontology/store/overlay*.py")
_OWN = "own"
_KEPT_OPEN = 4

_open: dict[tuple[Path | None, bool], tuple[Path, Ontology]] = {}
"""Each with the folder of its last stage."""
_opening = threading.Lock()


def open_ontology(home: Path | None = None, *, starter_pack: bool = True) -> Ontology:
    """WordNet, the starter pack and the layers of the collection at `home`.

    Gives the same object until the layers change, so a long-lived process should call it for each use.
    """
    while True:
        layers = read_manifest(home) if home else ()
        stages = plan(home, layers, starter_pack=starter_pack)
        slot = home if layers else None, starter_pack
        with _opening:
            known = _open.get(slot)
            if known is not None and known[0] == stages[-1].folder and known[0].is_dir():
                _open[slot] = _open.pop(slot)  # The one used longest ago is the first to go.
                return known[1]
            try:
                ontology = _assembled(open_stages(stages))
            except SkmtError:
                if home and read_manifest(home) != layers:
                    continue  # A layer was removed while it was being read.
                raise
            _open.pop(slot, None)
            _open[slot] = stages[-1].folder, ontology
            if len(_open) > _KEPT_OPEN:
                del _open[next(iter(_open))]
            if home:
                del known  # It may be the last hold on a folder that is now stale.
                sweep_collection(home)
            return ontology


def _assembled(stages: Sequence[Compiled]) -> Ontology:
    if not stages[-1].folder.name.startswith(_OWN):
        return Ontology(stages)
    return Overlay(Ontology(stages[:-1]), stages[-1])


def plan(home: Path | None, layers: Sequence[Layer], *, starter_pack: bool = True) -> list[Stage]:
    shared = cache_folder() / "ontology"
    if starter_pack and (pack := _pack_digest()):
        stages = [Stage.named("pack", shared, [STARTER_PACK], [shipped_digest(*SOURCES), pack], None)]
    else:
        stages = [Stage.named("wordnet", shared, [], [shipped_digest(*SOURCES)], None)]
    general = sorted((layer for layer in layers if not layer.is_vocabulary), key=lambda layer: layer.kind == RETIRED)
    vocabularies = [layer for layer in layers if layer.is_vocabulary]
    for name, group in ("general", general), (_OWN, vocabularies):
        if home and group:
            files, digests = [layer.path(home) for layer in group], [layer.digest for layer in group]
            inputs, entries = [stages[-1].folder.name, *digests], sum(layer.concepts for layer in group)
            listed = [(layer.name, layer.kind) for layer in group]
            if name == _OWN:
                inputs += [shipped_digest(*_OVERLAY_SOURCES), repr(listed)]
            stages.append(Stage.named(name, compiled_folder(home), files, inputs, entries, listed))
    return stages


def compiled_folder(home: Path) -> Path:
    return layers_folder(home) / "compiled"


def open_stages(stages: Sequence[Stage]) -> list[Compiled]:
    opened: list[Compiled] = []
    for stage in stages:
        compiled = open_compiled(stage.folder) or _built(stage, opened)
        with suppress(OSError):
            os.utime(stage.folder)  # Marks it as used, for the cache's sweep.
        opened.append(compiled)
    return opened


def _built(stage: Stage, below: Sequence[Compiled]) -> Compiled:
    # The compiler's libraries are slow to import.
    from ontology.layers.file import read_layer
    from ontology.store.building import build, general_compiler
    from ontology.store.overlay_compiler import compile_overlay

    if not stage.folder.name.startswith(_OWN):
        return build(stage, general_compiler(stage, below[-1] if below else None))
    layers = [(*layer, read_layer(file)) for layer, file in zip(stage.layers, stage.files, strict=True)]
    return build(stage, partial(compile_overlay, Ontology(below), layers))


def sweep_collection(home: Path) -> None:
    """Delete the collection's compiled folders that its layers no longer need and no process has open."""
    idle = {folder for folder in compiled_in(compiled_folder(home)) if not is_in_use(folder)}
    # The list is read second, because a change holds its new folders open until it has listed them.
    layers = read_manifest(home) if idle else ()
    needed = {stage.folder for pack in (True, False) for stage in plan(home, layers, starter_pack=pack)}
    if idle - needed:
        from ontology.store.building import discard_unless_busy

        discard_unless_busy(compiled_folder(home), idle - needed)


@cache
def _pack_digest() -> str | None:
    return file_digest(STARTER_PACK) if STARTER_PACK.exists() else None
