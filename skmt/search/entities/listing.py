"""The entities of a result set, and those that go with one entity or with a query."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import get_args

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog.entities.decisions import Decision
from skmt.catalog.entities.roster import is_key
from skmt.entities.directory import Identity
from skmt.entities.terms import ASIDE, RECIPIENT, SENDER
from skmt.search import conditions as c
from skmt.search.answers.entities import FACETS, Counted, candidate_limits, correspondent_terms, counted
from skmt.search.engines.engine import Counts
from skmt.search.entities.records import Connection, Entity
from skmt.search.index.terms import forms_of
from skmt.search.planning.concepts import resolve
from skmt.search.planning.entities import (
    directory_of,
    entity_condition,
    entity_terms,
    marked_condition,
    own_entities,
    visible,
)
from skmt.search.planning.entity_clauses import entities_of
from skmt.search.query import clause, parse, wanted_clauses
from skmt.search.ranking.ordering import plan
from skmt.search.results import Mode
from skmt.search.view import View
from skmt.tagger.annotation import NameKind

MOST_ENTITIES = 100_000
_MOST_VARIANTS = 50
_LEAST_SHARED, _LEAST_STRENGTH = 3, 0.08
_TERMS_IN_MAIL = 4
"""Mail spreads a person over several terms: by nickname and by address, quoted or not."""
_WEIGHED = 150
"""Of each kind, so many of the commonest names beside an entity are weighed for how closely they go with it."""


def selected(view: View, query: str, mode: Mode = "auto") -> c.Condition:
    return plan(view, parse(query), mode).condition


def shown(entity: Identity, documents: int) -> Entity:
    return Entity(entity.id, entity.label, entity.parent, entity.kind, entity.spellings[:_MOST_VARIANTS], documents)


def known_entity(view: View, id: str) -> Identity:
    """By its id, or else by its name."""
    number = view.ontology.find(id)
    found = [directory_of(view).find(id)] if number is not None else own_entities(view, id)
    if number is None and not is_key(id):
        named = entities_of(view, resolve(view, id))
        found = sorted(
            filter(None, [*found, *named]), key=lambda each: -view.reader.count(entity_condition(view, each))
        )
    if number is not None and not view.ontology.named[number]:
        raise NotFoundError(f"{id} is a class of things. Give one person, organization or place.")
    if entity := visible(view, next(iter(found), None)):
        return entity
    raise NotFoundError(f"No document names {id}. Look for it among the entities or the suggestions.")


def fields_for(kind: str | None, limit: int) -> Sequence[str]:
    if kind is not None and kind not in get_args(NameKind):
        raise SkmtError(f"There is no kind {kind}. Choose person, organization, place or other.")
    if not 0 <= limit <= MOST_ENTITIES:
        raise SkmtError(f"The limit must be from 0 to {MOST_ENTITIES:,}.")
    return [kind] if kind else list(FACETS.values())


def commonest(view: View, condition: c.Condition, kind: str | None, limit: int, *, aside: bool = True) -> Counted:
    fields = fields_for(kind, limit)
    wanted = limit * (_TERMS_IN_MAIL if "email" in view.index.labels("type") else 1)
    counts = view.reader.facets(condition, candidate_limits(fields, wanted if aside else 2 * wanted))
    terms = [(count, field, term) for field in fields for term, count in counts[field] if aside or term[0] != ASIDE]
    best: dict[str, Counts] = {field: [] for field in fields}
    for count, field, term in sorted(terms, reverse=True)[: 2 * wanted + 10]:
        best[field].append((term, count))
    found = counted(view, condition, best, partial(entity_terms, view, aside=aside))
    return [pair for pair in found if pair[0].kind in fields][:limit]


def entities(
    view: View, query: str = "", kind: str | None = None, limit: int = 20, mode: Mode = "auto"
) -> list[Entity]:
    return [shown(*pair) for pair in commonest(view, selected(view, query, mode), kind, limit)]


def entity(view: View, id: str) -> Entity:
    found = known_entity(view, id)
    return shown(found, view.reader.count(entity_condition(view, found)))


def correspondents(view: View, condition: c.Condition, limit: int) -> Counted:
    counts = view.reader.facets(condition, candidate_limits([c.CORRESPONDENT], limit))
    return counted(view, condition, counts, correspondent_terms)[:limit]


def correspondents_of(view: View, id: str, limit: int) -> Counted:
    """Those whom it wrote to or heard from, and not those who only received the same mail."""
    own = known_entity(view, id)
    totals: Counter[str] = Counter()
    others: dict[str, Identity] = {}
    for side, other_side in permutations([SENDER, RECIPIENT]):
        mail = marked_condition(side, own)
        found = [each for each, _ in correspondents(view, mail, max(5 * limit, _WEIGHED)) if each.id != own.id]
        counts = view.reader.counts([marked_condition(other_side, each) for each in found], mail)
        others |= {each.id: each for each in found}
        totals.update({each.id: count for each, count in zip(found, counts, strict=True) if count})
    return [(others[id], count) for id, count in totals.most_common(limit)]


def decisions(view: View, id: str | None = None) -> list[Decision]:
    """Only those that name nothing but what the view's documents name."""
    directory, wanted = directory_of(view), known_entity(view, id).id if id else None

    def is_shown(key: str) -> bool:
        found = directory.find(key)
        return found is not None and wanted in (None, found.id) and (key in found.keys or not is_key(key))

    made = view.catalog.entity_decisions()
    return [each for each in made if is_shown(each.subject) and (each.action != "merge" or is_shown(each.value))]


def connections(view: View, id: str, kind: str | None = None, limit: int = 20) -> list[Connection]:
    entity = known_entity(view, id)
    found = associated(view, entity_condition(view, entity, aside=False), kind, limit + 1)
    own = naming(view, entity)
    return [
        Connection(
            *(other.id, other.label, other.parent, other.kind, other.spellings[:_MOST_VARIANTS]),
            *(documents, strength, f"{own} {naming(view, other)}"),
        )
        for other, documents, strength in found
        if other.id != entity.id
    ][:limit]


def related_entities(view: View, query: str, limit: int) -> list[tuple[Entity, float]]:
    """With their strengths. Unless the query is itself a name, they take at most half the places."""
    clauses = list(wanted_clauses(parse(query)))
    words = " ".join(each.value for each in clauses if not each.field)
    by_id = (directory_of(view).find(each.value) for each in clauses if each.field)
    asked = {each.id for each in [*by_id, *directory_of(view).named(words)] if each and each.spellings}
    condition, forms = selected(view, query), set(forms_of(words))
    if not clauses or view.reader.count(condition) < _LEAST_SHARED:
        return []
    found = [
        (each, strength)
        for each, shared, strength in associated(view, condition, None, limit + len(asked) + 1)
        if shared >= _LEAST_SHARED and strength >= _LEAST_STRENGTH and each.id not in asked
        if not forms.issuperset(forms_of(each.label))
    ][: limit if asked else limit // 2]
    totals = view.reader.counts([entity_condition(view, each) for each, _ in found], c.EVERYTHING)
    return [(shown(each, total), strength) for (each, strength), total in zip(found, totals, strict=True)]


def naming(view: View, entity: Identity) -> str:
    """The query for the documents that count in its connections."""
    return clause("names" if "email" in view.index.labels("type") else "tag", entity.id)


def dice(shared: int, first: int, second: int) -> float:
    return round(2 * shared / max(first + second, 1), 4)


def associated(view: View, condition: c.Condition, kind: str | None, limit: int) -> list[tuple[Identity, int, float]]:
    """The entities most bound to some documents, each with how many of those name it, and its strength."""
    fields, size = fields_for(kind, limit), view.reader.count(condition)
    counts = view.reader.facets(condition, dict.fromkeys(fields, _WEIGHED + 2 * limit))
    rough = []
    for field in fields:
        own = {term: count for term, count in counts[field] if term[0] != ASIDE}
        frequencies = view.reader.frequencies(field, own)
        rough += [(dice(count, size, frequencies[term]), count, field, term) for term, count in own.items()]
    best: dict[str, Counts] = {field: [] for field in fields}
    for _, count, field, term in sorted(rough, reverse=True)[: 2 * limit + 5]:
        best[field].append((term, count))
    shared = counted(view, condition, best, partial(entity_terms, view, aside=False))
    totals = view.reader.counts([entity_condition(view, each, aside=False) for each, _ in shared], c.EVERYTHING)
    found = [(each, count, dice(count, size, total)) for (each, count), total in zip(shared, totals, strict=True)]
    return sorted((each for each in found if each[0].kind in fields), key=lambda each: -each[2])[:limit]
