"""The tokenizer, and the spelling under which words and names are looked up.

No token holds white space and none depends on what lies beyond it, so a caller may split a text at white space and
tokenize each distinct piece once. A hyphen between two words is a gap like a space: "ice-cream" is "ice cream".
"""

import re
from functools import cache

from ontology.text.normal_forms import normalize

TITLES = frozenset(
    """adm amb capt cmdr col cpl dr fr gen gov hon lt maj messrs mlle mme mr mrs ms mt pres prof rep rev sen sgt st
    supt""".split()
)
"""Abbreviations that stand before a name, so that their full stop never ends a sentence."""

ABBREVIATIONS = TITLES | frozenset(
    """al approx assn ave blvd bros ca cf co corp cos dept eq esq etc fig figs ft govt inc jr ltd mfg pp pty rd sr univ
    viz vol vols vs jan feb apr aug sep sept oct nov dec
    ala ariz calif colo conn fla ga ky md mich minn neb nev okla tenn va vt wis wyo""".split()
)
"""Words that keep their full stop."""

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u00ad"
_LETTER = rf"[^\W_{_UNSPACED}]"
_RUN = rf"{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+"

_TOKEN = rf"""(
      [A-Za-z0-9]++(?![^\s,;)"<>-]|,\d) | [,;()"<>]                     # a shortcut for most tokens
    | (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]                  # an address
    | (?:[^\W\d_]\.){{2,}}+(?:[A-Z](?!\w))? | [A-Z]\.[A-Z](?!\w)          # U.S.A., e.g., U.S
    | (?=\w{{1,9}}+\.) (?:[A-Z]|(?i:{"|".join(sorted(ABBREVIATIONS))}))\.(?![a-z0-9.])  # J., Mr., Inc.
    | ['’][sS](?!\w)
    | {_RUN}
      (?: (?: _++ | [&@] | ['’](?![sS](?!\w)) | \.(?![A-Z][a-z]) | (?<=\d)[,:/](?=\d) ) {_RUN} )*+  # AT&T, 1,000.5
      (?: (?<=[A-Za-z]) (?:\+\+|\#) (?!\w) )?                           # C++
    | -{{2,}} | \.{{2,}}
    | (?!(?<=\w)[-‐‑]\w)\S
    )"""

_PLAIN = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "\u00ad": None})
_ACCENTS = re.compile("[\u0300-\u036f]")


@cache
def token_pattern() -> re.Pattern[str]:
    """The whole is a group, so that `split` gives the tokens as well as the gaps. It is slow to compile."""
    return re.compile(_TOKEN, re.VERBOSE)


def tokenize(text: str) -> list[str]:
    return token_pattern().findall(text)


def fold(word: str) -> str:
    """Remove differences of letter case and accents."""
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", normalize("NFKD", word)).casefold().translate(_PLAIN)


def token_key(token: str) -> str:
    """How the lexicon spells a token: folded, and without the full stops of an abbreviation."""
    folded = fold(token)
    return folded.replace(".", "") if "." in folded and folded[0].isalpha() else folded


def name_words(name: str) -> list[str]:
    """The words under which a name is filed, which are those that the tagger sees where a text uses the name."""
    if name.isascii() and name.replace(" ", "").isalnum():
        return name.lower().split()
    words = [token_key(token) for token in tokenize(name)]
    return words[:-1] if words[-1:] == ["."] else words
