"""Which words are one name: transliterations, spelled-out umlauts and English nicknames; and which are none."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from ontology.arrays.hashing import word_hashes

_UMLAUT = re.compile("(?<=[aou])e(?=[^aeiou])")
_SOUNDS = {"tsch": "h", "tch": "h", "sch": "sh", "kh": "h", "ch": "h", "ck": "k", "ks": "x", "eph": "ev", "ph": "f"}
_SOUNDS |= {"w": "v", "y": "i"}
_SOUND = re.compile("|".join(_SOUNDS))
_VARYING = re.compile(r"^i(?=e)|(?<=[aeiou])j$|-|(.)(?=\1)")
_INNER_VOWELS = re.compile("(?<=.)[aeiou]+(?=.)")
_LONG_NAME, _EVERYDAY, _ORDINARY = 7, 300, 40
_IRREGULAR = {"bob": "robert", "bobby": "robert", "bill": "william", "billy": "william", "dick": "richard"}
_IRREGULAR |= {"ted": "edward", "ned": "edward", "tony": "anthony", "peggy": "margaret", "drew": "andrew"}
_IRREGULAR |= dict.fromkeys(["liz", "beth", "betty", "betsy"], "elizabeth")
"""Others that change the initial, such as Ron for Aaron, are more often someone else."""


def without_umlauts(word: str) -> str:
    """Müller, Muller and Mueller are the same."""
    return _UMLAUT.sub("", word) if "ae" in word or "oe" in word or "ue" in word else word


@lru_cache(1 << 14)
def skeleton(word: str) -> str:
    """The same for Khodorkovsky, Chodorkowski and the transliteration of Ходорковский."""
    return _VARYING.sub("", _SOUND.sub(lambda match: _SOUNDS[match[0]], without_umlauts(word))) or word


@lru_cache(1 << 14)
def sound_of(given_name: str) -> str:
    """In a long name, such as Mohammed or Aleksandr, the inner vowels vary too."""
    return (
        _INNER_VOWELS.sub("", skeleton(given_name)).upper() if len(given_name) >= _LONG_NAME else skeleton(given_name)
    )


@cache
def _nicknames() -> dict[str, set[str]]:
    """Each given name's nicknames, and the names for which it is one."""
    from nicknames import NickNamer

    listed = NickNamer().nickname_lookup
    # John is listed under Jonathan, but is a full name with nicknames of its own.
    full = {name for name, own in listed.items() if len(own) > 3 and max(map(len, own)) <= len(name) + 2}
    related = defaultdict(set, {name: set[str]() for name in listed})
    for name, own in listed.items():
        for nickname in own - full:
            if len(nickname) <= len(name) + 2 and (name[0] == nickname[0] or _IRREGULAR.get(nickname) == name):
                related[name].add(nickname)
                related[nickname].add(name)
    return dict(related)


def is_given_name(word: str) -> bool:
    return word in _nicknames()


def nicknames_of(given_name: str) -> set[str]:
    return _nicknames().get(given_name, set())


def can_be_one(first: str, second: str) -> bool:
    """Of two given or middle names, either of which may be an initial."""
    if len(first) == 1 or len(second) == 1:
        return first[0] == second[0]
    # Michael and Mitchell are two names, and no two spellings of one.
    sound_alike = sound_of(first) == sound_of(second) and not (is_given_name(first) and is_given_name(second))
    is_alike = sound_alike or skeleton(first) == skeleton(second)
    return is_alike or second in nicknames_of(first)


@lru_cache(1 << 14)
def _articles_by_case(word: str) -> list[int]:
    from skmt.tagger.text.usage import documents_by_case  # A search starts faster without.

    counts: list[int] = documents_by_case(word_hashes([word]))[0].tolist()
    return counts


def articles_with(word: str) -> int:
    """How many of Wikipedia's articles use it."""
    return sum(_articles_by_case(word))


def is_ordinary(word: str) -> bool:
    """Whether it is common, and often in lower case."""
    lower, capital = _articles_by_case(word)
    return lower >= _ORDINARY and 2 * lower > capital


def is_everyday(word: str) -> bool:
    """Alone, such a word is nobody's name for sure."""
    return articles_with(word) >= _EVERYDAY
