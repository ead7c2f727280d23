"""Our changes to WordNet, which ontology/data/wordnet-patch.toml lists and explains."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ontology.wordnet.database import ARCHIVE

PATCH = ARCHIVE.with_name("wordnet-patch.toml")


@dataclass(frozen=True, slots=True)
class Slurs:
    """Folded words that make a name unfit to show."""

    anywhere: frozenset[str] = frozenset()
    alone: frozenset[str] = frozenset()

    def are_in(self, words: Sequence[str], *, named: bool) -> bool:
        return not self.anywhere.isdisjoint(words) or (
            (len(words) == 1 or not named) and not self.alone.isdisjoint(words)
        )


@dataclass(frozen=True, slots=True)
class Patch:
    """Synsets go by their ids, and each mapping is keyed by the synset that it changes."""

    labels: Mapping[str, str]
    names: Mapping[str, Sequence[str]]
    dropped: Mapping[str, Sequence[str]]
    links: Mapping[str, Sequence[str]]
    cuts: Mapping[str, Sequence[str]]
    moved: Mapping[str, Sequence[str]]
    widened: Mapping[str, str]
    shown: Mapping[str, str]
    foremost: frozenset[str]
    hidden: Mapping[str, Sequence[str]]
    stigmatising: frozenset[str]
    offensive: frozenset[str]
    harmless: frozenset[str]
    slurs: Slurs


@cache
def read_patch() -> Patch:
    file = tomllib.loads(PATCH.read_text(encoding="utf-8"))
    harm = file["harm"]
    return Patch(
        labels={_id(name): label for name, label in file["labels"].items()},
        names={_id(name): names for name, names in file["names"].items()},
        dropped={_id(name): names for name, names in file["dropped"].items()},
        links=_by_child(file["links"]),
        cuts=_by_child(file["cuts"]),
        moved=_by_child(file["moved"]),
        widened={_id(name): _id(parent) for name, parent in file["widened"].items()},
        shown={_id(name): _id(parent) for name, parent in file["shown"].items()},
        foremost=frozenset(map(_id, file["foremost"])),
        hidden={_id(name): names for name, names in file["hidden"].items()},
        stigmatising=frozenset(map(_id, harm["stigmatising"])),
        offensive=frozenset(map(_id, harm["offensive"])),
        harmless=frozenset(map(_id, harm["harmless"])),
        slurs=Slurs(frozenset(harm["slurs"]), frozenset(harm["slurs_alone"])),
    )


def _by_child(children: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    for parent, names in children.items():
        for name in names:
            parents.setdefault(_id(name), []).append(_id(parent))
    return parents


def _id(name: str) -> str:
    return f"wn:{name}"
