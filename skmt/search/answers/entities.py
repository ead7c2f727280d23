"""Entities in a search's answer: their facets, the tags of a hit, and suggestions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from skmt.catalog.entities.roster import Roster, is_key
from skmt.entities.directory import Identity
from skmt.entities.keys import ORGANIZATION, PERSON, PLACE, key_of, parsed
from skmt.entities.terms import ASIDE
from skmt.entities.words import skeleton
from skmt.search import conditions as c
from skmt.search.engines.engine import Counts, most_frequent
from skmt.search.planning.entities import directory_of, entity_condition, entity_terms, own_entities, visible
from skmt.search.query import clause
from skmt.search.results import FacetValue, HitTag, Suggestion
from skmt.search.view import View
from skmt.tagger.coinages import coined_id

FACETS = {"people": c.PERSON, "organizations": c.ORGANIZATION, "places": c.PLACE}
Counted = list[tuple[Identity, int]]

_LISTED = 10
_VARIANTS_SHOWN = 5


def candidate_limits(fields: Iterable[str], wanted: int) -> dict[str, int]:
    """More terms than entities are asked for, since several terms may be one entity, or a blocked one."""
    return dict.fromkeys(fields, wanted + max(wanted // 3, 3))


def facet_limits(view: View) -> dict[str, int]:
    mail = [c.CORRESPONDENT] * ("email" in view.index.labels("type"))
    return candidate_limits([*FACETS.values(), *mail], _LISTED)


def counted(
    view: View, condition: c.Condition, counts: Mapping[str, Counts], terms_of: Callable[[Identity], list[c.Term]]
) -> Counted:
    """The entities of these terms, the commonest first. One with several terms is counted again, as their union."""
    directory, found = directory_of(view), {}
    for field, own in counts.items():
        for term, count in own:
            if entity := visible(view, directory.find(term.removeprefix(ASIDE))):
                found[entity.id] = entity, count if terms_of(entity) == [c.Term(field, term)] else None
    unsure = [entity for entity, count in found.values() if count is None]
    exact = iter(view.reader.counts([c.any_of(*terms_of(each)) for each in unsure], condition))
    pairs = [(entity, next(exact) if count is None else count) for entity, count in found.values()]
    return sorted((pair for pair in pairs if pair[1]), key=lambda pair: (-pair[1], pair[0].label, pair[0].id))


def correspondent_terms(entity: Identity) -> list[c.Term]:
    return [c.Term(c.CORRESPONDENT, id) for id in entity.referents]


def entity_facets(
    view: View, condition: c.Condition, counts: Mapping[str, Counts]
) -> dict[str, tuple[FacetValue, ...]]:
    by_kind: dict[str, list[FacetValue]] = defaultdict(list)
    named = {field: counts[field] for field in FACETS.values()}
    for entity, count in counted(view, condition, named, partial(entity_terms, view)):
        by_kind[entity.kind].append(FacetValue(entity.id, entity.label, count, clause("tag", entity.id)))
    parties = counted(view, condition, {c.CORRESPONDENT: counts.get(c.CORRESPONDENT, [])}, correspondent_terms)
    values = (FacetValue(each.id, each.label, count, clause("correspondent", each.id)) for each, count in parties)
    return {"correspondents": tuple(values)[:_LISTED]} | {
        name: tuple(by_kind[kind][:_LISTED]) for name, kind in FACETS.items()
    }


def with_entity_tags(view: View, tags: tuple[HitTag, ...], roster: Roster) -> tuple[HitTag, ...]:
    """Each own entity goes before the first tag that weighs less. The tags keep their order."""
    merged = list(tags)
    for each in roster.namings:
        entity = directory_of(view).find(each.key) if each.weight and not each.concept else None
        if entity and is_key(entity.id) and all(tag.id != entity.id for tag in merged):
            spellings = {coined_id(spelling).casefold() for spelling in each.spellings}
            merged = [tag for tag in merged if tag.id.casefold() not in spellings]
            place = next((place for place, tag in enumerate(merged) if tag.weight < each.weight), len(merged))
            merged.insert(place, HitTag(entity.id, entity.label, entity.parent, each.weight, by_user=False))
    return tuple(merged)


def entity_suggestions(view: View, prefix: str, limit: int) -> list[Suggestion]:
    """The entities with a name or a surname that starts so, or that the user has so named."""
    directory, keys = directory_of(view), most_frequent(list(_keys_starting(view, prefix)), 2 * limit)
    found = [directory.find(key) for key, _ in keys] + (own_entities(view, prefix) if " " in prefix.strip() else [])
    renamed = (each for each in view.catalog.entity_decisions() if each.action == "rename")
    found += [directory.find(each.subject) for each in renamed if each.value.lower().startswith(prefix.lower())]
    entities = list({each.id: each for each in found if each and visible(view, each)}.values())
    totals = view.reader.counts([entity_condition(view, each) for each in entities], c.EVERYTHING)
    suggestions = [
        Suggestion(each.id, each.label, each.parent, total, _variants(each), each.label, clause("is", each.id))
        for each, total in zip(entities, totals, strict=True)
        if total
    ]
    return sorted(suggestions, key=lambda each: (-each.documents, each.label))[:limit]


def _variants(entity: Identity) -> str:
    others = [each for each in entity.spellings if each.casefold() != entity.label.casefold()][:_VARIANTS_SHOWN]
    return f"also called {'; '.join(others)}" if others else ""


def _keys_starting(view: View, prefix: str) -> Iterator[tuple[str, int]]:
    if not (typed := key_of(PLACE, prefix)):
        return
    for kind in (PERSON, ORGANIZATION, PLACE):
        for mark in ("", ASIDE):
            for term, count in view.reader.vocabulary(kind, f"{mark}{kind}:{'_'.join(typed.words)}"):
                yield term.removeprefix(ASIDE), count
    *given, surname = typed.words
    if len(surname) > 2 or given:
        for term, count in view.reader.vocabulary(c.NAMES, skeleton(surname)):
            _, key, target, _ = term.split("\t")
            name = parsed(key)
            if name.kind == PERSON and not target and name.words[0].startswith("".join(given[:1])):
                yield key, count
