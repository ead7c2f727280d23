"""Fits the two networks that guess an article's class, and chooses the examples that the topical one learns from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontology.arrays.types import Integers, Mask, Stored, Vectors
from ontology.readers.article import Article
from ontology.text.vectors import DIMENSIONS
from ontology.unifier.clues.classes import Classes
from ontology.unifier.clues.definition import find_definition
from ontology.unifier.clues.extraction import DESCRIPTION, SENTENCE, extract, is_human, split_title
from ontology.unifier.clues.individuals import is_named
from ontology.unifier.clues.terms import ClueTerms
from ontology.unifier.selector.prediction import cues, hidden_layer, output_layer
from ontology.unifier.unifier import article_vectors
from training.optimiser import Adam
from training.softmax import matrix

_UNITS, _BATCH, _CUES, _STEPS_OF_A_WEIGHT = 64, 128, 14_000, 15
_LEAST_EXAMPLES, _MOST_EXAMPLES = 12, 700


@dataclass(frozen=True, slots=True)
class Example:
    cues: list[str]
    vector: Vectors
    classes: tuple[int, ...]


def examples_of(labelled: Sequence[tuple[Article, tuple[int, ...]]]) -> list[Example]:
    examples = []
    for (article, classes), vector in zip(labelled, article_vectors([each for each, _ in labelled]), strict=True):
        definition = find_definition(split_title(article.title)[0], article.lead)
        examples.append(Example(cues(article, definition, extract(article, definition)), vector, classes))
    return examples


def common_noun(article: Article, classes: Classes) -> int | None:
    """The concept of an article whose title has only one meaning in WordNet, a common one."""
    concepts = classes.concepts(article.title)
    return concepts[0] if len(concepts) == 1 and not classes.has_capital(article.title) else None


def plain_class(article: Article, terms: ClueTerms, classes: Classes) -> int | None:
    """The class that an article states in a word with no other kind of meaning."""
    definition = find_definition(split_title(article.title)[0], article.lead)
    clues = [each for each in extract(article, definition) if each.source in (SENTENCE, DESCRIPTION)]
    human = is_human(article, definition)
    found = []
    for clue in (each for each in clues if each.source == clues[0].source):
        term = terms.find(clue.phrase, True, human)
        if term and not human and not is_named(article, definition, term.senses[0], classes):
            term = terms.find(clue.phrase, False, None)
        found.append(term.senses[0] if term and len(set(map(classes.category, term.senses))) == 1 else None)
    # A "village and civil parish" is a village, but a "film and music company" is no film.
    plain = [
        each for each in found if each and (human or (found[-1] and classes.realm(each) is classes.realm(found[-1])))
    ]
    return plain[0] if plain and classes.may_be_given(plain[0]) else None


def topical_examples(articles: Sequence[Article], classes: Classes) -> list[Example]:
    """Articles whose class is beyond doubt. A rare class gives way to its parent, and a frequent one is thinned."""
    ontology, terms = classes.ontology, ClueTerms(classes)
    groups: dict[int, list[Article]] = {}
    for article in articles:
        if article.lead and (concept := common_noun(article, classes) or plain_class(article, terms, classes)):
            groups.setdefault(concept, []).append(article)
    for concept in sorted(
        {each for stated in groups for each in classes.above(stated)}, key=lambda each: -len(classes.above(each))
    ):
        if 0 < len(groups.get(concept, ())) < _LEAST_EXAMPLES:
            group = groups.pop(concept)
            for parent in ontology.parents[concept].tolist()[:1]:
                if ontology.category[parent] == ontology.category[concept]:
                    groups.setdefault(parent, []).extend(group)
    spread = {concept: group[:: -(-len(group) // _MOST_EXAMPLES)] for concept, group in groups.items()}
    return examples_of([(article, (concept,)) for concept, group in spread.items() for article in group])


def vocabulary(topical: Sequence[Example], customary: Sequence[Example]) -> dict[str, int]:
    """The most frequent cues. The customary examples are few, so each counts for several."""
    counts = Counter(cue for each in [*topical, *[*customary] * 6] for cue in each.cues)
    return {cue: number for number, (cue, _) in enumerate(counts.most_common(_CUES))}


def fit_network(
    examples: Sequence[Example],
    numbers: Mapping[str, int],
    classes: Classes,
    epochs: int,
    blind: float,
    start: Mapping[str, Stored] | None = None,
) -> dict[str, Stored]:
    """`blind` is how often an example's clues are hidden, so that the network learns to do without them."""
    random = np.random.default_rng(0)
    labels = {concept: at for at, concept in enumerate(sorted({each for one in examples for each in one.classes}))}
    shapes = {"cues": (len(numbers), _UNITS), "vector": (DIMENSIONS, _UNITS), "output": (_UNITS, len(labels))}
    weights = {name: random.normal(0, 0.05, shape).astype(np.float32) for name, shape in shapes.items()}
    weights |= {name: start[name].copy() for name in ("cues", "vector")} if start else {}
    weights["bias"] = np.zeros(len(labels), np.float32)
    adam, is_clue = Adam(weights), np.array([cue.startswith("=") for cue in numbers])
    known = [np.array([numbers[cue] for cue in each.cues if cue in numbers]) for each in examples]
    for epoch in range(epochs):
        rate = 0.02 * (1 - epoch / epochs)
        for batch in np.array_split(random.permutation(len(examples)), len(examples) // _BATCH):
            rows = [_thinned(known[at], is_clue, blind, random) for at in batch]
            vectors = np.array([examples[at].vector for at in batch])  # (batch, 256)
            hidden = (
                hidden_layer(weights, rows, vectors) * (random.random((len(batch), _UNITS), np.float32) > 0.2) / 0.8
            )
            errors = output_layer(weights, hidden)  # (batch, classes)
            for error, at in zip(errors, batch, strict=True):
                error[[labels[each] for each in examples[at].classes]] -= 1 / len(examples[at].classes)
            back = errors @ weights["output"].T * (hidden > 0)  # (batch, units)
            sizes = np.array([len(row) for row in rows])
            used, places = np.unique(np.concatenate(rows), return_inverse=True)
            owners = np.repeat(np.arange(len(batch)), sizes)
            adam.step("cues", matrix(places, owners, (len(used), len(batch)), sizes[owners] ** -0.5) @ back, rate, used)
            adam.step("vector", vectors.T @ back, rate)
            adam.step("output", hidden.T @ errors + 0.02 * weights["output"], rate / 2)
            adam.step("bias", errors.sum(axis=0), rate)
    scale = np.float32(np.abs(weights["cues"]).max() / _STEPS_OF_A_WEIGHT)
    ids = np.array([classes.ontology.id(each) for each in labels])
    return weights | {
        "cues": (weights["cues"] / scale).round().astype(np.int8),
        "scale": np.array(scale),
        "classes": ids,
    }


def _thinned(row: Integers, is_clue: Mask, blind: float, random: np.random.Generator) -> list[int]:
    """Some of an example's cues, and always the first, which every article has."""
    kept = (random.random(len(row)) > 0.25) & ~(is_clue[row] & (random.random() < blind))
    kept[0] = True
    return list(row[kept].tolist())
