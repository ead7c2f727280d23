"""A sentence made ready for comparing: its language, its words' rarities, its vectors, and the reranker's verdicts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ontology.arrays.types import Floats
from ontology.text.language import ENGLISH, UNDETERMINED, detect_language
from ontology.text.vectors import unit_rows
from skmt.encoder.encoding import transformer_if_present
from skmt.encoder.models import ENCODER, MULTILINGUAL_ENCODER, RERANKER
from skmt.search.planning.near_words import is_known
from skmt.search.planning.sentences import Sentence
from skmt.search.ranking.candidates import Clues
from skmt.search.ranking.word_overlap import vectors_of
from skmt.search.view import View

_LONGEST_RERANKED = 500
"""In characters. The reranker has learned from questions, not from pasted paragraphs."""
_GAIN_ON_ENGLISH = 1.2
"""The multilingual encoder's vectors lie further from the English one's than from each other."""
_UNRELATED_COSINE, _ANSWERING_COSINE = 0.2, 0.6


class Question:
    def __init__(self, view: View, sentence: Sentence) -> None:
        self.sentence = sentence
        self.forms = [form for word in sentence.words for form in word]
        self.rarities = np.array([view.index.word_rarity(form) for form in self.forms], np.float32)
        self.language = _language(view, sentence.text, self.forms)
        is_closely_read, self.is_foreign = bool(view.vectors()), self.language != ENGLISH
        multilingual = transformer_if_present(MULTILINGUAL_ENCODER) if is_closely_read and self.is_foreign else None
        self.lacks_encoder = is_closely_read and self.is_foreign and not multilingual
        self._encoder = multilingual or (transformer_if_present(ENCODER) if is_closely_read else None)
        self._gain = _GAIN_ON_ENGLISH if multilingual and view.index.labels("lang")[:1] == [ENGLISH] else 1
        self._logits: dict[str, float] = {}

    @cached_property
    def clues(self) -> Clues:
        word_vector = unit_rows(np.matmul(self.rarities, vectors_of(self.forms), dtype=np.float32))
        vector = self._encoder.query_vector(self.sentence.text) if self._encoder else None
        return Clues(self.sentence.condition, word_vector, None if vector is None else self._gain * vector)

    def crosses(self, language: str) -> bool:
        """Whether a text in that language is compared by vectors, for want of words in common."""
        return bool(self._encoder) and self.language != (ENGLISH if language == UNDETERMINED else language)

    def logits(self, passages: Sequence[str]) -> list[float]:
        """How well each answers it. Empty if the reranker, which knows only English, is not to be used."""
        is_wanted = self._encoder and not self.is_foreign and len(self.sentence.text) <= _LONGEST_RERANKED
        if not (reranker := transformer_if_present(RERANKER) if is_wanted else None):
            return []
        new = [passage for passage in dict.fromkeys(passages) if passage not in self._logits]
        self._logits.update(zip(new, reranker.scores(self.sentence.text, new).tolist(), strict=True))
        return [self._logits[passage] for passage in passages]

    def cosines(self, texts: Sequence[str]) -> list[float]:
        """With texts in any language. Empty without the multilingual encoder."""
        encoder = transformer_if_present(MULTILINGUAL_ENCODER)
        return (encoder.vectors(texts) @ encoder.query_vector(self.sentence.text)).tolist() if encoder else []


def as_if_translated(cosines: Floats) -> Floats:
    """From 0 to 1: about how well texts that are so near would have the question's words, were they in its language."""
    return ((cosines - _UNRELATED_COSINE) / (_ANSWERING_COSINE - _UNRELATED_COSINE)).clip(0, 1)


def _language(view: View, text: str, forms: list[str]) -> str:
    """A short one has too few common words to tell by. Then its other words show whether it is English."""
    if (detected := detect_language(text)) == ENGLISH:
        return ENGLISH
    codes = view.index.labels("lang") if view.catalog.has_other_languages() else []
    others = [code for code in codes if code not in (ENGLISH, UNDETERMINED)]
    if detected not in others and 2 * sum(is_known(view, form) for form in forms) > len(forms):
        return ENGLISH
    return next(iter(others), ENGLISH) if detected == UNDETERMINED else detected
