"""The small files that name the index in use, and the one being built, and say how far each has come."""

import os
from pathlib import Path

import msgspec

from ontology.files import replacing
from skmt.catalog.catalog import Catalog
from skmt.catalog.projection import DamagedProjectionError
from skmt.search.engines.engine import ENGINES

FORMAT = 8
FOLDER = "index"
CURRENT, NEXT = "current.json", "next.json"


class State(msgspec.Struct, frozen=True):
    """Written after the engine's commit. A crash between the two replays some changes, which does no harm."""

    format: int
    catalog: str
    engine: str
    name: str
    """Of the index's own folder."""
    begun: int
    """The catalog's last change at the time when this index was started."""
    applied: int


def read_state(path: Path, catalog: Catalog) -> State | None:
    try:
        state = msgspec.json.decode(path.read_bytes(), type=State)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DamagedProjectionError("The search index's description is damaged.") from error
    if state.format != FORMAT or state.engine not in ENGINES or not state.name.isalnum():
        raise DamagedProjectionError("The search index was made by another version of SKMT.")
    if state.catalog != catalog.facts.identity:
        raise DamagedProjectionError("The search index was made from another catalog.")
    return state


def write_state(path: Path, state: msgspec.Struct) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(msgspec.json.encode(state))
        file.flush()
        os.fsync(file.fileno())
