"""Significant terms and tags against people's key phrases, with YAKE beside them if it is installed."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np

from benchmarks.harness import print_table
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Text
from skmt.tagger.coinages import coined_label
from skmt.tagger.keyphrases.noun_phrases import noun_phrases
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.options import Options
from skmt.tagger.tagger import Tagger
from training.datasets.keyphrase_sets import Example, f1, keyphrase_examples, stemmed

TERM_SETS = {"DUC-2001": ("duc2001", "dev"), "Inspec": ("inspec", "test"), "KPCrowd": ("kpcrowd", "test")}
TAGS = 8
Extractor = Callable[[list[Text]], list[list[str]]]


def frequent_phrases(tagger: Tagger, text: Text) -> list[str]:
    """The thesis's baseline: noun phrases by their number of occurrences."""
    found = tagger.disambiguate([text])
    salience = Salience.of(found.batch)
    written = found.batch.words.written(*noun_phrases(salience, found.mentions.matches))
    spellings = {stemmed(phrase): phrase for phrase in written}
    return [spellings[key] for key, _ in Counter(map(stemmed, written)).most_common(10)]


def extractors(tagger: Tagger) -> Iterator[tuple[str, Extractor]]:
    yield "SKMT", lambda texts: [list(each.terms) for each in tagger.annotate(texts)]
    yield "Most frequent noun phrases", lambda texts: [frequent_phrases(tagger, text) for text in texts]
    if find_spec("yake"):
        import yake

        extract = yake.KeywordExtractor(lan="en", n=3, top=10).extract_keywords
        yield "YAKE", lambda texts: [[phrase for phrase, _ in extract(f"{t.title}.\n{t.text}")] for t in texts]


def term_rows(tagger: Tagger) -> Iterator[list[str]]:
    sets = [keyphrase_examples(*source) for source in TERM_SETS.values()]
    size = sum(len(example.text.text.split()) for examples in sets for example in examples)
    for name, extract in extractors(tagger):
        start = time.process_time()
        results = [list(zip(extract([each.text for each in examples]), examples, strict=True)) for examples in sets]
        speed = size / (time.process_time() - start)
        scores = [[100 * np.mean([f1(got, each.gold, n) for got, each in pairs]) for n in (5, 10)] for pairs in results]
        yield [name, *(f"{at_5:.1f} / {at_10:.1f}" for at_5, at_10 in scores), f"{speed:,.0f}"]


def tag_precision(examples: list[Example], ontology: Ontology, options: Options) -> list[float]:
    """By the tag's label, by any of its names, and as in the thesis, where an ancestor's name counts too."""
    right = np.zeros(3)
    annotations = Tagger(ontology, options).annotate([example.text for example in examples])
    for example, annotation in zip(examples, annotations, strict=True):
        for id, tag in zip(annotation.tags, ontology.find_all(annotation.tags), strict=True):
            if tag < 0:
                right += stemmed(coined_label(id)) in example.gold
                continue
            inherited = [name for each in (tag, *ontology.ancestors[tag]) for name in ontology.synonyms(each)]
            namings = ([ontology.label(tag)], ontology.synonyms(tag), inherited)
            right += [not example.gold.isdisjoint(map(stemmed, names)) for names in namings]
    return list(100 * right / (TAGS * len(examples)))


def main() -> None:
    tagger = Tagger(open_ontology())
    print_table(["Terms, F1@5 / F1@10", *TERM_SETS, "Words per CPU second"], term_rows(tagger))
    examples = keyphrase_examples("kpcrowd", "test")
    variants = {
        "Default": Options(top=TAGS),
        "Formula 3.12": Options(weighting="paper", top=TAGS),
        "Formula 3.12 and sum-plus, as in the thesis": Options("sum-plus", "paper", TAGS),
    }
    rows = {name: tag_precision(examples, tagger.ontology, options) for name, options in variants.items()}
    hits = [each.gold.intersection(map(stemmed, frequent_phrases(tagger, each.text)[:TAGS])) for each in examples]
    rows["Most frequent noun phrases"] = [100 * sum(map(len, hits)) / (TAGS * len(examples))] * 3
    print_table(
        [f"Tags on KPCrowd, precision at {TAGS}", "By label", "By any name", "With ancestors' names (table 5.7)"],
        ([name, *(f"{value:.1f}" for value in values)] for name, values in rows.items()),
    )


if __name__ == "__main__":
    main()
