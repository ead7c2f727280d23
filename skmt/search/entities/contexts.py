"""Entities' mentions with the words around them: all those of one, or the passages that name two."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from ontology.arrays.types import Integers
from ontology.errors import SkmtError
from skmt.catalog.long_texts import Contents, LongText
from skmt.encoder.passages import page_at
from skmt.entities.directory import Identity
from skmt.entities.quoting import own_spans
from skmt.entities.terms import RECIPIENT, SENDER
from skmt.search import conditions as c
from skmt.search.entities.listing import known_entity, naming, selected
from skmt.search.entities.records import Context, DocumentMentions, Mentions, Relation
from skmt.search.index.concordance import NAMED
from skmt.search.index.values import shown_date
from skmt.search.planning.entities import entity_condition, marked_condition
from skmt.search.query import clause, refine
from skmt.search.results import Mode, Range
from skmt.search.view import View

MOST_DOCUMENTS = 100
_MARGIN, _OPENING_WORDS = 110, 60
_LONGEST_GAP = 700
"""Characters between two names that still stand in one passage."""
_MOST_GATHERED = 5000
"""Of the mentions in one document. Each further one counts as a context of its own."""
_SPACES = re.compile(r"\s+")


def spans_of(body: Contents, referents: Sequence[str] | frozenset[str]) -> Integers:
    """Shape (mentions, 2), in order."""
    if isinstance(body, LongText):
        kept = body.without_removed(referents)
        rows = body.meanings.rows([*kept, *(NAMED + each for each in kept)]).astype(np.int64)
        keys = np.sort(rows[:, 2] << 32 | rows[:, 3])
        return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], 1 << 32))
    spans = {span for each in body.roster.namings if (each.concept or each.key) in referents for span in each.spans}
    if places := [place for place, id in enumerate(body.annotation.concepts) if id in referents]:
        spans.update((start, end) for start, end, place, _ in body.annotation.mentions.tolist() if place in places)
    return np.array(sorted(spans), np.int64).reshape(-1, 2)


def as_ranges(spans: Integers) -> list[Range]:
    return [(start, end) for start, end in spans[:_MOST_GATHERED].tolist()]


def context_of(whole: str | LongText, pages: Sequence[int], spans: Sequence[Range]) -> Context:
    """One line, from some words before the first span to some after the last."""
    shift = max(spans[0][0] - 2 * _MARGIN, 0)
    spans = [(start - shift, end - shift) for start, end in spans]
    first, last = spans[0][0], max(end for _, end in spans)
    text = whole[shift : shift + last + 2 * _MARGIN]
    start, end = max(first - _MARGIN, 0), min(last + _MARGIN, len(text))
    if start and (space := _SPACES.search(text, start, first)):
        start = space.end()
    if end < len(text):
        end = max(text.rfind(" ", last, end), text.rfind("\n", last, end), 0) or end
    line, marks, position = "… " * (start > 0), [], start
    for opening, closing in spans:
        if opening >= position:
            line = (line + _SPACES.sub(" ", text[position:opening])).lstrip()
            marks.append((len(line), len(line := line + _SPACES.sub(" ", text[opening:closing]))))
            position = closing
    line += _SPACES.sub(" ", text[position:end]).rstrip() + " …" * bool(text[end : end + 100].strip())
    return Context(page_at(pages, first + shift), first + shift, line, tuple(marks))


def _gathered(spans: list[Range]) -> Iterator[list[Range]]:
    """Mentions that would share their context come together."""
    group: list[Range] = []
    for span in spans:
        if group and (span[0] - group[-1][1] > _MARGIN or span[0] - group[0][0] > _LONGEST_GAP):
            yield group
            group = []
        group.append(span)
    yield from [group] * bool(group)


def _near(spans: Integers, others: Integers) -> Integers:
    """The first, and those that have one of the others near."""
    starts, near = spans[:, 0], others[:, 0].copy()
    is_kept = near.searchsorted(starts + _LONGEST_GAP, "right") > near.searchsorted(starts - _LONGEST_GAP)
    is_kept[:1] = True
    return spans[is_kept]


def _paired(ones: list[Range], others: list[Range]) -> list[list[Range]]:
    """The passages that name both. If there are none, the first mention of each."""
    groups: list[list[Range]] = []
    for span in ones:
        place = bisect_left(others, span)
        near = min(others[max(place - 1, 0) : place + 1], key=lambda each: abs(each[0] - span[0]), default=None)
        if near and abs(near[0] - span[0]) <= _LONGEST_GAP and not (groups and min(span, near) <= groups[-1][-1]):
            groups.append(sorted([span, near]))
    return groups or [[span] for span in sorted(ones[:1] + others[:1])]


def _opening(text: str, subject: str) -> Context:
    """Of what the sender wrote."""
    spans = own_spans(text, subject)
    words = " ".join(text[start : min(end, start + _LONGEST_GAP)] for start, end in spans[:_OPENING_WORDS]).split()
    line = " ".join(words[:_OPENING_WORDS]) + " …" * (len(words) > _OPENING_WORDS)
    return Context(None, spans[0][0] if spans else 0, line, ())


def _scope(view: View, one: Identity, other: Identity | None, relation: Relation) -> tuple[c.Condition, str]:
    if other is None:
        return entity_condition(view, one), clause("tag", one.id)
    if relation == "mail":
        sent = c.all_of(marked_condition(SENDER, one), marked_condition(RECIPIENT, other))
        return sent, f"{clause('from', one.id)} {clause('to', other.id)}"
    both = c.all_of(*(entity_condition(view, each, aside=False) for each in (one, other)))
    return both, f"{naming(view, one)} {naming(view, other)}"


def mentions(
    view: View,
    id: str,
    other: str | None = None,
    *,
    relation: Relation = "mentions",
    query: str = "",
    mode: Mode = "auto",
    limit: int = 10,
    offset: int = 0,
    contexts: int = 5,
) -> Mentions:
    """The newest documents first, each with at most so many `contexts`. Of a mail between two, that is its opening."""
    if not 0 <= limit <= MOST_DOCUMENTS or offset < 0:
        raise SkmtError(f"The limit must be from 0 to {MOST_DOCUMENTS}, and the offset cannot be negative.")
    one, second = known_entity(view, id), known_entity(view, other) if other else None
    condition, written = _scope(view, one, second, relation)
    found = view.reader.search(c.all_of(selected(view, query, mode), condition), offset + limit + 1, "newest")
    with view.catalog.snapshot():
        ids = found.ids[offset : offset + limit]
        documents, bodies = view.catalog.documents(ids), view.catalog.contents(ids)
    listed = []
    for document in documents:
        body = bodies[document.id]
        text, spans = body.text(), spans_of(body, one.referents)
        if second and relation == "mail":
            own, more = [_opening(text[:], document.title)], 0
        else:
            if second:
                others = spans_of(body, second.referents)
                spans, others = _near(spans, others), _near(others, spans)
                groups = _paired(as_ranges(spans), as_ranges(others))
            else:
                groups = list(_gathered(as_ranges(spans)))
            own = [context_of(text, body.pages, each) for each in groups[:contexts]]
            more = len(groups[contexts:]) + len(spans[_MOST_GATHERED:])
        facts = document.id, document.uri, document.title, shown_date(document), document.author
        listed.append(DocumentMentions(*facts, tuple(own), more))
    return Mentions(found.total, " ".join(filter(None, [refine("", query), written])), tuple(listed))
