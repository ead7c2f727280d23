"""What a token's spelling alone tells: its letter case, its kind, and the singulars it may have."""

from ontology.text.tokens import ABBREVIATIONS, TITLES

# Letter cases. Numbers, punctuation and many scripts have none.
LOWER, CAPITALISED, CAPITALS, UNCASED = range(4)

# Kinds of token, as bits.
WORD = 1
NUMBER = 2
FUNCTION = 4
"""An article, pronoun, preposition, conjunction or auxiliary."""
STOP = 8
"""Punctuation that ends a sentence."""
CLOSER = 16
OPENER = 32
"""A mark after which a capital letter says nothing, such as a quotation mark or a bullet."""
ABBREVIATION = 64
TITLE = 128
"""An abbreviation or initial that stands before a name."""
POSSESSIVE = 256

FUNCTION_WORDS = frozenset(
    """a an the this that these those each every some any no all both either neither such another
    i you he she it we they me him her us them my your his its our their who whom whose which what there here
    of in on at by for with from to into onto upon over under about above below between among through during before
    after against without within across along around behind beyond near off out up down per via toward towards vs
    and or but nor so yet if as than because while when where why how although though unless until since whether
    am is are was were be been being do does did has have had will would shall should can could may might must not
    also however then thus""".split()
)

_MARKS: dict[str, int] = {}
for _kind, _marks in ((STOP, ".!?…。！？؟।"), (CLOSER, "\"'”’»)]"), (OPENER, "\"'“‘«`:*•·▪–—-#>|")):
    for _mark in _marks:
        _MARKS[_mark] = _MARKS.get(_mark, 0) | _kind

_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("hes", "h"), ("oes", "o"))


def case_of(token: str) -> int:
    if token.islower():
        return LOWER
    if token.isupper():
        return CAPITALS if len(token.rstrip(".")) > 1 else CAPITALISED
    return UNCASED if token.lower() == token else CAPITALISED


def kind_of(token: str, key: str) -> int:
    if key == "'s":
        return POSSESSIVE
    if not token[0].isalnum():
        return _MARKS.get(token[0], 0)
    if token[0].isdigit():
        return NUMBER
    if token[-1] != ".":
        return WORD | FUNCTION if key in FUNCTION_WORDS else WORD
    if len(key) == 1 or key in TITLES:
        return WORD | ABBREVIATION | TITLE
    return WORD | ABBREVIATION if key in ABBREVIATIONS or token.count(".") > 1 else WORD


def regular_singulars(key: str) -> list[str]:
    """What the word might be the plural of, the likeliest first."""
    if key.endswith("men"):
        return [key[:-2] + "an"]
    if len(key) < 3 or key[-1] != "s" or key[-2] == "s":
        return []
    return [key[: -len(plural)] + singular for plural, singular in _PLURAL_ENDINGS if key.endswith(plural)]
