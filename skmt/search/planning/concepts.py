"""Concepts in queries: finding the one that a name means, and the condition that matches it."""

import re

from ontology.text.plurals import regular_singulars
from ontology.text.tokens import fold
from skmt.entities.kinds import kinds_below
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.planning.entities import directory_of, entity_terms
from skmt.search.planning.local_names import is_mostly_foreign, local_senses, stated_senses
from skmt.search.view import View

_QUALIFIED = re.compile(r"(.*[^\s(])\s*\(([^()]+)\)")
MUCH_COMMONER = 3


def senses_of(view: View, name: str, *, general: bool = False) -> list[int]:
    """The concepts with this name, or with its singular, the likeliest first."""
    lexicon, folded = (view.ontology.general if general else view.ontology).lexicon, fold(name)
    names = [name, *lexicon.irregular_plurals.get(folded, ()), *regular_singulars(folded)]
    return list(dict.fromkeys(sense for each in names for sense in lexicon.senses_of(each).tolist()))


def resolve(view: View, text: str) -> list[int]:
    """What an id, a name or `name (parent)` may mean. First come those that the collection mentions."""
    ontology, text = view.ontology, text.strip()
    for key in (text, text.replace(" ", "_"), text.lower(), f"wn:{text.lower()}"):
        if (number := ontology.find(key)) is not None:
            return [number]
    senses = _usual_first(view, text, senses_of(view, text)) or shown_as(view, text)
    senses.sort(key=lambda sense: (not is_mentioned(view, sense), not _is_name_written_so(view, sense, text)))
    # Among German documents, Tier is an animal.
    if is_mostly_foreign(view):
        senses = local_senses(view, text) + senses
    elif not senses or not is_mentioned(view, senses[0]):
        senses += local_senses(view, text)
    senses += stated_senses(view, text)
    return sorted(dict.fromkeys(senses), key=lambda sense: not is_mentioned(view, sense))


def _usual_first(view: View, name: str, senses: list[int]) -> list[int]:
    """Those that the collection mentions come first. The dictionary's first sense yields to one in which far more
    documents use this very word: a single riverbank must not hide all the banks."""
    ontology, senses = view.ontology, sorted(senses, key=lambda sense: not is_mentioned(view, sense))
    if len(senses) < 2:
        return senses
    first, *others = senses
    least = MUCH_COMMONER * view.reader.frequency(c.BELOW, ontology.id(first))
    rivals = [
        sense
        for sense in others
        if (ontology.named[sense], ontology.vocabulary(sense)) == (ontology.named[first], ontology.vocabulary(first))
        and is_mentioned(view, sense)
        and view.reader.frequency(c.MENTIONED, ontology.id(sense)) > least
    ]
    if not rivals:
        return senses
    word = c.all_of(*(c.Term(c.TEXT, stem) for stem in stems_of(forms_of(name), "en")))
    uses = view.reader.counts([c.Concepts(c.MENTIONED, (ontology.id(sense),)) for sense in rivals], word)
    usual = rivals[uses.index(max(uses))] if max(uses) > least else first
    return sorted(senses, key=usual.__ne__)


def _is_name_written_so(view: View, sense: int, text: str) -> bool:
    """Fiat is the company and fiat a decree. A nickname does not count, or Bird would be a saxophonist."""
    name = text.partition(" (")[0]
    return name != name.lower() and bool(view.ontology.named[sense]) and name in view.ontology.label(sense)


def meant_by(view: View, text: str, senses: list[int]) -> list[int]:
    """The likeliest of a name's senses, and the likeliest in each vocabulary and outside them all.

    So a vocabulary takes nothing from a search by name. Only its names, typed with their capitals, stand alone.
    """
    ontology, firsts = view.ontology, dict[str | None, int]()
    for sense in senses:
        firsts.setdefault(ontology.vocabulary(sense), sense)
    if (general := firsts.get(None)) is None or ontology is ontology.general:
        return list(firsts.values())
    # A general concept that a vocabulary gave this name must not displace the one that had it.
    before = _usual_first(view, text, senses_of(view, text, general=True))
    is_product = ontology.named[senses[0]] and not text.islower() and ontology.label(general).islower()
    if is_product and ontology.vocabulary(senses[0]) and is_mentioned(view, senses[0]):
        del firsts[None]
        return list(firsts.values())
    return list(dict.fromkeys([*firsts.values(), *before[:1]]))


def shown_as(view: View, text: str) -> list[int]:
    """Those shown as `name (parent)`, or failing that, those anywhere below a concept with the parent's name."""
    if not (qualified := _QUALIFIED.fullmatch(text)):
        return []
    name, parent = qualified.groups()
    senses = senses_of(view, name)
    shown = [(sense, view.ontology.concept(sense)) for sense in senses]
    shown = [(sense, concept) for sense, concept in shown if fold(concept.parent or "") == fold(parent.strip())]
    if shown:
        return [sense for sense, concept in shown if fold(concept.label) == fold(name)] or [sense for sense, _ in shown]
    classes = senses_of(view, parent)
    return [sense for sense in senses if any(view.ontology.is_a(sense, each) for each in classes)]


def is_mentioned(view: View, concept: int) -> bool:
    return not view.blocked.hidden[concept] and view.reader.frequency(c.BELOW, view.ontology.id(concept)) > 0


def concept_condition(view: View, field: str, concept: int, boost: float = 1.0) -> c.Condition:
    """For the query fields `is`, `tag`, `about` and `tagged`."""
    ontology, id = view.ontology, view.ontology.id(concept)
    branches, singles = [], []
    if field in ("tag", "tagged"):
        singles = [] if view.blocked.hidden[concept] else [id]
    elif view.blocked.affected[concept]:
        numbers = view.blocked.split(concept, view.index.presence(ontology))
        branches, singles = (list(map(ontology.id, each)) for each in numbers)
    else:
        branches = [id]
    rarity = view.index.rarity(view.reader.frequency(c.MENTIONED if field in ("tag", "tagged") else c.BELOW, id))
    # At the top level, a concept scores as much as an equally rare word can.
    boost *= c.GREATEST_SCORE * rarity
    pairs = ((c.BELOW, c.ABOUT, branches), (c.MENTIONED, c.TAGGED, singles))
    mentions = c.any_of(*(c.Concepts(mentioned, tuple(ids), boost) for mentioned, _, ids in pairs if ids))
    if field in ("is", "tag"):
        return c.any_of(mentions, *unlinked_terms(view, concept, with_narrower=field == "is"))
    return c.Preferring(c.any_of(*(c.Term(tagged, id) for _, tagged, ids in pairs for id in ids)), (mentions,))


def unlinked_terms(view: View, concept: int, *, with_narrower: bool = True) -> list[c.Term]:
    """What finds the names that are a concept's, or below it, although the tagger has not linked them to it."""
    ontology = view.ontology
    if view.blocked.hidden[concept]:
        return []
    if not ontology.named[concept]:
        kinds = kinds_below(ontology, concept) if with_narrower else []
        return [c.Term(c.LABEL, f"names:{kind}") for kind in kinds if kind in view.index.labels("names")]
    entity = directory_of(view).find(ontology.id(concept))
    return entity_terms(view, entity) if entity and entity.referents[1:] else []
