"""End-to-end entity linking beside DBpedia Spotlight's published figures: `python -m benchmarks.entity_linking`.

A link is a named mention inside the annotated range. It has the gold entity if its concept has the gold's Wikidata id
or has the gold's label among its names; the published figures match by id alone, which most concepts here lack.

The first rule was fixed before anything was measured. The gold mentions are the core ones: with an id, not nested and
not optional. A link must have a gold mention's span, and one on any other annotated span counts neither way.

The second counts as ELEVANT does when it ignores unknown entities. A link on an unknown entity is wrong, and so is
another entity on an optional span. A mention is also found if all the mentions nested in it are. Spans are widened to
whole words.

The ceiling is the share of core mentions whose entity the ontology has.
"""

import re
from collections import Counter, defaultdict
from typing import Any

from benchmarks.harness import print_table
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger
from training.datasets import EVALUATION, json_lines

SPOTLIGHT = {"kore50": 40.6, "reuters-128": 28.3, "wiki-fair-v2": 45.5}

Gold = dict[str, Any]
Links = dict[tuple[int, int], int]
"""The concept at each span."""

_REST_OF_WORD = re.compile(r"""[\w'"]*""")


def meanings(gold: Gold, ontology: Ontology) -> set[int]:
    if not gold["wikidata"]:
        return set()
    by_id = ontology.find(f"wd:{gold['wikidata']}")
    return {*ontology.lexicon.senses_of(gold["name"] or "").tolist(), *([] if by_id is None else [by_id])}


def links_in(record: dict[str, Any], tagger: Tagger) -> Links:
    annotation, (low, high) = tagger.annotate([Text(record["text"])])[0], record["evaluation_span"]
    concepts = tagger.ontology.find_all(annotation.concepts).tolist()
    return {
        (start, end): concepts[place]
        for start, end, place, _ in annotation.mentions.tolist()
        if tagger.ontology.named[concepts[place]] and low <= start and end <= high
    }


def is_required(gold: Gold) -> bool:
    return bool(gold["wikidata"]) and not gold["optional"]


def by_core(mentions: list[Gold], links: Links, ontology: Ontology) -> Counter[str]:
    core = {
        (each["start"], each["end"]): meanings(each, ontology)
        for each in mentions
        if is_required(each) and each["parent"] is None
    }
    ignored = {(each["start"], each["end"]) for each in mentions} - core.keys()
    right = sum(concept in core.get(span, ()) for span, concept in links.items())
    covered = sum(map(bool, core.values()))
    return Counter(right=right, wrong=len(links.keys() - ignored) - right, missed=len(core) - right, covered=covered)


def as_elevant(text: str, mentions: list[Gold], links: Links, ontology: Ontology) -> Counter[str]:
    def widened(start: int, end: int) -> tuple[int, int]:
        before, after = _REST_OF_WORD.match(text[max(start - 40, 0) : start][::-1]), _REST_OF_WORD.match(text, end)
        return start - (before.end() if before else 0), after.end() if after else end

    found, accepted = {widened(*span): concept for span, concept in links.items()}, set()
    nested: dict[int | None, list[Gold]] = defaultdict(list)
    for each in mentions:
        nested[each["parent"]].append(each)

    def outcome(gold: Gold) -> bool | None:
        """Whether it was found, or None if nothing in it had to be."""
        span = widened(gold["start"], gold["end"])
        if found.get(span) in meanings(gold, ontology):
            accepted.add(span)
            return True if is_required(gold) else None
        before = len(accepted)
        parts = {outcome(each) for each in nested[gold["id"]]} - {None}
        if len(accepted) > before or not is_required(gold):
            return False not in parts if parts else None
        return False

    outcomes = Counter(map(outcome, nested[None]))
    return Counter(right=outcomes[True], wrong=len(found.keys() - accepted), missed=outcomes[False])


def _scores(counts: Counter[str]) -> list[str]:
    right, wrong, missed = counts["right"], counts["wrong"], counts["missed"]
    shares = right / (right + wrong), right / (right + missed), 2 * right / (2 * right + wrong + missed)
    return [f"{100 * share:.1f}" for share in shares]


def main() -> None:
    tagger, rows = Tagger(open_ontology()), []
    for name, published in SPOTLIGHT.items():
        core, elevant = Counter[str](), Counter[str]()
        for record in json_lines(EVALUATION / "entity-linking" / f"{name}.jsonl.xz"):
            links, (low, high) = links_in(record, tagger), record["evaluation_span"]
            mentions = [each for each in record["mentions"] if low <= each["start"] and each["end"] <= high]
            core += by_core(mentions, links, tagger.ontology)
            elevant += as_elevant(record["text"], mentions, links, tagger.ontology)
        ceiling = core["covered"] / (core["right"] + core["missed"])
        rows.append([name, *_scores(core), _scores(elevant)[2], published, f"{ceiling:.0%}"])
    print_table(["Set", "Precision", "Recall", "F1", "F1 as ELEVANT counts", "Spotlight's F1", "Ceiling"], rows)


if __name__ == "__main__":
    main()
