"""Rebuilds the link pool's counts and the selector's weights: `python -m training.class_selector`.

The WordNet instances that have an article are split in two by a hash of their ids. The weights are fitted on one
half; `benchmarks.classes` reports on the other.
"""

import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from ontology.readers.article import ENGLISH_WIKI, Article, page_id
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.unifier.classes import Classes
from ontology.unifier.link_pool import DBPEDIA_COUNTS, LinkPool
from ontology.unifier.selection import WEIGHTS, Candidate
from ontology.unifier.unifier import Unifier
from training.link_pool import dbpedia_counts, instance_articles
from training.merged_articles import merged_articles
from training.wikipedia_samples import english_articles, simple_articles

_FOLDS = 4
_PENALTY = 0.5
_BARE = (
    "entity.1 physical_entity.1 abstraction.6 object.1 whole.2 causal_agent.1 organism.1 person.1 location.1 region.1 "
    "region.3 group.1 social_group.1 artifact.1 thing.12 event.1 act.2"
)


@dataclass(frozen=True, slots=True)
class Instance:
    article: Article
    concept: int
    held_out: bool


def linked_instances(wordnet: Ontology, english: Iterable[Article], simple: Iterable[Article]) -> list[Instance]:
    """The instances in the link pool whose article's text is in a sample, in English or else in Simple English."""
    links = {id: concept for id, concept in instance_articles().items() if wordnet.named[concept]}
    articles = merged_articles(
        (each for each in english if each.id in links),
        (each for each in simple if page_id(ENGLISH_WIKI, each.title) in links),
    )
    instances: dict[int, Instance] = {}
    for article in sorted(articles, key=lambda each: not each.id.startswith(f"{ENGLISH_WIKI}:")):
        concept = links[page_id(ENGLISH_WIKI, article.title)]
        if article.lead:
            instances.setdefault(concept, Instance(article, concept, zlib.crc32(wordnet.id(concept).encode()) % 2 == 1))
    return list(instances.values())


def blind_unifier(wordnet: Ontology, hidden: Collection[Instance]) -> Unifier:
    """A unifier whose link pool holds no link to these instances, from WordNet or from DBpedia."""
    titles = {page_id(ENGLISH_WIKI, each.article.title) for each in hidden}
    pool = LinkPool(Classes(wordnet), {each.concept for each in hidden}, dbpedia_counts(wordnet, titles))
    return Unifier(wordnet, pool)


def is_right(classes: Classes, instance: int, chosen: int | None) -> bool:
    """A parent of the instance, a class below one, or at most two steps above one; never a bare class."""
    if chosen is None or chosen in classes.numbers(_BARE):
        return False
    ontology = classes.ontology
    gold = {int(parent) for parent in ontology.parents[instance]}
    near = gold
    for _ in range(2):
        near = near | {int(parent) for each in near for parent in ontology.parents[each]}
    return chosen in near or not gold.isdisjoint(classes.above(chosen))


def fitted_weights(wordnet: Ontology, instances: Sequence[Instance]) -> dict[str, float]:
    held_out = [each for each in instances if each.held_out]
    training = [each for each in instances if not each.held_out]
    examples: list[tuple[list[Candidate], list[bool]]] = []
    for fold in range(_FOLDS):
        part = training[fold::_FOLDS]
        unifier = blind_unifier(wordnet, [*held_out, *part])
        for instance, mapping in zip(part, unifier.map([each.article for each in part]), strict=True):
            right = [is_right(unifier.classes, instance.concept, each.concept) for each in mapping.ranked]
            if any(right) and not all(right):
                examples.append((mapping.ranked, right))
    names = sorted({name for ranked, _ in examples for each in ranked for name in each.features})
    features = np.array([[each.features.get(name, 0) for name in names] for ranked, _ in examples for each in ranked])
    is_good = np.array([flag for _, right in examples for flag in right])
    owners = np.repeat(np.arange(len(examples)), [len(right) for _, right in examples])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """Minus the log of the softmax's share for the right candidates, and its gradient."""
        odds = np.exp(features @ weights)
        total, good = np.bincount(owners, odds), np.bincount(owners, odds * is_good)
        excess = odds / total[owners] - odds * is_good / good[owners]
        return np.log(total / good).sum() + _PENALTY * weights @ weights, excess @ features + 2 * _PENALTY * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def main() -> None:
    wordnet = open_ontology(starter_pack=False)
    DBPEDIA_COUNTS.write_bytes(msgspec.json.format(msgspec.json.encode(dbpedia_counts(wordnet))) + b"\n")
    weights = fitted_weights(wordnet, linked_instances(wordnet, english_articles(), simple_articles()))
    WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")


if __name__ == "__main__":
    main()
