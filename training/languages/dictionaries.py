"""WikDict's bilingual dictionaries, made from Wiktionary, as Debian's `dict-freedict-*` packages install them."""

import gzip
import os
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontology.errors import SkmtError

PAIRS = re.sub("#.*", "", (Path(__file__).parents[1] / "data" / "dictionaries.txt").read_text("ascii")).split()
NOUN, OTHER = "noun", "other"

_FOLDER = Path(os.environ.get("SKMT_DICTIONARIES", "/usr/share/dictd"))
_LICENCE = b"Creative Commons Attribution-ShareAlike 3.0"
_CLASSES = {"n": NOUN, "pn": NOUN, "v": OTHER, "adj": OTHER, "adv": OTHER}
_DIGITS = {
    digit: value for value, digit in enumerate(f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}+/")
}
_HEAD = re.compile(r"(.+?)(?: /.*)? <(\w+)[^<]*>$")
_SENSE = re.compile(r"^\d+\. ", re.MULTILINE)
_ASIDE = re.compile(r" \d+\.$|\u0301| ?\([^)]*\)")

Translations = dict[str, dict[str, float]]


@dataclass(frozen=True, slots=True)
class Sense:
    word: str
    word_class: str
    rank: int
    translations: tuple[str, ...]
    definition: str


@cache
def senses_in(pair: str) -> list[Sense]:
    return list(_senses(pair))


def _senses(pair: str) -> Iterator[Sense]:
    if not (index := _FOLDER / f"freedict-{pair}.index").exists():
        raise SkmtError(f"{index} is missing. Install dict-freedict-{pair}, or set SKMT_DICTIONARIES to its folder.")
    text = gzip.decompress(index.with_suffix(".dict.dz").read_bytes())
    if _LICENCE not in text[:3000]:
        raise SkmtError(f"{index} is not under the licence of the bundles. Leave that dictionary out.")
    for line in index.read_text(encoding="utf-8").splitlines():
        start, length = map(_number, line.split("\t")[1:3])
        head, _, body = text[start : start + length].decode().partition("\n")
        if (found := _HEAD.match(head)) and found[2] in _CLASSES:
            for rank, sense in enumerate(_SENSE.split(body)[1:] if body.startswith("1. ") else [body], 1):
                words, definition, *_ = f"{sense}\n".split("\n", 2)
                yield Sense(found[1], _CLASSES[found[2]], rank, tuple(_ASIDE.sub("", words).split(", ")), definition)


def _number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = 64 * number + _DIGITS[digit]
    return number


def partners(language: str) -> list[str]:
    """Languages have FreeDict's codes of three letters here."""
    return sorted({pair.replace(language, "").strip("-") for pair in PAIRS if language in pair})


@cache
def translations(source: str, target: str, word_class: str = NOUN) -> Translations:
    """From the dictionaries of both directions. An earlier sense and an earlier translation weigh more."""
    found: Translations = defaultdict(lambda: defaultdict(float))
    for pair in sorted({f"{source}-{target}", f"{target}-{source}"}.intersection(PAIRS)):
        for sense in senses_in(pair):
            for place, other in enumerate(sense.translations if sense.word_class == word_class else (), 1):
                word, translation = (sense.word, other) if pair.startswith(source) else (other, sense.word)
                found[word][translation] += (sense.rank * place) ** -0.5
    return dict(found)
