"""The clauses that ask for one of the collection's entities, or for all the lines of a saved list."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from skmt.catalog.entities.roster import is_key
from skmt.entities.directory import Identity
from skmt.entities.terms import TAG
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.planning.concepts import MUCH_COMMONER, is_mentioned
from skmt.search.planning.entities import (
    WantedEntity,
    directory_of,
    entity_condition,
    marked_condition,
    own_entities,
    visible,
)
from skmt.search.planning.lines import as_query
from skmt.search.view import View

_MOST_MARKED = 200
_W = TypeVar("_W", bound=Hashable)


def own_entity(view: View, text: str, senses: list[int]) -> Identity | None:
    """A name means one of the collection's own entities if no document has a concept of that name, if that is a
    namesake whom fewer documents have, or if it is a class that far fewer have: Lay is then no ballad."""
    if senses and (text.islower() or view.ontology.find(text) is not None):
        return None
    own = next(iter(own_entities(view, text)), None)
    if not (own and senses and is_mentioned(view, senses[0])):
        return own
    if not view.ontology.named[senses[0]]:
        least = MUCH_COMMONER * view.reader.frequency(c.BELOW, view.ontology.id(senses[0]))
        return own if view.reader.count(entity_condition(view, own)) > least else None
    namesakes = entities_of(view, senses[:1]) if is_key(own.id) else []
    counts = [view.reader.count(entity_condition(view, each)) for each in namesakes]
    return own if counts and view.reader.count(entity_condition(view, own)) > counts[0] else None


def entities_of(view: View, concepts: Iterable[int]) -> list[Identity]:
    named = (directory_of(view).find(view.ontology.id(each)) for each in concepts if view.ontology.named[each])
    return [each for each in named if each and visible(view, each)]


def entity_clause(view: View, field: str, entity: Identity) -> c.Condition:
    """Its terms score nothing, so the words of its name rank the documents."""
    if field in ("about", "tagged"):
        return marked_condition(TAG, entity)
    ranking = (c.Term(c.TEXT, stem) for stem in dict.fromkeys(stems_of(forms_of(entity.label), "en")))
    return c.Preferring(entity_condition(view, entity, aside=field != "names"), tuple(ranking))


def any_line(
    view: View, lines: list[str], planned: Callable[[str], tuple[c.Condition, list[_W]]]
) -> tuple[c.Among, list[_W | WantedEntity]]:
    """As documents, since no engine takes ten thousand alternatives; and what to mark in them."""
    ids, wanted = set[int](), dict[_W, None]()
    for line in lines:
        condition, own = planned(as_query(view, line))
        if total := view.reader.count(condition):
            ids.update(view.reader.search(condition, total, "newest").ids)
            wanted.update(dict.fromkeys(own))
    referents = frozenset(id for each in wanted if isinstance(each, WantedEntity) for id in each.referents)
    others = [each for each in wanted if not isinstance(each, WantedEntity)][:_MOST_MARKED]
    return c.Among(tuple(sorted(ids))), [WantedEntity(referents, ""), *others]
