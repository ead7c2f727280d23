"""The collection as evidence: a sense that most documents with the word were refused is doubtful in the rest too.

It is worked out when someone searches, so it costs indexing nothing and does not depend on its order.
"""

from collections.abc import Sequence

import numpy as np

from skmt.catalog.documents import Body
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of
from skmt.search.view import View

_AGREED = 0.5
"""The share of a word's documents from which its sense is trusted. Below it, errors are four times as common."""
_MOST_MENTIONS = 20


def agreement(view: View, ids: Sequence[int], asked: Sequence[int]) -> dict[int, float]:
    """From 0 to 1, by each document's best word for one of the concepts asked for. Only those below 1 are listed."""
    bodies = {id: body for id, body in view.catalog.contents(ids).items() if isinstance(body, Body)}
    uses = {id: own for id, body in bodies.items() if (own := _uses(view, body, asked))}
    forms, concepts = ({use[side] for own in uses.values() for use in own} for side in (0, 1))
    having, meaning = _documents(view, c.FORMS, forms), _documents(view, c.MENTIONED, concepts)
    shares = {id: max(meaning[concept] / (having[form] + 1) for form, concept in own) for id, own in uses.items()}
    return {id: share / _AGREED for id, share in shares.items() if share < _AGREED}


def _uses(view: View, body: Body, asked: Sequence[int]) -> set[tuple[str, str]]:
    """Its words for something below what is asked, each with its concept.

    None are in doubt beside a name or a compound, or beside the very sense, which may well be the rarer one.
    """
    ontology, annotation = view.ontology, body.annotation
    numbers = ontology.find_all(annotation.concepts)
    known = np.flatnonzero(numbers >= 0)
    owners, ancestors = ontology.ancestors.gather(numbers[known])
    below = known[owners[np.isin(ancestors, asked)]]
    if np.isin(numbers, asked).any() or ontology.named[numbers[below]].any():
        return set()
    text, mentions = body.text(), annotation.mentions[np.isin(annotation.mentions["concept"], below)]
    uses = [(forms_of(text[start:end]), concept) for start, end, concept, _ in mentions[:_MOST_MENTIONS].tolist()]
    is_plain = all(len(forms) == 1 for forms, _ in uses)
    return {(forms[0], annotation.concepts[concept]) for forms, concept in uses if is_plain}


def _documents(view: View, field: str, terms: set[str]) -> dict[str, int]:
    """Deleted ones must not count, or the order would depend on the collection's past."""
    if view.index.has_exact_frequencies:
        return view.reader.frequencies(field, terms)
    each = [c.Term(field, term) if field == c.FORMS else c.Concepts(field, (term,)) for term in terms]
    return dict(zip(terms, view.reader.counts(each, c.EVERYTHING), strict=True))
