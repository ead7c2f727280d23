"""Reads the nouns of the WordNet 3.0 database files that setup.py packs."""

import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from ontology.errors import SkmtError

ARCHIVE = Path(__file__).parents[1] / "data" / "wordnet.zip"


class Lemma(Struct, frozen=True):
    text: str
    rank: int
    """The synset's place among the word's senses, from 1."""
    count: int
    """How often the word was tagged with this sense."""


class Pointer(Struct, frozen=True):
    symbol: str
    target: int
    """The number of a noun synset."""
    lemma: int
    """The lemma it starts from, from 1; 0 for the whole synset."""


class Synset(Struct, frozen=True):
    """A noun synset. Its number, here and in every ontology, is its place in the database."""

    id: str
    offset: int
    category: int
    lemmas: tuple[Lemma, ...]
    pointers: tuple[Pointer, ...]
    gloss: str
    """The definition, then perhaps examples in quotes."""


def open_archive() -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(ARCHIVE)
    except (FileNotFoundError, zipfile.BadZipFile) as error:
        raise SkmtError(f"{ARCHIVE} is missing or damaged. Install SKMT again with pip.") from error


def archive_lines(name: str) -> list[str]:
    with open_archive() as archive:
        # The licence at the top of a file is indented.
        return [line for line in archive.read(f"wordnet/{name}").decode().splitlines() if line[0] != " "]


def _senses() -> Iterator[list[str]]:
    """Sense key, offset, rank and tag count."""
    return (line.split() for line in archive_lines("index.sense") if "%1:" in line)


def read_synsets(symbols: frozenset[str]) -> list[Synset]:
    """All the noun synsets, with their pointers of the given kinds."""
    lines = archive_lines("data.noun")
    numbers = {line[:8]: number for number, line in enumerate(lines)}
    senses = {(key.partition("%")[0], offset): (int(rank), int(count)) for key, offset, rank, count in _senses()}
    pointer = re.compile(rf" ({'|'.join(map(re.escape, symbols))}) (\d+) n (..)")
    synsets = []
    for line in lines:
        head, _, gloss = line.partition(" | ")
        offset, category, _, size, rest = head.split(" ", 4)
        end = 2 * int(size, 16)
        words = rest.split(" ", end)
        lemmas = [Lemma(word.replace("_", " "), *senses[word.lower(), offset]) for word in words[:end:2]]
        pointers = [Pointer(symbol, numbers[to], int(lemma, 16)) for symbol, to, lemma in pointer.findall(words[-1])]
        name = f"wn:{words[0].lower()}.n.{lemmas[0].rank:02}"
        synsets.append(Synset(name, int(offset), int(category), tuple(lemmas), tuple(pointers), gloss.strip()))
    return synsets


def read_irregular_plurals() -> dict[str, list[str]]:
    plurals: dict[str, list[str]] = {}
    for plural, *singulars in map(str.split, archive_lines("noun.exc")):
        plurals.setdefault(plural.replace("_", " "), []).extend(each.replace("_", " ") for each in singulars)
    return plurals


@cache
def concepts_by_offset() -> dict[int, int]:
    """The concept number of each WordNet 3.0 noun offset."""
    return {int(line[:8]): number for number, line in enumerate(archive_lines("data.noun"))}


@cache
def concepts_by_sense_key() -> dict[str, int]:
    """The concept number of each WordNet 3.0 noun sense key, such as `paris%1:15:00::`."""
    numbers = concepts_by_offset()
    return {key: numbers[int(offset)] for key, offset, _, _ in _senses()}
