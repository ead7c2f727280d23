"""The passages of a hit that answer a sentence, each with the sentence that answers best."""

from collections.abc import Sequence

from skmt.search.answers.long_marking import Marking
from skmt.search.ranking.passages import Choice, answering_sentence, choices, sheets_of
from skmt.search.ranking.question import Question
from skmt.search.ranking.relevance import PASSAGES_OF_A_HIT, Relevant
from skmt.search.results import Passage
from skmt.search.view import View

_MARGIN = 0.6
"""A hit shows no passage that is so much worse than its best."""


def of_hits(view: View, relevant: Relevant, ids: Sequence[int]) -> dict[int, list[Choice]]:
    unread = sheets_of(view, [id for id in ids if id not in relevant.passages], relevant.question)
    found = relevant.passages | choices(relevant.question, unread, PASSAGES_OF_A_HIT)
    return {id: [each for each in own if each.score >= own[0].score - _MARGIN] for id, own in found.items()}


def shown(marked: Marking, question: Question, chosen: Sequence[Choice], lead: Choice | None) -> tuple[Passage, ...]:
    """Without those of a text that has changed since they were chosen.

    The `lead` is the passage that is read first. Only its sentences are worth the reranker's time.
    """
    title, language = marked.document.title, marked.document.language
    return tuple(
        marked.passage(
            each.span, answering_sentence(question, each.text, title, language, rerank=each == lead), each.score
        )
        for each in chosen
        if marked.text[slice(*each.span)] == each.text
    )
