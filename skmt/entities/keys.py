"""From a name as written to its key, such as `person:bernard_j_ebbers` or `organization:texaco.inc`.

A key is a kind, words, and perhaps a suffix after a full stop. A last `@2` marks a namesake that the user set apart.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from skmt.entities.words import skeleton

PERSON, ORGANIZATION, PLACE, ADDRESS = "person", "organization", "place", "address"
LONGEST_NAME = 120
MARRIED = "mrs"
"""The suffix of a bare surname after Mrs or the like, who is often not the only one of that name."""

_REMEMBERED = 1 << 13
WOMENS_TITLES = frozenset("mrs ms miss lady frau mme madame".split())
TITLES = WOMENS_TITLES | frozenset(
    """
    mr messrs dr sir dame lord prof professor president senator sen governor gov rep representative congressman judge
    justice chairman commissioner minister secretary mayor gen col capt lt sgt rev hon herr monsieur
    """.split()
)
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_DEGREES = frozenset("phd md esq qc kc mp obe cbe mbe cpa".split())
_LEGAL_FORMS = {each: each for each in "inc corp co ltd plc pty llc llp lp ag gmbh kg se sa sarl spa srl".split()}
_LEGAL_FORMS |= {each: each for each in "nv bv ab asa oy oyj kk bhd oao ooo zao pjsc jsc".split()}
_LEGAL_FORMS |= {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd", "cie": "co"}
_SPELLED_OUT = {
    "intl": "international",
    "natl": "national",
    "bros": "brothers",
    "assn": "association",
    "dept": "department",
    "cos": "companies",
    "mfg": "manufacturing",
    "univ": "university",
    "saint": "st",
    "organisation": "organization",
}
_POSSESSIVE = re.compile(r"['’]s?$", re.IGNORECASE)
_DOTTED = re.compile(r"\b[a-z](?:\.[a-z]\b)+|\bs\.p\.a\b")
_NICKNAME = re.compile(r"""\s(?:"[^"]*"|'[^']*'|\([^()]*\))(?=\s|$)""")
_WORD = re.compile(r"[a-z0-9]+")
_PERSON_WORD = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_KEY = re.compile(r"(person|organization|place):([a-z0-9-]+(?:_[a-z0-9-]+)*)(?:\.([a-z]+))?(@\d+)?")


class ParsedKey(NamedTuple):
    kind: str
    words: tuple[str, ...]
    suffix: str = ""
    namesake: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{'_'.join(self.words)}{'.' * bool(self.suffix)}{self.suffix}{self.namesake}"

    @property
    def head(self) -> str:
        """The word that all its variants share."""
        return self.words[-1 if self.kind == PERSON else 0]


@lru_cache(_REMEMBERED)
def parsed(key: str) -> ParsedKey:
    match = _KEY.fullmatch(key)
    if not match:
        return ParsedKey(ADDRESS, (key.partition(":")[2],))
    return ParsedKey(match[1], tuple(match[2].split("_")), match[3] or "", match[4] or "")


@lru_cache(_REMEMBERED)
def block_of(key: str) -> str:
    """Only keys of one block can be variants of each other, so merging never looks at the whole collection."""
    name = parsed(key)
    return key if name.kind == ADDRESS else skeleton(name.head)


def _plain(name: str) -> str:
    if name.isascii() and "'" not in name:
        return name.strip().lower()
    return anyascii(_POSSESSIVE.sub("", name.strip())).lower()


@lru_cache(_REMEMBERED)
def key_of(kind: str, name: str) -> ParsedKey | None:
    """None for what is no name, such as a bare title or number."""
    key = _person(name) if kind == PERSON else _body(kind, name)
    letters = "".join(key.words)
    is_name = 1 < len(letters) <= LONGEST_NAME and not letters.isdigit() and len(name) <= LONGEST_NAME
    return key if is_name and (kind != PERSON or len(key.head) > 1) else None


def _person(name: str) -> ParsedKey:
    parts = [_PERSON_WORD.findall(part.replace("'", "")) for part in _NICKNAME.sub("", _plain(name)).split(",")]
    suffix = next((word for part in parts for word in part[-1:] if word in _GENERATIONS), "")
    parts = [[word for word in part if word not in _GENERATIONS and word not in _DEGREES] for part in parts]
    parts = list(filter(None, parts))
    words = [word for part in (parts[1::-1] if len(parts) > 1 else parts) for word in part]
    # A title is also a surname, as in Igor Judge.
    while words and words[0] in TITLES:
        if words.pop(0) in WOMENS_TITLES and len(words) == 1:
            suffix = MARRIED
    return ParsedKey(PERSON, tuple(words), suffix)


def _body(kind: str, name: str) -> ParsedKey:
    if "." in (text := _plain(name)):
        text = _DOTTED.sub(lambda match: match[0].replace(".", ""), text)
    words = [_SPELLED_OUT.get(word, word) for word in _WORD.findall(text.replace("'", "").replace("&", " and "))]
    words, suffix = words[1:] if words[:1] == ["the"] else words, ""
    while kind == ORGANIZATION and words and (words[-1] in _LEGAL_FORMS or (suffix and words[-1] == "and")):
        form = _LEGAL_FORMS.get(words.pop(), "")
        suffix = suffix or form
    return ParsedKey(kind, tuple(words), suffix)


def address_key(address: str) -> str:
    return f"{ADDRESS}:{''.join(address.lower().split())[:LONGEST_NAME]}"


def as_label(key: ParsedKey, spelling: str) -> str:
    """A spelling without what a heading does not need: a title, inversion, a possessive."""
    words = _POSSESSIVE.sub("", spelling).split()
    if key.kind == PERSON:
        surname, comma, rest = " ".join(words).partition(", ")
        if comma and _plain(rest).replace(".", "") not in _GENERATIONS | _DEGREES:
            words = f"{rest} {surname}".split()
        while words[1:] and key.suffix != MARRIED and words[0].lower().rstrip(".") in TITLES:
            del words[0]
    label = " ".join(words)
    return label.title() if label.islower() or (label.isupper() and (key.kind == PERSON or words[1:])) else label
