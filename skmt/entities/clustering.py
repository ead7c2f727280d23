"""Which keys of one block are one entity. The result depends on the keys and their counts alone, never on their order.

Keys are placed from the fullest to the barest. Each joins the one cluster with all of whose members it agrees, or of
several the one that has nearly all their documents. Otherwise it starts a cluster, so namesakes stay apart.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import TypeVar

from skmt.entities.keys import ADDRESS, MARRIED, ORGANIZATION, PERSON, PLACE, ParsedKey, key_of, parsed
from skmt.entities.words import can_be_one, is_everyday, nicknames_of, skeleton, sound_of, without_umlauts

_NEARLY_ALL = 0.85
_GENERIC = frozenset("group holding holdings companies".split())
_FAMILIES = {"corp": "inc", "plc": "ltd", "pty": "ltd"}
"""Legal forms that writers confuse."""
_MIDDLE = "middle name"
"""Alone, the heading of people who have none."""
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class KeyUse:
    documents: int
    spellings: tuple[str, ...] = ()
    is_linked: bool = False
    """Its documents say what it stands for, so it is no short form of a longer name."""
    is_apart: bool = False


@dataclass(eq=False, slots=True)
class KeyCluster:
    members: list[ParsedKey] = field(default_factory=list)
    """The fullest first."""
    documents: int = 0
    spellings: set[str] = field(default_factory=set)


def dominant(counts: Mapping[_T, int]) -> _T | None:
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is not None and counts[best] >= _NEARLY_ALL * sum(counts.values()) else None


def same_person(first: ParsedKey, second: ParsedKey) -> bool:
    """Whether they can be. A bare surname or an initial is too little to go with another spelling of the surname."""
    (*given, surname), (*other_given, other_surname) = first.words, second.words
    if (first.suffix != second.suffix and first.suffix and second.suffix) or not all(
        map(can_be_one, given, other_given)
    ):
        return False
    # Someone who is written J. C. Walter is not also Jim Walter.
    if any(
        len(one) > 1 == len(one[0]) and len(other) == 1 < len(other[0])
        for one, other in permutations([given, other_given])
    ):
        return False
    is_full = given and other_given and min(len(given[0]), len(other_given[0])) > 1
    spelled = skeleton if is_full else without_umlauts
    return spelled(surname) == spelled(other_surname)


def core_of(key: ParsedKey) -> tuple[str, ...]:
    return tuple(map(without_umlauts, key.words))


def stem_of(key: ParsedKey) -> tuple[str, ...]:
    """BT, of BT Group."""
    core = core_of(key)
    return core[:-1] if core[1:] and key.kind == ORGANIZATION and core[-1] in _GENERIC else core


def same_form(first: ParsedKey, second: ParsedKey) -> bool:
    forms = {_FAMILIES.get(each.suffix, each.suffix) for each in (first, second)}
    return len(forms - {"", "co"}) < 2


def fullness(key: ParsedKey) -> tuple[int, ...]:
    has_given_name = key.kind == PERSON and len(key.words) > 1 and len(key.words[0]) > 1
    return has_given_name, len(key.words), bool(key.suffix), key.suffix != "co"


class NameBlock:
    """`is_word` tells whether a word is well known, and so may be more than the start of one company's name."""

    def __init__(self, uses: Mapping[str, KeyUse], is_word: Callable[[str], bool]) -> None:
        self._is_word = is_word
        self._filed: dict[Hashable, dict[KeyCluster, None]] = defaultdict(dict)
        self.clusters: dict[str, KeyCluster] = {}
        for key in sorted(uses, key=lambda key: (fullness(parsed(key)), uses[key].documents, key), reverse=True):
            name, use = parsed(key), uses[key]
            is_alone = use.is_apart or name.namesake or name.kind == ADDRESS or name.suffix == MARRIED
            cluster = self.clusters[key] = (not is_alone and self._chosen(name, use)) or KeyCluster()
            cluster.members.append(name)
            cluster.documents += use.documents
            cluster.spellings.update(use.spellings)
            for heading in () if is_alone else _headings(name):
                self._filed[heading][cluster] = None

    def like(self, name: ParsedKey) -> list[KeyCluster]:
        """The clusters that are called so, give or take what variants differ in."""
        if name.kind != PERSON:
            fitting = self._under([(name.kind, core_of(name))])
            # Edelman is more likely a man than the Edelman Group, and Financial Corp is not the Financial Group.
            if not fitting and (name.words[1:] or not (self._filed.get(PERSON) or is_everyday(name.head))):
                fitting = self._under([("stem", core_of(name))])
            return [each for each in fitting if all(same_form(name, member) for member in each.members)]
        if not self._filed.get(PERSON):
            return []
        headings: list[Hashable] = _sought(name.words[0]) if name.words[1:] else [PERSON]
        if name.words[2:]:  # Thousands may share a given name and a surname.
            by_middle: list[Hashable] = [_MIDDLE, *((_MIDDLE, each) for each in _sought(name.words[1]))]
            headings = min(headings, by_middle, key=lambda some: sum(len(self._filed.get(each, ())) for each in some))
        return [each for each in self._under(headings) if all(same_person(name, member) for member in each.members)]

    def _chosen(self, name: ParsedKey, use: KeyUse) -> KeyCluster | None:
        is_bare = len(name.words) == 1 and not name.suffix
        if is_bare and name.kind == PERSON and use.is_linked:
            return None
        # "Research Corp" is the end of many names.
        if name.kind == ORGANIZATION and not name.words[1:] and not use.is_linked and is_everyday(name.head):
            return None
        if alike := self.like(name):
            best = _dominant(alike)
            return None if is_bare and best and not use.is_linked and is_everyday(name.head) else best
        if use.is_linked or name.suffix:
            return None
        if name.kind == ORGANIZATION and (longer := self._under([("start", core_of(name))])):
            best = _dominant(longer)
            # A subsidiary's few documents do not take in all those of its parent.
            if best and 3 * best.documents >= use.documents and self._is_short_for(name, best):
                return best
        # The finder of names gets a rare one's kind wrong now and then.
        others = [(ORGANIZATION, core_of(name))]
        if (
            (best := _dominant(self._under(others)))
            and best.documents >= use.documents
            and not self._is_word(name.head)
        ):
            return best if best.members[0].kind != name.kind else None
        return None

    def _is_short_for(self, name: ParsedKey, cluster: KeyCluster) -> bool:
        is_seen = any(key_of(ORGANIZATION, each) == name for each in cluster.spellings)
        is_company = is_seen or any(each.suffix for each in cluster.members)
        return (is_seen and len(name.words) > 1) or (is_company and not any(map(self._is_word, name.words)))

    def _under(self, headings: Iterable[Hashable]) -> list[KeyCluster]:
        return list({cluster: None for heading in headings for cluster in self._filed.get(heading, ())})


def _dominant(clusters: list[KeyCluster]) -> KeyCluster | None:
    return dominant({each: each.documents for each in clusters})


def _offered(given: str) -> list[Hashable]:
    if len(given) == 1:
        return [given, ("initial", given)]
    return [given[0], ("name", given), ("sound", sound_of(given)), ("sound", skeleton(given))]


def _sought(given: str) -> list[Hashable]:
    """Any given name that can be this one offers one of these."""
    if len(given) == 1:
        return [given]
    nicknames = (("name", each) for each in nicknames_of(given))
    return [("initial", given[0]), ("sound", sound_of(given)), ("sound", skeleton(given)), *nicknames]


def _headings(name: ParsedKey) -> list[Hashable]:
    """Where later keys look for it, so that a common surname's block is not compared pair by pair."""
    if name.kind == PERSON:
        by_middle = [(_MIDDLE, each) for each in _offered(name.words[1])] if name.words[2:] else [_MIDDLE]
        return [PERSON, *_offered(name.words[0]), *by_middle] if name.words[1:] else [PERSON]
    core = core_of(name)
    if name.kind == PLACE:
        return [(PLACE, core)]
    return [(ORGANIZATION, core), ("stem", stem_of(name)), *(("start", core[:end]) for end in range(1, len(core)))]
