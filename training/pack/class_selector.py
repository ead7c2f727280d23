"""Rebuilds the link pool's counts and the selector's networks: `python -m training.pack.class_selector`.

The WordNet instances that have an article are split in two by a hash of their ids. Everything is fitted on one half;
`benchmarks.classes` reports on the other.
"""

import warnings
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from ontology.arrays.tables import Tables
from ontology.arrays.types import Stored
from ontology.readers.article import ENGLISH_WIKI, Article, page_id
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.unifier.clues.classes import Classes
from ontology.unifier.clues.extraction import TITLE
from ontology.unifier.clues.terms import ClueTerms
from ontology.unifier.selector.link_pool import DBPEDIA_COUNTS, LinkPool
from ontology.unifier.selector.prediction import CUSTOMARY, MODEL, TOPICAL, part
from ontology.unifier.selector.ranking import INFERRED, RANKER, ClassCandidate
from ontology.unifier.unifier import Unifier
from training.datasets.link_pool import dbpedia_counts, instance_articles
from training.datasets.merged_articles import merged_articles
from training.datasets.wikipedia_samples import english_articles, simple_articles
from training.pack.class_networks import (
    Example,
    common_noun,
    examples_of,
    fit_network,
    plain_class,
    topical_examples,
    vocabulary,
)

Judged = tuple[ClassCandidate, bool]
"""A class that an article might be given, and whether it is right."""

_FOLDS, _WELL_COVERED = 5, 10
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


def blind_unifier(wordnet: Ontology, hidden: Collection[Instance], model: Tables | None = None) -> Unifier:
    """A unifier whose link pool holds no link to these instances, from WordNet or from DBpedia."""
    titles = {page_id(ENGLISH_WIKI, each.article.title) for each in hidden}
    pool = LinkPool(Classes(wordnet), {each.concept for each in hidden}, dbpedia_counts(wordnet, titles))
    return Unifier(wordnet, pool, model)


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


def _definitions(wordnet: Ontology, hidden: Collection[int]) -> dict[int, Article]:
    """WordNet's definition of each other instance, as a very short article."""
    instances = (each for each in np.flatnonzero(wordnet.named).tolist() if each not in hidden)
    return {
        each: Article(wordnet.id(each), wordnet.label(each), lead=f"{wordnet.label(each)} is {wordnet.gloss(each)}")
        for each in instances
    }


def _guessing_models(classes: Classes, topical: Sequence[Example], instances: Sequence[Instance]) -> list[Tables]:
    """For each fold of the fitting half, networks that have not seen it; and lastly those that have seen every fold."""
    wordnet, fitting = classes.ontology, [each for each in instances if not each.held_out]
    definitions = _definitions(wordnet, {each.concept for each in instances if each.held_out})
    # An article counts for two definitions.
    texts = [*[(each.concept, each.article) for each in fitting] * 2, *definitions.items()]
    examples = examples_of([(article, tuple(wordnet.parents[concept].tolist())) for concept, article in texts])
    numbers = vocabulary(topical, examples[: len(fitting)])
    shared = {"cues": np.frombuffer("\n".join(numbers).encode(), np.uint8)}
    shared |= _named(TOPICAL, fit_network(topical, numbers, classes, epochs=6, blind=0.6))
    models: list[Tables] = []
    for fold in range(_FOLDS + 1):
        hidden = {each.concept for each in fitting[fold::_FOLDS] if fold < _FOLDS}
        seen = [example for (concept, _), example in zip(texts, examples, strict=True) if concept not in hidden]
        network = fit_network(seen, numbers, classes, epochs=5, blind=0.2, start=part(shared, TOPICAL))
        models.append(shared | _named(CUSTOMARY, network))
    return models


def _named(name: str, arrays: Tables) -> dict[str, Stored]:
    return {f"{name}.{key}": values for key, values in arrays.items()}


def _of_instances(classes: Classes, instances: Sequence[Instance], models: Sequence[Tables]) -> Iterator[Judged]:
    held_out = [each for each in instances if each.held_out]
    fitting = [each for each in instances if not each.held_out]
    for fold in range(_FOLDS):
        some = fitting[fold::_FOLDS]
        unifier = blind_unifier(classes.ontology, [*held_out, *some], models[fold])
        mappings = unifier.map([replace(each.article, named=True) for each in some])
        for instance, mapping in zip(some, mappings, strict=True):
            yield from ((each, is_right(classes, instance.concept, each.concept)) for each in mapping.ranked)


def _of_nouns(unifier: Unifier, articles: Sequence[Article]) -> Iterator[Judged]:
    """The titles' clues are left out: WordNet has these very words, unlike those that the selector is for."""
    for article, mapping in zip(articles, unifier.map([replace(each, named=False) for each in articles]), strict=True):
        if concept := common_noun(article, unifier.classes):
            ranked = unifier.ranker.rank(
                [each for each in mapping.aligned if each.clue.source != TITLE], mapping.subject
            )
            yield from ((each, is_right(unifier.classes, concept, each.concept)) for each in ranked)


def _of_modern_kinds(unifier: Unifier, articles: Sequence[Article], fitting: Iterable[Instance]) -> Iterator[Judged]:
    """WordNet has next to no films or footballers. An article that states just one such class is taken at its word."""
    classes, terms = unifier.classes, ClueTerms(unifier.classes)
    covered = Counter(parent for each in fitting for parent in classes.ontology.parents[each.concept].tolist())
    for article, mapping in zip(articles, unifier.map(articles), strict=True):
        plain = plain_class(article, terms, classes)
        if plain is None or covered[plain] >= _WELL_COVERED:
            continue
        stated = {each.concept for each in mapping.ranked if each.source != INFERRED}
        narrower = {each for each in stated if plain in classes.above(each)}
        if stated <= narrower | classes.above(plain):
            yield from (
                (each, each.concept in {plain, *narrower, *classes.just_above(plain)}) for each in mapping.ranked
            )


def _fit_ranker(judged: Sequence[Judged]) -> dict[str, Stored]:
    features, right = np.array([each.features for each, _ in judged]), [is_good for _, is_good in judged]
    means, spreads = features.mean(axis=0), features.std(axis=0)
    network = MLPClassifier((96,), alpha=0.03, batch_size=256, learning_rate_init=0.002, max_iter=20, random_state=0)
    # Stopping early is what keeps it from learning the examples by heart.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((features - means) / spreads, right)
    (hidden, output), (hidden_bias, bias) = network.coefs_, network.intercepts_
    hidden = hidden / spreads[:, None]
    arrays = {"hidden": hidden, "hidden bias": hidden_bias - means @ hidden, "output": output[:, 0], "bias": bias}
    return _named(RANKER, {name: values.astype(np.float32) for name, values in arrays.items()})


def fitted_model(wordnet: Ontology, english: Sequence[Article], simple: Sequence[Article]) -> Tables:
    classes, instances, links = Classes(wordnet), linked_instances(wordnet, english, simple), instance_articles()
    articles = merged_articles(english, simple)
    others = [each for each in articles if each.lead and page_id(ENGLISH_WIKI, each.title) not in links]
    # The ranker has to learn how far to trust the networks on articles that they have not seen.
    nouns, modern = [each for each in others if common_noun(each, classes)][::4], others[::35]
    unseen = {each.id for each in [*nouns, *modern]}
    topical = topical_examples([each for each in others if each.id not in unseen], classes)
    models = _guessing_models(classes, topical, instances)
    unifier = blind_unifier(wordnet, [each for each in instances if each.held_out], models[-1])
    judged = [
        *_of_instances(classes, instances, models),
        *_of_nouns(unifier, nouns),
        *_of_modern_kinds(unifier, modern, (each for each in instances if not each.held_out)),
    ]
    return {**models[-1], **_fit_ranker(judged)}


def main() -> None:
    wordnet = open_ontology(starter_pack=False)
    DBPEDIA_COUNTS.write_bytes(msgspec.json.format(msgspec.json.encode(dbpedia_counts(wordnet))) + b"\n")
    model = fitted_model(wordnet, list(english_articles()), list(simple_articles()))
    np.savez_compressed(MODEL, allow_pickle=False, **model)


if __name__ == "__main__":
    main()
