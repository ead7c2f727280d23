"""Queries in a reader's words: the chips of the search box, and what a whole search asks for."""

import re
from dataclasses import dataclass, replace

from skmt.search.query import CONCEPT_FIELDS
from skmt.search.results import Part
from webui.context import current_access
from webui.pages.state import ANY, SearchState

_RELATIONS = {
    "is": ("", "Documents that mention it, or anything below it"),
    "tag": ("exactly ", "Documents that mention this very concept, whatever they say of narrower ones"),
    "about": ("about ", "Documents that have it, or anything below it, among their tags"),
    "tagged": ("tagged ", "Documents that have this very concept among their tags"),
}
_CONCEPT_CLAUSE = re.compile(rf'\b(?:{"|".join(CONCEPT_FIELDS)}):(?:"[^"]*"|[^\s()]+)')


@dataclass(frozen=True, slots=True)
class Chip:
    query: str
    label: str
    note: str = ""
    """A concept's parent, or the name of a field."""
    concept: str | None = None
    effect: str = ""
    """What it finds, where the label cannot say it all."""


def chip(query: str) -> Chip:
    parts = _parts(query)
    if len(parts) != 1 or not parts[0].field:
        return Chip(query, _CONCEPT_CLAUSE.sub(lambda each: _clause_label(each[0]), query))
    [part] = parts
    denial = "not " if part.negated else ""
    if part.concept:
        relation, effect = _RELATIONS[part.field]
        label = denial + relation + part.concept.label
        return Chip(query, label, part.concept.parent or "", part.concept.id, "" if denial else effect)
    label = part.label.rstrip("/\\")
    short = re.split(r"[/\\]", label)[-1] if part.field in ("source", "folder") else label
    return Chip(query, denial + short, part.field)


def _parts(query: str) -> list[Part]:
    access = current_access()
    return access.translated(access.searcher.parts(query))


def _clause_label(clause: str) -> str:
    found = [_RELATIONS[part.field][0] + part.concept.label for part in _parts(clause) if part.concept]
    return found[0] if found else clause


def summary(state: SearchState) -> list[Chip]:
    """The conditions that the results meet: what is asked or selected, and then the filters."""
    asked = list(map(chip, state.queries))
    if state.picks:
        labels = [chip(node).label for node in state.nodes]
        asked = [Chip(state.query, " or ".join(filter(None, (_selected(pick, labels) for pick in state.picks))))]
    left_out = (replace(each, label=f"not {each.label}") for each in map(chip, state.excluded))
    return [*asked, *map(chip, state.included), *left_out]


def _selected(pick: str, labels: list[str]) -> str:
    if pick == ANY:
        return " or ".join(labels)
    inside = " and ".join(label for place, label in enumerate(labels) if str(place) in pick)
    outside = [label for place, label in enumerate(labels) if str(place) not in pick and pick.startswith("c")]
    return " without ".join([inside, *outside]) if inside else ""
