"""A language as a bundle of data: its nouns with their forms and WordNet senses, and a little grammar."""

import lzma
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import Stemmer  # type: ignore[import-not-found]

from ontology.arrays.hashing import shipped_digest
from ontology.arrays.tables import Ragged
from ontology.arrays.types import Floats
from ontology.text.normal_forms import normalize
from ontology.text.tokens import fold, tokenize

BUNDLES = Path(__file__).with_name("data")
COMPOUNDING = BUNDLES / "compounding.txt"
SUFFIX = ".msgpack.xz"
INTERNATIONAL = "mul"
"""The bundle of the names that several languages spell alike, for the languages that have none of their own."""
CERTAIN = 255
LONGEST_PHRASE = 5
_LEAST_LABEL_SHARE, _PER_SHARE = 0.3, 35
"""A label's merit is its frequency, less this for a sense that has a tenth of its uses."""


class Grammar(msgspec.Struct, frozen=True):
    capitalises_nouns: bool = False
    adjectives_follow: bool = False
    determiners: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    """With the other words that a noun may follow without a determiner, such as "and"."""
    modifiers: frozenset[str] = frozenset()
    """Adjectives that stand between a determiner and its noun, even where most others follow it."""
    titles: frozenset[str] = frozenset()
    """What stands before a surname."""
    links: tuple[str, ...] = ()
    """What may join the parts of a compound. A language that writes them apart has none."""
    affixes: frozenset[str] = frozenset()
    """What looks like a part of a compound, but is none."""


class Bundle(msgspec.Struct, frozen=True, dict=True, eq=False):
    """An *entry* is a noun or a name, and a place in `lemmas`. Words are in lower case, but for acronyms."""

    code: str
    grammar: Grammar
    lemmas: list[str]
    frequencies: bytes
    """Of each entry: ten times the logarithm of its uses in a billion words."""
    sense_counts: bytes
    concepts: list[int]
    """Each entry's WordNet concepts in turn, the likeliest first."""
    shares: bytes
    """Parallel to `concepts`. What an entry's lack of `CERTAIN` is the chance that it means something else."""
    forms: dict[str, int]
    phrases: dict[str, int]
    """The entries of several words, by `phrase_key`."""
    doubtful: frozenset[str] = frozenset()
    """Forms that are also verbs, adjectives or function words."""
    stop_words: frozenset[str] = frozenset()
    false_names: frozenset[str] = frozenset()
    """Ordinary words that are spelled as a name is in English: Handel, Landes."""
    stems: frozenset[str] = frozenset()
    """The verbs and adjectives that may start a compound."""
    indivisible: frozenset[str] = frozenset()
    """Words that only seem to be compounds."""
    packed_words: bytes = b"\x80"
    """`other_words`, which tagging does not need."""

    @cached_property
    def other_words(self) -> dict[str, list[str]]:
        """English words for each verb, adjective and adverb, the likeliest first."""
        return msgspec.msgpack.decode(self.packed_words, type=dict[str, list[str]])

    @cached_property
    def senses(self) -> Ragged:
        counts = np.frombuffer(self.sense_counts, np.uint8)
        return Ragged(np.append(0, counts.cumsum(dtype=np.int64)), np.array(self.concepts, np.int64))

    @cached_property
    def priors(self) -> Floats:
        """Parallel to `concepts`, from 0 to 1."""
        return np.frombuffer(self.shares, np.uint8) / CERTAIN

    def entry(self, name: str) -> int | None:
        """Of a word or a phrase, in any of its forms."""
        if len(words := tokenize(name)) > 1:
            return self.phrases.get(phrase_key(words, self.code))
        return self.forms.get(name, self.forms.get(plain(name)))

    def senses_of(self, name: str) -> list[int]:
        """People who type a name may leave out its accents."""
        entry = self.entry(name)
        if entry is None and name.isascii():
            entry = next((each for key, each in islice(self._starting(name), 1) if key == fold(name)), None)
        concepts: list[int] = [] if entry is None else self.senses[entry].tolist()
        return concepts

    def labels(self) -> dict[int, str]:
        """For each concept that some lemma mostly means, the lemma that is used most for it."""
        entries = np.repeat(np.arange(len(self.lemmas)), np.frombuffer(self.sense_counts, np.uint8))
        merits = np.frombuffer(self.frequencies, np.uint8)[entries] + _PER_SHARE * np.log10(self.priors)
        best_last = np.argsort(merits, kind="stable")
        rows = best_last[self.priors[best_last] >= _LEAST_LABEL_SHARE].tolist()
        return {self.concepts[row]: self.lemmas[entries[row]] for row in rows}

    def completions(self, prefix: str) -> Iterator[tuple[str, int]]:
        """The lemmas that start so, each with its likeliest concept: the whole word first, then the commonest."""
        typed = fold(prefix).strip()
        for _, entry in sorted(self._starting(prefix), key=lambda each: (each[0] != typed, -self.frequencies[each[1]])):
            yield self.lemmas[entry], int(self.senses[entry][0])

    def _starting(self, prefix: str) -> Iterator[tuple[str, int]]:
        """The entries that have senses, in the order of their folded lemmas, which is that of the file."""
        start = fold(prefix).strip()
        for entry in range(bisect_left(self.lemmas, start, key=fold), len(self.lemmas)):
            if not (key := fold(self.lemmas[entry])).startswith(start):
                return
            if self.sense_counts[entry]:
                yield key, entry


def plain(word: str) -> str:
    """As a bundle spells a word. Accents tell words apart, but ß and ss do not."""
    if word.isascii():
        return word.lower()
    return normalize("NFC", word).casefold().replace("’", "'").replace("\u00ad", "")


def stem_of(word: str, code: str) -> str:
    try:  # A stemmer must not be shared by threads, and takes a microsecond to make.
        stem: str = Stemmer.Stemmer(code, 0).stemWord(word)
    except KeyError:
        return word
    return stem


def phrase_key(words: list[str], code: str) -> str:
    """Any word of a phrase may be inflected."""
    return " ".join(stem_of(plain(word), code) for word in words)


def bundles_version() -> str:
    return shipped_digest("ontology/languages/data/*")


@cache
def bundled_languages() -> frozenset[str]:
    return frozenset(file.name.removesuffix(SUFFIX) for file in BUNDLES.glob(f"*{SUFFIX}")) - {INTERNATIONAL}


@cache
def compounding_languages() -> frozenset[str]:
    """Those whose grammar has `links`. They are listed apart, so that no bundle is loaded to find that out."""
    return frozenset(COMPOUNDING.read_text(encoding="ascii").split())


@cache
def load_bundle(code: str) -> Bundle:
    """Of one of `bundled_languages`, or `INTERNATIONAL`."""
    return msgspec.msgpack.decode(lzma.decompress((BUNDLES / f"{code}{SUFFIX}").read_bytes()), type=Bundle)


def save_bundle(bundle: Bundle) -> None:
    (BUNDLES / f"{bundle.code}{SUFFIX}").write_bytes(lzma.compress(msgspec.msgpack.encode(bundle, order="sorted")))
