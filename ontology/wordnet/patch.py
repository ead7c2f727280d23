"""Our changes to WordNet, which ontology/data/wordnet-patch.toml lists and explains."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ontology.wordnet.database import ARCHIVE

PATCH = ARCHIVE.with_name("wordnet-patch.toml")


@dataclass(frozen=True, slots=True)
class Patch:
    """Synsets go by their ids."""

    labels: Mapping[str, str]
    names: Mapping[str, Sequence[str]]
    links: Mapping[str, Sequence[str]]
    cuts: Mapping[str, Sequence[str]]
    shown: Mapping[str, str]
    hidden: Mapping[str, Sequence[str]]
    stigmatising: frozenset[str]
    offensive: frozenset[str]
    harmless: frozenset[str]
    slurs: frozenset[str]


@cache
def read_patch() -> Patch:
    file = tomllib.loads(PATCH.read_text(encoding="utf-8"))
    harm = file["harm"]
    return Patch(
        labels={_id(name): label for name, label in file["labels"].items()},
        names={_id(name): names for name, names in file["names"].items()},
        links={_id(name): list(map(_id, parents)) for name, parents in file["links"].items()},
        cuts={_id(name): list(map(_id, parents)) for name, parents in file["cuts"].items()},
        shown={_id(name): _id(parent) for name, parent in file["shown"].items()},
        hidden={_id(name): names for name, names in file["hidden"].items()},
        stigmatising=frozenset(map(_id, harm["stigmatising"])),
        offensive=frozenset(map(_id, harm["offensive"])),
        harmless=frozenset(map(_id, harm["harmless"])),
        slurs=frozenset(harm["slurs"]),
    )


def _id(name: str) -> str:
    return f"wn:{name}"
