"""Examples from an OAI-PMH repository: its records that have a Dewey number, labelled with the main class."""

import re
from collections.abc import Iterator
from dataclasses import replace

from indexer.examples.reading import Warn, example_of
from indexer.extraction.extract import extract
from indexer.sources.listing import FoundItem, Incomplete
from indexer.web.source import web_source
from ontology.errors import SkmtError
from skmt.analyses.classification.records import Example
from skmt.catalog.places.sources import SourceOptions
from skmt.settings import WebSettings

MAIN_CLASSES = (
    *("000 Computing and general works", "100 Philosophy and psychology", "200 Religion", "300 Social sciences"),
    *("400 Language", "500 Science", "600 Technology", "700 Arts and recreation", "800 Literature"),
    "900 History and geography",
)

_NUMBER = re.compile(
    r"(?:.*?\b(?:ddc|dewey)\b\W{0,4}(?:class/)?|(?=\d{3}(?:\.\d+)?(?:$|[\s:-]+[^\W\d])))(\d)\d\d(?!\d)", re.IGNORECASE
)
"""As in `ddc:510`, `info:eu-repo/classification/ddc/510`, `510 Mathematik` and `510.2`."""
_MOST_OF_A_CLASS = 2000
"""More add little, and a repository may have a hundred times as many of one class as of another."""


def dewey_examples(address: str, settings: WebSettings, warn: Warn) -> Iterator[Example]:
    counts, records = [0] * len(MAIN_CLASSES), 0
    for event in web_source(address, SourceOptions(depth=0), settings).scan({}):
        if isinstance(event, Incomplete):
            warn(f"Not all records were read: {event.reason}.")
        elif isinstance(event, FoundItem):
            records += 1
            content = next(extract(event.raw))
            numbers = {subject: int(found[1]) for subject in content.keywords if (found := _NUMBER.match(subject))}
            if len(classes := set(numbers.values())) == 1 and counts[main := classes.pop()] < _MOST_OF_A_CLASS:
                counts[main] += 1
                example = example_of(content, event.uri)
                # The subjects give the answer away, and the records that are to be classified lack them.
                lines = (line for line in example.text.split("\n") if not any(subject in line for subject in numbers))
                yield replace(example, text="\n".join(lines), label=MAIN_CLASSES[main])
    if not any(counts):
        raise SkmtError(
            f"None of the {records:,} records there has one Dewey class. Give an OAI-PMH address that does."
        )
