"""Senses, names, topics and speed in other languages: `python -m benchmarks.languages [PART]...`."""

import sys
import time
from typing import Any

from benchmarks.harness import print_table
from benchmarks.names import scores
from benchmarks.word_senses import f1
from ontology.store.loading import open_ontology
from ontology.wordnet.database import concepts_by_offset
from skmt.analyses.evidence import Evidence
from skmt.analyses.topics import TopicAnalysis
from skmt.tagger.annotation import Span, Text
from skmt.tagger.options import Options
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, json_lines
from training.datasets.name_sets import gold_names

_TIMED = 600


def _answers(tagger: Tagger, record: dict[str, Any], code: str) -> tuple[int, list[tuple[bool, float]]]:
    offsets = concepts_by_offset()
    gold = {
        (each["start"], each["end"]): [offsets.get(int(id[:8])) for id in each["synsets"]] for each in record["spans"]
    }
    spans = tuple(Span(each["start"], each["end"], each["lemma"]) for each in record["spans"])
    [annotation] = tagger.annotate([Text(record["text"], spans=spans, language=code)])
    concepts = tagger.ontology.find_all(annotation.concepts)
    mentions = annotation.mentions.tolist()
    return len(gold), [(concepts[concept] in gold[start, end], score) for start, end, concept, score in mentions]


def senses() -> None:
    """With the gold spans and lemmas."""
    codes, ontology, rows = ("de", "es", "fr", "it"), open_ontology(), []
    sets = {code: list(json_lines(EVALUATION / f"wsd-multilingual/{code}.jsonl.xz")) for code in codes}
    for name, options in {"Likeliest sense": Options(algorithm="rank"), "Default": Options()}.items():
        tagger = Tagger(ontology, options)
        rows.append([name, *(f1([_answers(tagger, each, code) for each in sets[code]]) for code in codes)])
    print_table(["Noun F1", *codes], rows)


def names() -> None:
    """On GermEval's test sentences, some of which are too short for their language to be detected."""
    texts, tagger = gold_names("germeval2014", "test"), Tagger(open_ontology())
    ways = {"Stated": "de", "Detected": None}
    rows = [[name, *map("{:.1f}".format, scores(texts, tagger, language))] for name, language in ways.items()]
    print_table(["Language", "Precision", "Recall", "F1", "F1 of spans"], rows)


def topics() -> None:
    """How often the translation of an article gets the first general topic of its English original."""
    tagger, firsts = Tagger(open_ontology()), {}
    for code in ("en", "de", "es"):
        texts = [Text(each["text"]) for each in json_lines(EVALUATION / f"questions-xquad/{code}.jsonl.xz")]
        found = TopicAnalysis(None, tagger.ontology).topics(list(map(Evidence, texts, tagger.annotate(texts))))
        firsts[code] = [each[0].label if each else None for each in found]
    pairs = {code: [pair for pair in zip(firsts["en"], firsts[code], strict=True) if pair[0]] for code in ("de", "es")}
    rows = [[code, len(each), sum(one == other for one, other in each)] for code, each in pairs.items()]
    print_table(["Language", "Articles with a topic in English", "The same topic"], rows)


def speed() -> None:
    """On library records, after as many others have warmed the tagger."""
    rows = []
    for code in ("en", "de"):
        records = list(json_lines(EVALUATION / f"topics-ddc/{code}-train.jsonl.xz"))[: 2 * _TIMED]
        tagger, texts = Tagger(open_ontology()), [Text(each["text"], each["title"]) for each in records]
        tagger.annotate(texts[::2])
        started = time.process_time()
        tagger.annotate(texts[1::2])
        rows.append([code, f"{sum(len(each.text) for each in texts[1::2]) / (time.process_time() - started):,.0f}"])
    print_table(["Language", "Characters a CPU second"], rows)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (senses, names, topics, speed)}
    for part in sys.argv[1:] or parts:
        parts[part]()
