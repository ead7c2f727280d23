"""End-to-end entity linking beside DBpedia Spotlight's published figures: `python -m benchmarks.entity_linking`.

The rule, fixed before anything was measured:

- The gold mentions are the core ones: with a Wikidata id, not nested and not optional.
- A link is a named mention inside the annotated range. It is right if its span is a gold mention's, and the concept
  has the gold's Wikidata id or has the gold's label among its names.
- As in ELEVANT, a link whose span is that of an unknown, optional or nested gold mention counts neither way.

Wiki-Fair's gold also has classes, such as sports and occupations, which that rule never lets SKMT get right. The
column "with classes" was added after the first measurement: it also counts a mention of a class, as right or wrong,
where the gold has that span. It is the more lenient, since SKMT tags many nouns that the gold leaves alone.

The published figures match by Wikidata id alone, which many concepts here lack. The ceiling is the share of gold
mentions whose entity the ontology has under that rule.
"""

from collections import Counter
from typing import Any

from benchmarks.harness import print_table
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, json_lines

SPOTLIGHT = {"kore50": 40.6, "reuters-128": 28.3, "wiki-fair-v2": 45.5}


def meanings(gold: dict[str, Any], ontology: Ontology) -> set[int]:
    by_id = ontology.find(f"wd:{gold['wikidata']}")
    return {*ontology.lexicon.senses_of(gold["name"] or "").tolist(), *([] if by_id is None else [by_id])}


def tally(record: dict[str, Any], tagger: Tagger) -> Counter[str]:
    ontology, counts = tagger.ontology, Counter[str]()
    low, high = record["evaluation_span"]
    inside = [each for each in record["mentions"] if low <= each["start"] and each["end"] <= high]
    core = {
        (each["start"], each["end"]): meanings(each, ontology)
        for each in inside
        if each["wikidata"] and each["parent"] is None and not each["optional"]
    }
    ignored = {(each["start"], each["end"]) for each in inside} - core.keys()
    counts.update(gold=len(core), covered=sum(map(bool, core.values())))
    annotation = tagger.annotate([Text(record["text"])])[0]
    concepts = ontology.find_all(annotation.concepts).tolist()
    for start, end, concept, _ in annotation.mentions.tolist():
        if ontology.named[concepts[concept]] and low <= start and end <= high and (start, end) not in ignored:
            counts.update(links=1, right=concepts[concept] in core.get((start, end), ()))
        elif (start, end) in core:
            counts.update(classes=1, right_classes=concepts[concept] in core[start, end])
    return counts


def main() -> None:
    tagger, rows = Tagger(open_ontology()), []
    for name, published in SPOTLIGHT.items():
        records = json_lines(EVALUATION / "entity-linking" / f"{name}.jsonl.xz")
        total = sum((tally(record, tagger) for record in records), Counter[str]())
        right, links, gold = total["right"], total["links"], total["gold"]
        shares = right / links, right / gold, 2 * right / (links + gold)
        with_classes = 2 * (right + total["right_classes"]) / (links + total["classes"] + gold)
        rows.append(
            [
                name,
                *(f"{100 * share:.1f}" for share in (*shares, with_classes)),
                published,
                f"{total['covered'] / gold:.0%}",
            ]
        )
    print_table(["Set", "Precision", "Recall", "F1", "F1 with classes", "Spotlight's F1", "Coverage ceiling"], rows)


if __name__ == "__main__":
    main()
