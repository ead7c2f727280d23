"""Reads the nouns of the WordNet 3.0 database files that setup.py packs."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontology.errors import SkmtError

ARCHIVE = Path(__file__).parents[1] / "data" / "wordnet.zip"


@dataclass(frozen=True, slots=True)
class Lemma:
    text: str
    rank: int
    """The synset's place among the word's senses, from 1."""
    count: int
    """How often the word was tagged with this sense."""


@dataclass(frozen=True, slots=True)
class Pointer:
    symbol: str
    target: int
    """The number of a noun synset."""
    lemma: int
    """The lemma it starts from, from 1; 0 for the whole synset."""


@dataclass(frozen=True, slots=True)
class Synset:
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
    counts = {(key.partition("%")[0], offset): int(count) for key, offset, _, count in _senses()}
    offsets = {fields[0]: fields[-int(fields[2]) :] for fields in map(str.split, archive_lines("index.noun"))}
    synsets = []
    for line in lines:
        head, _, gloss = line.partition(" | ")
        offset, category, _, size, *rest = head.split()
        end = 2 * int(size, 16)
        lemmas = [
            Lemma(
                word.replace("_", " "), offsets[word.lower()].index(offset) + 1, counts.get((word.lower(), offset), 0)
            )
            for word in rest[:end:2]
        ]
        pointers = [
            Pointer(rest[at], numbers[rest[at + 1]], int(rest[at + 3][:2], 16))
            for at in range(end + 1, len(rest), 4)
            if rest[at] in symbols and rest[at + 2] == "n"
        ]
        name = f"wn:{rest[0].lower()}.n.{lemmas[0].rank:02}"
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
