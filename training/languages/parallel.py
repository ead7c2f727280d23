"""Examples of foreign nouns' senses, from XQuAD's translations and the English tagger's reading of their originals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ontology.text.tokens import token_pattern
from skmt.tagger.annotation import Span, Text
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, json_lines
from training.languages.nouns import Nouns

TRANSLATED = ("de", "es")
_REACH = 90
"""How many characters a word may move in translation."""


@dataclass(frozen=True, slots=True)
class Use:
    article: int
    span: Span
    concepts: dict[int, float]
    """Those of the original near this place, each with the tagger's probability."""


def articles(code: str) -> list[str]:
    return [each["text"] for each in json_lines(EVALUATION / f"questions-xquad/{code}.jsonl.xz")]


def uses_of(nouns: Nouns, tagger: Tagger) -> Iterator[Use]:
    for number, (original, translation) in enumerate(zip(articles("en"), articles(nouns.code), strict=True)):
        batch, found, scores = tagger.score([Text(original)])
        offsets = (found.matches.start_offsets - batch.words.bodies[0])[found.owners]
        theirs = ours = 0
        for english, paragraph in zip(original.split("\n\n"), translation.split("\n\n"), strict=True):
            for start, end, lemma in _nouns_in(paragraph, nouns):
                near = abs(offsets - theirs - start * len(english) / len(paragraph)) < _REACH
                concepts: dict[int, float] = defaultdict(float)
                for concept, share in zip(found.concepts[near].tolist(), scores.probabilities[near], strict=True):
                    concepts[concept] = max(concepts[concept], float(share))
                yield Use(number, Span(ours + start, ours + end, lemma), dict(concepts))
            theirs, ours = theirs + len(english) + 2, ours + len(paragraph) + 2


def _nouns_in(text: str, nouns: Nouns) -> Iterator[tuple[int, int, str]]:
    before = "."
    for token in token_pattern().finditer(text):
        word, lemma = token[0], nouns.dictionary.get(token[0], token[0])
        if nouns.recipe.capitalises_nouns:
            is_noun = word.istitle() and before != "."
        else:
            is_noun = before in nouns.recipe.determiners or (before in nouns.stop_words and lemma not in nouns.others)
        if is_noun and word.isalpha() and word.lower() not in nouns.stop_words | nouns.recipe.modifiers:
            yield *token.span(), word if word in nouns.attested and not word.endswith("s") else lemma
        before = word.lower()
