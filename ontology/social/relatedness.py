"""How related two words or texts are, from 0 to 1: by the thesis's WSR, or by a blend of all that is known of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, get_args

import msgspec
import numpy as np

from ontology.arrays.types import Vectors
from ontology.errors import SkmtError
from ontology.languages.bundle import bundled_languages, load_bundle
from ontology.social.loading import open_spaces
from ontology.social.senses import Senses, meanings_of
from ontology.social.space import Space, Vector
from ontology.social.terms import term_keys
from ontology.social.translation import in_english
from ontology.social.wsr import wiki_relatedness
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from ontology.text.normal_forms import normalize
from ontology.text.tokens import fold
from ontology.text.vectors import unit_rows, word_vectors

Method = Literal["combined", "wsr"]

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "relatedness.json"
_OTHER_LANGUAGE = {"words": 0.2, "articles": 0.3, "definitions": 0.5}
"""WordNet is English, and the word vectors know little else."""
_OWN_WIKI = 0.2
"""The say of a language's own Wikipedia, beside that of the words' translations."""
_FLOOR, _STRETCH = 0.04, 2.0
"""The blend of unrelated words, and the power that spreads the rest as people's ratings are spread."""
_LONGEST_TEXT = 100_000
_REMEMBERED = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """What one word, text or concept is compared by."""

    length: int
    """Its content words."""
    words: Vectors
    articles: Vector
    senses: Senses
    meaning: Vectors
    """The direction of its senses and their neighbours, with that of its words."""
    definitions: Vector
    """The articles of its words and of its senses' definitions or, outside English, those like its own."""


class Relatedness:
    def __init__(self, ontology: Ontology, spaces: Sequence[Space]) -> None:
        self.ontology, self.spaces = ontology, spaces
        self._profile = lru_cache(_REMEMBERED)(self._of_text)
        self._translated = lru_cache(_REMEMBERED)(self._of_translation)
        self.of_concept = lru_cache(_REMEMBERED)(self._of_concept)

    def score(self, first: str, second: str, method: Method = "combined", language: str | None = None) -> float:
        """Without a language, the vectors or the bundle that know the words best are used."""
        if method not in get_args(Method):
            raise SkmtError(f"There is no relatedness method {method}. Choose {' or '.join(get_args(Method))}.")
        first, second = _tidied(first), _tidied(second)
        if not (first and second) or fold(first) == fold(second):
            return float(bool(first and second))
        if method == "wsr":
            return wiki_relatedness(self._space(first, second, language), first, second)
        has_wiki = language not in bundled_languages() or any(each.language == language for each in self.spaces)
        space = self._space(first, second, language if has_wiki else ENGLISH)
        weights = english_weights() if space.language == ENGLISH else _OTHER_LANGUAGE
        own = blended(self.likenesses(self._profile(first, space), self._profile(second, space)), weights)
        is_covered = min(space.coverage(first), space.coverage(second)) > 0
        for code in self._bundles_for(language or space.language, is_sure=bool(language) or is_covered):
            if (one := self._translated(first, code)) and (other := self._translated(second, code)):
                share = _OWN_WIKI * (is_covered and space.language == code)
                return share * own + (1 - share) * blended(self.likenesses(one, other))
        return own

    def _bundles_for(self, language: str, *, is_sure: bool) -> list[str]:
        """Words that English lacks may be of any language."""
        return sorted(bundled_languages() & {language} if is_sure or language != ENGLISH else bundled_languages())

    def _of_translation(self, text: str, code: str) -> Profile | None:
        english = in_english(text, load_bundle(code), self.ontology)
        return english and self._of_senses(*english, self.spaces[0])

    def likenesses(self, first: Profile, second: Profile) -> dict[str, float]:
        """Each is at most 1. The hierarchy has a say only if both have senses."""
        # Two words share few articles however related they are, and two long texts share some however unrelated.
        power = 0.25 + 0.25 * min(1, math.log(max(1, first.length * second.length), 400))
        found = {"words": float(first.words @ second.words), "senses": float(first.meaning @ second.meaning)}
        found["articles"] = first.articles.cosine(second.articles) ** power
        found["definitions"] = first.definitions.cosine(second.definitions) ** power
        if first.senses and second.senses:
            found["hierarchy"] = first.senses.similarity(second.senses, self.ontology) ** 2
        return {name: float(value) for name, value in found.items()}

    def _space(self, first: str, second: str, language: str | None) -> Space:
        spaces = [space for space in self.spaces if language in (None, space.language)]
        if not spaces:
            raise SkmtError(f"There are no vectors for the language {language}. Add its Wikipedia to the ontology.")
        if len(spaces) == 1:
            return spaces[0]
        return max(spaces, key=lambda space: (space.coverage(first) + space.coverage(second), space.article_count))

    def of_text(self, text: str) -> Profile:
        return self._profile(text, self.spaces[0])

    def _of_text(self, text: str, space: Space) -> Profile:
        return self._of_senses(text, meanings_of(text if space.language == ENGLISH else "", self.ontology), space)

    def _of_senses(self, text: str, senses: Senses, space: Space) -> Profile:
        [words] = word_vectors().texts([text])
        articles = space.articles(text)
        defined = [space.articles(self._definition(concept)) for concept in senses.concepts]
        around = Vector.mixed(defined, senses.weights) if space.language == ENGLISH else space.neighbours(articles)
        definitions = Vector.mixed([articles, around], [1, 1])
        meaning = unit_rows(senses.direction(self.ontology) + words / 2)
        return Profile(len(space.keys(text)), words, articles, senses, meaning, definitions)

    def _of_concept(self, concept: int) -> Profile:
        """Its name counts as far as it means this concept: "capital" alone would bring finance to Paris."""
        space, label, senses = self.spaces[0], self.ontology.label(concept), Senses.only(concept)
        share = meanings_of(label, self.ontology).share(concept) ** 3
        texts = [label, self._in_other_words(concept)] if share < 1 else [label]
        shares = np.array([share, 1 - share][: len(texts)], np.float32)
        words = unit_rows(shares @ word_vectors().texts(texts))
        articles = Vector.mixed([space.articles(text) for text in texts], shares)
        definitions = Vector.mixed([articles, space.articles(self._definition(concept))], [1, share])
        meaning = unit_rows((0.3 + 0.7 * share) * senses.direction(self.ontology) + (1 - share / 2) * words)
        return Profile(len(space.keys(label)), words, articles, senses, meaning, definitions)

    def _in_other_words(self, concept: int) -> str:
        """Its definition and its neighbours' names, less all that repeats its own name."""
        known = self.ontology
        neighbours = [*known.parents[concept], *known.children[concept][:10], *known.related[concept][:10]]
        pieces = [*known.synonyms(concept)[:5], *known.gloss(concept).split(), *map(known.label, neighbours)]
        own = set(term_keys(known.label(concept), ENGLISH).tolist())
        return " ".join(piece for piece in pieces if own.isdisjoint(term_keys(piece, ENGLISH).tolist()))

    def _definition(self, concept: int) -> str:
        return " ".join([*self.ontology.synonyms(concept)[:5], self.ontology.gloss(concept)])


def _tidied(text: str) -> str:
    """Without the differences that a reader does not see, and without quotation marks around the whole."""
    return " ".join(normalize("NFC", text[:_LONGEST_TEXT]).replace("\0", " ").split()).strip('" ')


@cache
def english_weights() -> dict[str, float]:
    """Each likeness's say in English, as `training.analyses.relatedness` fits them."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def blended(likenesses: dict[str, float], weights: dict[str, float] | None = None) -> float:
    weights = weights or english_weights()
    used = [name for name in weights if name in likenesses]
    blend = np.average([likenesses[name] for name in used], weights=[weights[name] for name in used])
    # The scale stays strictly rising below the floor, so that weak pairs keep their order.
    excess = np.logaddexp(0, (blend - _FLOOR) / _FLOOR) * _FLOOR / (1 - _FLOOR)
    return float(1 - (1 - min(excess, 1)) ** _STRETCH)


_relatedness = lru_cache(maxsize=2)(Relatedness)


def open_relatedness(home: Path | None = None) -> Relatedness:
    """Cheap to call again, until the collection's layers change."""
    return _relatedness(open_ontology(home), open_spaces(home))
