"""Within one document: which fuller name a surname, a first name, a first word or an acronym stands for."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from skmt.entities.clustering import core_of, fullness, same_form, same_person, stem_of
from skmt.entities.keys import MARRIED, ORGANIZATION, PERSON, PLACE, ParsedKey
from skmt.entities.words import is_everyday, nicknames_of, without_umlauts

_GLUE = frozenset("of and for the on in de la du der fur und".split())
_TRADES = frozenset("energy power capital group bank oil gas international services systems".split())
"""A person's name that ends so has run on into a company's."""
_MOST_COMPARED, _LONGEST_ACRONYM = 50, 3


class Sighting(NamedTuple):
    start: int
    """Where the key first stands, outside a headline."""
    is_capitals: bool
    is_linked: bool


def acronyms_of(key: ParsedKey) -> set[str]:
    if key.kind != ORGANIZATION or len(key.words) < 2:
        return set()
    initials = "".join([word[0] for word in key.words if word not in _GLUE])
    forms = (initials, "".join([word[0] for word in key.words]), initials + key.suffix[:1])
    return {form for form in forms if len(form) > 1}


def letters_of(key: ParsedKey) -> str:
    """What it is as an acronym, which may have an ampersand: SDG&E."""
    return "".join(key.words[::2]) if key.words[1::2] == ("and",) else "" if key.words[1:] else key.head


def fullest_forms(seen: Mapping[ParsedKey, Sighting]) -> dict[ParsedKey, ParsedKey]:
    """For each key, the only fuller one that it can stand for, or else itself."""
    filed: dict[Hashable, list[ParsedKey]] = defaultdict(list)
    found, heads = {}, set[str]()
    for key in sorted(seen, key=lambda key: (fullness(key), key.kind == ORGANIZATION, key), reverse=True):
        # A name of several words can only stand for one that is filed under the same word.
        may_fit = filed and (bool(letters_of(key)) or without_umlauts(key.head) in heads)
        fitting = next(filter(None, _candidates(key, seen, filed)), []) if may_fit else []
        found[key] = fitting[0] if len(fitting) == 1 else key
        if found[key] is key and key.kind != PLACE:
            heads.add(without_umlauts(key.head))
            for heading in _headings(key):
                filed[heading] += [key] * (len(filed[heading]) < _MOST_COMPARED)
    return found


def _headings(key: ParsedKey) -> Iterator[Hashable]:
    if key.kind == PERSON and key.words[1:]:
        yield "surname", without_umlauts(key.head)
        yield "given", key.words[0]
    elif key.kind == ORGANIZATION:
        yield "first", without_umlauts(key.head)
        yield from (("acronym", each) for each in acronyms_of(key))


def _candidates(
    key: ParsedKey, seen: Mapping[ParsedKey, Sighting], filed: Mapping[Hashable, list[ParsedKey]]
) -> Iterator[list[ParsedKey]]:
    """The surest way of shortening first. A lone word's kind is often guessed wrong, so that hardly counts."""
    own, is_lone, head = seen[key], len(key.words) == 1, without_umlauts(key.head)
    if key.kind == PLACE and (own.is_linked or not is_lone):
        return
    people, bodies = filed.get(("surname", head), []), filed.get(("first", head), [])
    if key.suffix == MARRIED:
        yield [] if key._replace(suffix="") in seen else people
        return
    is_acronym = is_lone and own.is_capitals and len(key.head) <= _LONGEST_ACRONYM
    if key.kind == PERSON and not (is_acronym and not set("aeiouy") & set(key.head)):
        yield [each for each in people if same_person(key, each)]
    if key.kind == ORGANIZATION or is_lone:
        core = core_of(key)
        yield [each for each in bodies if core == core_of(each) and same_form(key, each)]
        if own.is_capitals and (is_lone or not key.suffix):
            yield filed.get(("acronym", letters_of(key)), [])
        if is_lone and not key.suffix and key.head not in _TRADES and not is_acronym:
            yield people
        yield [each for each in bodies if core == stem_of(each) and same_form(key, each)]
        # In a headline, capitals do not show that DANISH is a name.
        if not key.suffix and key.kind != PLACE and not (is_lone and own.is_capitals and is_everyday(key.head)):
            # Only a company goes by its first word: Federal is not the Federal Trade Commission.
            earlier = [each for each in bodies if core_of(each)[: len(core)] == core and seen[each].start < own.start]
            is_firm = (
                key.kind == ORGANIZATION and not (own.is_linked or own.is_capitals) and len(key.head) > _LONGEST_ACRONYM
            )
            is_company = any(each.suffix or (len(each.words) <= len(core) + 1 and is_firm) for each in earlier)
            yield earlier if is_company else []
    if key.kind == PERSON and is_lone:
        yield filed.get(("given", key.head), [])
        longer = sorted(name for name in nicknames_of(key.head) if len(name) >= len(key.head) > 2)
        yield [each for name in longer for each in filed.get(("given", name), [])]
