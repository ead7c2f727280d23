"""A text's concept cloud (Waltinger 3.3): the articles that it is most like, and their categories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontology.arrays.types import Vectors
from ontology.layers.entry import title_of
from ontology.social.loading import fitting_space
from ontology.social.space import Space, Vector
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH

_CANDIDATES, _VOTERS = 200, 30
_STEPS = 3
_LEAST_SHARE = 0.25
_DISCOUNT = 0.9


@dataclass(frozen=True, slots=True)
class CloudArticle:
    label: str
    score: float
    """From 0 to 1, relative to the first of its list."""
    concept: str | None
    """The id of its concept, if the ontology has one."""


@dataclass(frozen=True, slots=True)
class CloudCategory:
    label: str
    score: float


@dataclass(frozen=True, slots=True)
class ConceptCloud:
    articles: tuple[CloudArticle, ...] = ()
    categories: tuple[CloudCategory, ...] = ()
    broader: tuple[CloudCategory, ...] = ()
    """What a walk up the hierarchy from the categories meets."""


def concept_cloud(
    text: str, language: str, vector: Vectors, ontology: Ontology, spaces: Sequence[Space], limit: int
) -> ConceptCloud:
    """`vector` is the text's direction among the word vectors. A text that fits no wiki has an empty cloud."""
    space = fitting_space(spaces, text, language)
    if space is None or not (articles := space.articles(text).best(_CANDIDATES)):
        return ConceptCloud()
    concepts = ontology.find_all([space.article_ids[article] for article in articles.numbers])
    weights = articles.weights
    if space.language == ENGLISH:
        # One rare word is enough to bring up an article. The vectors tell whether its whole subject fits.
        likeness = np.maximum(ontology.vectors(np.maximum(concepts, 0)) @ vector.astype(np.float32), 0.05)
        usual = np.median(likeness[concepts >= 0]) if (concepts >= 0).any() else 1
        weights = weights * np.where(concepts >= 0, likeness, usual)
    weights = weights * ((concepts < 0) | ~ontology.offensive[concepts])
    voters = Vector(articles.numbers, weights).best(_VOTERS)
    categories = _shared_categories(space, voters)

    shown: dict[str, CloudArticle] = {}
    for place, score in _shares(Vector(np.arange(len(weights)), weights), 2 * limit):
        title = title_of(space.article_ids[articles.numbers[place]])
        concept = ontology.id(concepts[place]) if concepts[place] >= 0 else None
        # The samples come from several years, in which some articles were renamed.
        if concept is None or all(concept != each.concept for each in shown.values()):
            shown.setdefault(title.casefold(), CloudArticle(title, score, concept))

    def listed(found: Vector) -> tuple[CloudCategory, ...]:
        return tuple(CloudCategory(space.category_titles[number], score) for number, score in _shares(found, limit))

    return ConceptCloud(
        tuple(shown.values())[:limit],
        listed(categories),
        listed(space.generalised(categories, _STEPS)),
    )


def _shared_categories(space: Space, articles: Vector) -> Vector:
    """A category of just one article, such as "Italian inventions" for Bank, seldom fits the text."""
    owners, numbers, weights = space.article_categories.entries(articles.numbers)
    votes = weights * articles.weights[owners] ** 2
    total = Vector.summed(numbers, votes)
    strongest = np.zeros(len(total))
    np.maximum.at(strongest, np.searchsorted(total.numbers, numbers), votes)
    return Vector(total.numbers, total.weights - _DISCOUNT * strongest)


def _shares(vector: Vector, limit: int) -> list[tuple[int, float]]:
    best = vector.best(limit)
    shares = best.weights / best.weights.max(initial=1e-30)
    pairs = zip(best.numbers.tolist(), shares.tolist(), strict=True)
    return [(number, round(share, 3)) for number, share in pairs if share >= _LEAST_SHARE]
