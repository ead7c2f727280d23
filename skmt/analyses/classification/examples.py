"""Checks and tidies the examples that a classifier is to learn from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ontology.errors import SkmtError
from ontology.text.normal_forms import normalize
from skmt.analyses.classification.records import Example, Label
from skmt.analyses.classification.views import READ
from skmt.analyses.sentiment.tokens import excerpt

MOST_EXAMPLES, MOST_LABELS = 100_000, 1000
_MOST_PAIRS = 10_000_000
"""Examples times labels, with which time and memory grow."""
_LONGEST_LABEL = 200


def shortened(example: Example) -> Example:
    return replace(example, text=excerpt(example.text, READ), title=example.title[:1000])


def tidied(given: Iterable[Example]) -> tuple[list[Example], list[str]]:
    """The examples to learn from, and notes on those that were left out."""
    examples = list(map(shortened, islice(given, MOST_EXAMPLES + 1)))
    if len(examples) > MOST_EXAMPLES:
        raise SkmtError(f"There are more examples than the limit of {MOST_EXAMPLES:,}. Train on a sample of them.")
    notes: list[str] = []

    def keep(kept: list[Example], reason: str) -> list[Example]:
        if dropped := len(examples) - len(kept):
            notes.append(f"Left out {dropped:,} {'example' if dropped == 1 else 'examples'} {reason}.")
        return kept

    examples = keep([each for each in examples if str(each.label).strip()], "without a label")
    examples = _one_spelling(keep([each for each in examples if (each.title + each.text).strip()], "without text"))
    # A copy in another fold would make the scores look better than they are.
    distinct = {(each.label, *f"{each.title} {each.text}".split()): each for each in examples}
    examples = keep(list(distinct.values()), "as repeats")
    counts = Counter(each.label for each in examples)
    lone = [str(label) for label, count in counts.items() if count == 1]
    shown = ", ".join(lone[:5]) + ", …" * (len(lone) > 5)
    examples = keep([each for each in examples if counts[each.label] > 1], f"whose label has no other: {shown}")
    _check(examples, notes)
    return examples, notes


def _one_spelling(examples: list[Example]) -> list[Example]:
    """`Sport` and `sport ` are one label, written as it mostly is. So are 1 and "1"."""

    def key(label: Label) -> str:
        return normalize("NFKC", " ".join(str(label).split())).casefold().removesuffix(".")

    usual: dict[str, Label] = {}
    for label, _ in Counter(each.label for each in examples).most_common():
        usual.setdefault(key(label), _storable(label))
    return [replace(each, label=usual[key(each.label)]) for each in examples]


def _storable(label: Label) -> Label:
    """Whole numbers and truth values come back as they were given, as far as JSON can hold them."""
    if isinstance(label, int) and abs(label) < 2**53:
        return label
    return normalize("NFC", " ".join(str(label).split()))


def _check(examples: list[Example], notes: list[str]) -> None:
    labels = {each.label for each in examples}
    if len(labels) < 2:
        found = f"only {next(iter(labels))} has" if labels else "none has"
        raise SkmtError(" ".join([f"Training needs two labels with two examples each, but {found} that many.", *notes]))
    if max(len(str(label)) for label in labels) > _LONGEST_LABEL:
        raise SkmtError(f"A label is longer than {_LONGEST_LABEL} characters. Check that it is not the text.")
    if len(labels) > MOST_LABELS:
        raise SkmtError(f"There are {len(labels):,} labels, and the limit is {MOST_LABELS:,}. Merge some of them.")
    if len(labels) * len(examples) > _MOST_PAIRS:
        raise SkmtError(
            f"With {len(labels)} labels, the limit is {_MOST_PAIRS // len(labels):,} examples. Use a sample."
        )
