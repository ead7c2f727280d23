"""Concepts offered to the person who types: completions of a prefix, and the senses of a word in a query."""

from collections.abc import Iterator

from ontology.text.plurals import regular_singulars
from ontology.text.tokens import name_words
from skmt.search import conditions as c
from skmt.search.answers.entities import entity_suggestions
from skmt.search.engines.engine import most_frequent
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.index.values import term_key
from skmt.search.planning.coinages import coinage_condition, coinage_of, coined_starting, shown
from skmt.search.planning.concepts import (
    concept_condition,
    is_mentioned,
    meant_by,
    resolve,
    senses_of,
    shown_as,
    unlinked_terms,
)
from skmt.search.planning.entity_clauses import own_entity
from skmt.search.planning.local_names import is_mostly_foreign, local_completions
from skmt.search.planning.near_words import is_everyday
from skmt.search.planning.sentences import FUNCTION_WORDS
from skmt.search.query import (
    CONCEPT_FIELDS,
    Clause,
    Group,
    Node,
    clause,
    joined,
    parse,
    phrase,
    replaced,
    wanted_clauses,
)
from skmt.search.ranking.ordering import plan
from skmt.search.results import Mode, SenseChoice, Suggestion
from skmt.search.view import View
from skmt.tagger.coinages import coined_label

_LONGEST_PREFIX = 300
_SHORTEST_TERM_PREFIX = 3
_MOST_TERMS, _MOST_COINED = 6, 3
_MOST_CHOICES = 3
_MOST_SENSES = 6


def completions(view: View, prefix: str, limit: int) -> list[Suggestion]:
    """The concepts that the collection mentions, then its own words and terms, then other concepts."""
    ontology, prefix = view.ontology, prefix[:_LONGEST_PREFIX].lstrip()
    presence = view.index.presence(ontology)
    visible = presence * ~view.blocked.hidden if view.blocked else presence
    numbers = ontology.lexicon.complete(prefix, limit, among=visible)
    local = {number: name for number, name in local_completions(view, prefix).items() if visible[number]}
    first, second = (list(local), numbers) if is_mostly_foreign(view) else (numbers, list(local))
    numbers = list(dict.fromkeys([*first[: limit - min(len(second), limit // 3)], *second, *first]))
    if len(numbers) < limit:
        others = ontology.lexicon.complete(prefix, (10 if view.blocked else 2) * limit)
        numbers += [number for number in others if not presence[number] and not view.blocked.hidden[number]]
    suggestions = []
    for number in numbers[:limit]:
        documents = int(presence[number])
        is_unsure = view.blocked.affected[number] or not view.index.has_exact_frequencies
        if (documents and is_unsure) or unlinked_terms(view, number):
            documents = view.reader.count(concept_condition(view, "is", number))
        query = clause("is", ontology.id(number))
        suggestions.append(_suggestion(view, number, documents, prefix, query, local.get(number)))
    present, absent = ([each for each in suggestions if bool(each.documents) == wanted] for wanted in (True, False))
    offered, best = {each.id: each for each in present}, [each.id for each in present[:1]]
    own = [offered.get(each.id, each) for each in entity_suggestions(view, prefix, limit) if each.id not in best]
    own = own[: max(limit - sum(each not in own for each in present), (limit + 1) // 2)]
    present = [each for each in present if each not in own]
    # They go among the concepts by their counts, but never before the concept that fits best. The rarest go in first,
    # so that it is they who are pushed out.
    for each in reversed(own):
        after = (place for place, other in enumerate(present) if place and other.documents < each.documents)
        present.insert(min(next(after, len(present)), max(limit - limit // 4 - 1, 0)), each)
    names, room = {each.name.lower() for each in present}, max(limit - len(present), limit // 4)
    coined = _coined(view, prefix, names, min(room, _MOST_COINED))
    terms = [*coined, *_own_terms(view, prefix, names | {each.label.lower() for each in coined})][:room]
    return [*present[: limit - len(terms)], *terms, *absent][:limit]


def _coined(view: View, prefix: str, offered: set[str], limit: int) -> list[Suggestion]:
    """The collection's own concepts."""
    found: dict[str, Suggestion] = {}
    starting = coined_starting(view, prefix) if len(prefix) >= _SHORTEST_TERM_PREFIX else []
    for id in [id for id, _ in starting if coined_label(id).lower() not in offered][:limit]:
        coinage = coinage_of(view, id)
        concept, documents = shown(view, coinage), view.reader.count(coinage_condition(view, "is", id, coinage))
        gloss = f"also called {coinage.abbreviation}" if coinage.abbreviation else ""
        suggestion = Suggestion(id, concept.label, concept.parent, documents, gloss, coined_label(id), clause("is", id))
        found.setdefault(concept.label.lower(), suggestion)
    return [each for each in found.values() if each.documents]


def _own_terms(view: View, prefix: str, offered: set[str]) -> list[Suggestion]:
    """The significant terms that start so, and the words that do and are no everyday English."""
    forms = forms_of(prefix)
    if len("".join(forms)) < _SHORTEST_TERM_PREFIX:
        return []
    terms = most_frequent(view.reader.vocabulary(c.TERM, term_key(prefix)), _MOST_TERMS)
    words = most_frequent(view.reader.vocabulary(c.FORMS, forms[0]), 2 * _MOST_TERMS) if len(forms) == 1 else []
    words = [(word, count) for word, count in words if not (word.isdigit() or is_everyday(word))]
    found: dict[tuple[str, ...], Suggestion] = {}
    for term, _ in most_frequent(words + terms, _MOST_TERMS):
        stems, query = tuple(stems_of(forms_of(term), "en")), term if term.isalnum() else phrase(term)
        is_new = stems not in found and offered.isdisjoint([term, *regular_singulars(term)])
        if is_new and (documents := view.reader.count(plan(view, parse(query), "words").condition)):
            found[stems] = Suggestion("", term, None, documents, "", term, query)
    return sorted(found.values(), key=lambda each: -each.documents)


def _suggestion(
    view: View, number: int, documents: int, typed: str, query: str, local: str | None = None
) -> Suggestion:
    """`local` is its name in another language, for when no English one fits what was typed."""
    concept, start = view.ontology.concept(number), " " + " ".join(name_words(typed))
    fitting = (name for name in view.ontology.synonyms(number) if start in " " + " ".join(name_words(name)))
    name = next(fitting, local or concept.label)
    return Suggestion(concept.id, concept.label, concept.parent, documents, view.ontology.gloss(number), name, query)


def sense_choices(view: View, query: Group, mode: Mode) -> tuple[SenseChoice, ...]:
    if whole := _shown_name(view, query):
        return (whole,)
    choices = []
    for clauses, text, senses in list(_ambiguous(view, query, mode))[:_MOST_CHOICES]:
        field = clauses[0].field or "is"
        offered = []
        for number in [sense for sense in senses if is_mentioned(view, sense)][: 2 * _MOST_SENSES]:
            [chosen] = parse(clause(field, view.ontology.id(number))).parts
            changed = _with_sense(query, clauses, chosen)
            if documents := view.reader.count(plan(view, changed, mode).condition):
                offered.append(_suggestion(view, number, documents, text, joined(changed.parts)))
        is_one = clauses[0].field and len(meant_by(view, text, senses)) == 1 and not own_entity(view, text, senses)
        taken = view.ontology.id(senses[0]) if is_one else None
        if any(each.id != taken for each in offered):
            offered.sort(key=lambda each: (each.id != taken, -each.documents))
            choices.append(SenseChoice(text, taken, tuple(offered[:_MOST_SENSES])))
    return tuple(choices)


def _shown_name(view: View, query: Group) -> SenseChoice | None:
    """For a query such as `capital (seat)`, typed as a concept is shown."""
    text, offered = joined(query.parts), []
    for number in shown_as(view, text)[:_MOST_SENSES] if len(text) <= _LONGEST_PREFIX else ():
        if documents := view.reader.count(concept_condition(view, "is", number)):
            offered.append(_suggestion(view, number, documents, text, clause("is", view.ontology.id(number))))
    return SenseChoice(text, None, tuple(offered)) if offered else None


def _with_sense(query: Group, clauses: tuple[Clause, ...], sense: Node) -> Group:
    return Group(tuple(replaced(part, {clauses[0]: sense}) for part in query.parts if part not in clauses[1:]))


def _ambiguous(view: View, query: Group, mode: Mode) -> Iterator[tuple[tuple[Clause, ...], str, list[int]]]:
    """Clauses that name several concepts. Words that together are one name, as New York, are taken together."""
    clauses = list(dict.fromkeys(wanted_clauses(query)))[: 4 * _MOST_CHOICES]
    for each in clauses:
        if each.field in CONCEPT_FIELDS and len(senses := resolve(view, each.value)) > 1:
            yield (each,), each.value, senses
    if mode == "meaning":
        return
    words = [
        each for each in clauses if each.is_plain or (each.quoted and not (each.field or each.exact or each.distance))
    ]
    while words:
        for length in range(min(len(words), 4), 0, -1):
            run, text = tuple(words[:length]), " ".join(each.value for each in words[:length])
            senses = senses_of(view, text) if length == 1 or _are_neighbours(query, run) else []
            if senses:
                break
        if len(senses) > 1 and text.lower() not in FUNCTION_WORDS:
            yield run, text, senses
        del words[:length]


def _are_neighbours(query: Group, clauses: tuple[Clause, ...]) -> bool:
    return any(query.parts[place : place + len(clauses)] == clauses for place in range(len(query.parts)))
