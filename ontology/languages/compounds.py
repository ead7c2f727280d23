"""Splits a compound such as Stromrechnung into the nouns of a bundle, by how common they are (Koehn and Knight)."""

from collections.abc import Iterator
from functools import lru_cache

from ontology.languages.bundle import Bundle

SHORTEST_COMPOUND, _LONGEST_COMPOUND = 6, 64
_SHORTEST_PART, _SAFE_PART = 3, 5
_COMMON = 40
"""A part that is shorter than `_SAFE_PART` turns up by chance, so it must be a common noun: this for three letters."""
_STEM, _STEM_FREQUENCY = -1, 38
_PER_PART = 12
"""What a further part costs, in the units of `Bundle.frequencies`."""


def parts_of(word: str, bundle: Bundle) -> tuple[int, ...]:
    """The entries of a compound's nouns, its head last; none if it is no compound. The word is `plain`."""
    if not bundle.grammar.links or not SHORTEST_COMPOUND <= len(word) <= _LONGEST_COMPOUND:
        return ()
    return tuple(part for part in _split(word, bundle) if part != _STEM)


def all_parts_of(word: str, bundle: Bundle) -> set[int]:
    """With the parts of its parts: Weltkriegsende has Weltkrieg and Ende, and so Welt and Krieg."""
    parts = parts_of(word, bundle)
    inner = (bundle.lemmas[part].casefold() for part in parts)
    return set(parts).union(*(all_parts_of(lemma, bundle) for lemma in inner if len(lemma) < len(word)))


def merit(parts: tuple[int, ...], bundle: Bundle) -> float:
    frequencies = [_STEM_FREQUENCY if part == _STEM else bundle.frequencies[part] for part in parts]
    return sum(frequencies) / len(frequencies) - _PER_PART * (len(parts) - 2)


@lru_cache(100_000)
def _split(word: str, bundle: Bundle) -> tuple[int, ...]:
    if word in bundle.indivisible:
        return ()
    forms = bundle.forms
    ways = [
        (*before, head)
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        if word[cut:] in forms and (head := _noun(word[cut:], bundle)) is not None
        for before in _modifiers(word[:cut], bundle)
    ]
    return max(ways, key=lambda parts: merit(parts, bundle), default=())


def _modifiers(start: str, bundle: Bundle) -> Iterator[tuple[int, ...]]:
    """The ways to read what stands before a head."""
    if start in bundle.grammar.affixes:
        return
    if start in bundle.stems:
        yield (_STEM,)
    bare = [start.removesuffix(link) for link in bundle.grammar.links if start.endswith(link)]
    # Schule and Grenze lose their last letter.
    for word in (*bare, f"{start}e") if len(start) > _SHORTEST_PART else bare:
        if (noun := _noun(word, bundle)) is not None:
            yield (noun,)
        elif len(word) > SHORTEST_COMPOUND and word in bare and (parts := _split(word, bundle)):
            yield parts


def _noun(word: str, bundle: Bundle) -> int | None:
    entry = bundle.forms.get(word)
    if entry is None or len(word) < _SHORTEST_PART or word in bundle.grammar.affixes:
        return None
    length = min(len(word), len(bundle.lemmas[entry]))
    is_safe = length >= _SAFE_PART or (
        bundle.sense_counts[entry] and bundle.frequencies[entry] >= _COMMON - 6 * (length - _SHORTEST_PART)
    )
    return entry if is_safe else None
