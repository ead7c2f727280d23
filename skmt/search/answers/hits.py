"""A page of hits: copies collapsed, and each document with its snippet, passages, tags and reasons."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from skmt.catalog.attachments.blocking import Blocked
from skmt.catalog.documents import Document
from skmt.catalog.places.addresses import file_path
from skmt.encoder.passages import page_at
from skmt.search import conditions as c
from skmt.search.answers.copies import originals
from skmt.search.answers.entities import with_entity_tags
from skmt.search.answers.long_marking import Marking, marking
from skmt.search.engines.engine import Found
from skmt.search.index.values import shown_date
from skmt.search.planning.planner import Plan, Wanted, wanted_by
from skmt.search.ranking.ordering import FULL_PAGE, closest, ordered, relevant_to
from skmt.search.results import Duplicate, Hit, HitTag, Passage, Sort
from skmt.search.view import View

if TYPE_CHECKING:
    from skmt.search.ranking.relevance import Relevant

_DUPLICATES_LISTED = 10
_BODIES_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Collapsed:
    total: int
    distinct: int
    scores: dict[int, float]
    """Of the page's documents, in order."""
    copies: dict[int, list[int]]
    """Those of each that the ranking has shown so far."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A page of results before its documents are read."""

    page: Collapsed
    wanted: tuple[Wanted, ...]
    condition: c.Condition
    relevant: "Relevant | None" = None
    closest: frozenset[int] = frozenset()


def collapsed(view: View, ranking: Callable[[int], Found], offset: int, limit: int) -> Collapsed:
    """Take ever more of a ranking until it holds enough documents that are not copies of each other."""
    depth = offset + limit + 20
    while True:
        found = ranking(depth)
        groups, scores = defaultdict(list), dict(zip(found.ids, found.scores, strict=True))
        for id, original in originals(view, found.ids).items():
            groups[original].append(id)
        if len(groups) > offset + limit or len(found.ids) >= found.total:
            page = list(groups)[offset : offset + limit]
            distinct = found.total - len(found.ids) + len(groups)
            return Collapsed(
                found.total, distinct, {id: scores[id] for id in page}, {id: groups[id][1:] for id in page}
            )
        depth *= 4


def listing(view: View, planned: Plan, sort: Sort, offset: int, limit: int) -> Listing:
    page = collapsed(view, partial(ordered, view, planned, sort), offset, limit)
    near = closest(view, planned, page.total) if sort == "relevance" and limit and offset < FULL_PAGE else None
    if near is None or not near.scores:
        relevant = relevant_to(view, *planned.sentences[0]) if planned.sentences else None
        return Listing(page, planned.wanted, planned.condition, relevant)
    matching = sorted(ordered(view, planned, sort, FULL_PAGE).ids, key=lambda id: -near.scores.get(id, 0))
    others = [id for id in near.scores if id not in matching]
    # A match always stands above what is only close, and so does its score.
    scores = [1 + near.scores.get(id, 0) for id in matching] + [near.scores[id] for id in others]
    both = Found(len(scores), matching + others, scores)
    filled = collapsed(view, lambda _: both, offset, min(limit, FULL_PAGE - offset))
    wanted = tuple(dict.fromkeys([*planned.wanted, *wanted_by(near.sentence)]))
    filled = replace(filled, total=page.total, distinct=page.distinct)
    return Listing(filled, wanted, planned.condition, near.relevant, frozenset(others))


def marked_documents(view: View, ids: Sequence[int], wanted: Sequence[Wanted]) -> Iterator[list[Marking]]:
    """In batches, without those that are gone."""
    for start in range(0, len(ids), _BODIES_AT_ONCE):
        with view.catalog.snapshot():
            documents = view.catalog.documents(ids[start : start + _BODIES_AT_ONCE])
            bodies = view.catalog.contents([document.id for document in documents])
        yield [marking(view, document, bodies[document.id], wanted) for document in documents]


def hits_of(view: View, listed: Listing) -> list[Hit]:
    """A copy that cannot be opened gives its place to one that can."""
    hits, heirs = _hits(view, listed)
    if not heirs:
        return hits
    page = listed.page
    scores = {heirs.get(id, id): score for id, score in page.scores.items()}
    copies = {heirs.get(id, id): list({id, *own} - {heirs.get(id, id)}) for id, own in page.copies.items()}
    closest = frozenset(heirs.get(id, id) for id in listed.closest)
    return _hits(view, replace(listed, page=replace(page, scores=scores, copies=copies), closest=closest))[0]


def _live_copy(view: View, copies: list[Duplicate]) -> int:
    """The first that can be opened. The disk is asked too, since no scan may have run since a rename."""
    offline = view.catalog.offline([each.id for each in copies])
    paths = ((each.id, file_path(each.uri)) for each in copies if each.id not in offline)
    return next((id for id, path in paths if path is None or os.path.exists(path)), copies[0].id)


def _hits(view: View, listed: Listing) -> tuple[list[Hit], dict[int, int]]:
    """Also, for each hit that cannot be opened, a copy that can."""
    hits, heirs = [], {}
    for batch in marked_documents(view, list(listed.page.scores), listed.wanted):
        duplicates = _duplicates(view, listed, [marked.document for marked in batch])
        for marked, copies in zip(batch, duplicates, strict=True):
            own = Duplicate(marked.document.id, marked.document.uri)
            if copies and (live := _live_copy(view, [own, *copies])) != own.id:
                heirs[own.id] = live
        answers = _answers(view, listed.relevant, batch) if listed.relevant else [()] * len(batch)
        hits += [_hit(view, listed, *each) for each in zip(batch, answers, duplicates, strict=True)]
    return hits, heirs


def _answers(view: View, relevant: "Relevant", batch: list[Marking]) -> list[tuple[Passage, ...]]:
    # Searching by words starts faster without the models' libraries.
    from skmt.search.answers.answering import of_hits, shown

    chosen = of_hits(view, relevant, [marked.document.id for marked in batch])
    lead = next(iter(chosen.get(next(iter(relevant.scores), 0), ())), None)
    return [shown(marked, relevant.question, chosen.get(marked.document.id, ()), lead) for marked in batch]


def _duplicates(view: View, listed: Listing, documents: Sequence[Document]) -> list[list[Duplicate]]:
    """Exact copies may stand anywhere in the ranking, so the catalog is asked for them."""
    seen = {id: each.id for each in documents for id in (each.id, *listed.page.copies[each.id])}
    known = view.catalog.fingerprints(list(seen))
    owners = {each.key: seen[id] for id, each in known.items()}
    rows = view.catalog.copies(each.content_hash for each in known.values())
    if unseen := tuple(row.id for row in rows if row.id not in seen):
        matching = view.reader.search(c.all_of(listed.condition, c.Among(unseen)), len(unseen), "newest").ids
        seen |= {id: owners.get(each.key, id) for id, each in view.catalog.fingerprints(matching).items()}
    found = defaultdict(list)
    # Only a few are listed. Other formats come first, since exact copies can be had from the document itself.
    exact = {each.content_hash for each in documents}
    for row in sorted(rows, key=lambda row: row.content_hash in exact):
        if (owner := seen.get(row.id, row.id)) != row.id:
            found[owner].append(Duplicate(row.id, row.uri))
    return [found[document.id] for document in documents]


def _hit(
    view: View, listed: Listing, marked: Marking, answers: tuple[Passage, ...], duplicates: list[Duplicate]
) -> Hit:
    document, score = marked.document, listed.page.scores[marked.document.id]
    snippet, marks, position = marked.snippet(answers[0] if answers else None)
    return Hit(
        id=document.id,
        uri=document.uri,
        title=document.title,
        score=round(score, 4),
        snippet=snippet,
        marks=tuple(marks),
        title_marks=tuple(marked.title_ranges()),
        page=page_at(marked.pages, position),
        tags=with_entity_tags(view, shown_tags(view.blocked, document), marked.roster),
        terms=document.terms,
        reasons=marked.reasons(),
        author=document.author,
        date=shown_date(document),
        modified=document.modified,
        type=document.type,
        size=document.size,
        language=document.language,
        sources=document.sources,
        labels=dict(document.labels),
        failure=document.failure,
        duplicates=tuple(duplicates[:_DUPLICATES_LISTED]),
        duplicate_count=len(duplicates),
        passages=answers or marked.passages_at(position, score),
        closest=document.id in listed.closest,
    )


def shown_tags(hidden: Blocked, document: Document) -> tuple[HitTag, ...]:
    return tuple(
        HitTag(concept.id, concept.label, concept.parent, round(tag.weight, 4), tag.by_user, hidden.vocabulary(tag.id))
        for tag in document.tags
        if (concept := hidden.visible(tag.id))
    )
