"""A respelling, from the collection's own words, of a query that finds nothing or very little."""

from itertools import islice

from skmt.search.planning.concepts import is_mentioned, resolve
from skmt.search.planning.near_words import WORD, respellings
from skmt.search.query import CONCEPT_FIELDS, WORD_FIELDS, Clause, Group, Node, joined, parse, replaced, wanted_clauses
from skmt.search.ranking.ordering import plan
from skmt.search.results import Mode
from skmt.search.view import View

_MOST_WORDS = 8
_TRIED = 3
_FEW = 3


def correction(view: View, query: Group, mode: Mode, total: int) -> str | None:
    """`total` is what the query finds as it is."""
    if total > _FEW:
        return None
    clauses = [each for each in wanted_clauses(query) if _is_text(view, each)]
    words = list(dict.fromkeys(word for each in clauses for word in WORD.findall(each.value)))
    found = ((word, respellings(view, word)) for word in words[: 4 * _MOST_WORDS])
    if not (candidates := dict(islice((pair for pair in found if pair[1]), _MOST_WORDS))):
        return None
    for attempt in range(min(_TRIED, max(map(len, candidates.values())))):
        spellings = {word: found[min(attempt, len(found) - 1)] for word, found in candidates.items()}
        changes = {each: _respelled(each, spellings) for each in clauses}
        respelled = Group(tuple(replaced(part, changes) for part in query.parts))
        if view.reader.count(plan(view, respelled, mode).condition) > total:
            return joined(respelled.parts)
    return None


def _is_text(view: View, clause: Clause) -> bool:
    """A typo may happen to be the name of something that no document mentions."""
    if clause.field in CONCEPT_FIELDS and view.ontology.find(clause.value) is None:
        return all(view.ontology.named[each] and not is_mentioned(view, each) for each in resolve(view, clause.value))
    return clause.field in ("", *WORD_FIELDS)


def _respelled(clause: Clause, spellings: dict[str, str]) -> Node:
    field = clause.source[: len(clause.field)]
    source = field + WORD.sub(lambda word: spellings.get(word[0], word[0]), clause.source[len(field) :])
    return parse(source).parts[0]
