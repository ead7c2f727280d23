"""Keeps the ids of the last starter pack resolving, since users' corrections and saved searches hold them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontology.layers.entry import Entry, Name


def with_released_ids(pack: Sequence[Entry], released: Iterable[Entry]) -> list[Entry]:
    """A lost id joins the entry that has another id of its old one. If there is none, the old entry stays."""
    entries = list(pack)
    places = {id: place for place, entry in enumerate(entries) for id in (entry.id, *entry.aliases)}
    for old in released:
        ids = old.id, *old.aliases
        lost = tuple(id for id in ids if id not in places)
        place = next((places[id] for id in ids if id in places), len(entries))
        if place == len(entries):
            # A class that was dropped is no longer to be found in text, and an empty name is never matched.
            entries.append(old if old.named else replace(old, names=(Name(""),)))
        elif lost:
            entries[place] = replace(entries[place], aliases=(*entries[place].aliases, *lost))
        places |= dict.fromkeys(lost, place)
    return entries
