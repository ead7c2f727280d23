"""What is done to the text of a query before Oxigraph runs it."""

import re
import secrets
from contextlib import suppress

from pyoxigraph import Store

from skmt.rdf.vocabulary import PREFIXES

_IRI = r'<[^<>"{}|^`\\\x00-\x20]*+>'
_IRI_OR_COMMENT = rf"{_IRI}|#[^\r\n]*+"
_STRINGS = [rf"{mark * 3}(?:\\.|(?!{mark * 3})[^\\])*+{mark * 3}|{mark}(?:\\.|[^\\{mark}])*+{mark}" for mark in "\"'"]
_LEFT_ALONE = "|".join([_IRI_OR_COMMENT, *_STRINGS])
_LOCAL_NAME = r":(?:[\w%:-]|\\.)++(?:\.++(?:[\w%:-]|\\.)++)*+"
_NAME = rf"(?:{_IRI}|[\w-]*+{_LOCAL_NAME})"
_DOTTED = re.compile(rf"{_LEFT_ALONE}|(?<!\b_)({_LOCAL_NAME})", re.DOTALL)
_CLIMB = re.compile(
    rf"{_LEFT_ALONE}|((?:[?$]\w++\s|;)\s*+{_NAME})\s*+/(\s*+{_NAME}[*+]\s*+{_NAME})(?!\s*+[,#])", re.DOTALL
)
_UPDATE = re.compile(
    rf"(?:\s|{_IRI_OR_COMMENT}|BASE|PREFIX\s*[\w.-]*:)*+(?:INSERT|DELETE|WITH|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)",
    re.IGNORECASE,
)


def _spellings(letters: str) -> str:
    """SPARQL lets any character be written as its code point."""
    return "".join(rf"(?:{letter}|\\u0*(?:{ord(letter):x}|{ord(letter.upper()):x}))" for letter in letters)


_START_OF_SERVICE = re.compile(f"{_spellings('serv')}(?={_spellings('ice')})", re.IGNORECASE)


def with_escaped_dots(query: str) -> str:
    """Oxigraph takes only one dot in a prefixed name, against the standard, and `wn:car.n.01` has two."""
    return _DOTTED.sub(lambda match: re.sub(r"(?<!\\)\.", r"\\.", match[1]) if match[1] else match[0], query)


def with_nested_paths(query: str) -> str:
    """Turns `?d a/b* C` into `?d a [ b* C ]`, which means the same.

    Given the first, Oxigraph climbs from every tag of every document; given the second, it starts from C.
    """
    return _CLIMB.sub(lambda match: f"{match[1]} [{match[2]} ]" if match[1] else match[0], query)


def is_update(query: str) -> bool:
    """Only for a clear message: the store is opened read-only, and is given nothing but queries."""
    return bool(_UPDATE.match(query))


def may_call_service(query: str) -> bool:
    """Lets Oxigraph's own parser tell the keyword from the same letters in a string, a name or a comment.

    With random letters put into each "service", those stay valid, and a SERVICE clause becomes a syntax error.
    """
    filler = "".join(secrets.choice("ghijklmnopqrstuvwxyz") for _ in range(16))
    disarmed = _START_OF_SERVICE.sub(lambda match: match[0] + filler, query)
    if disarmed != query:
        try:
            with suppress(OSError, RuntimeError):  # It was parsed; the real run reports what else is wrong.
                Store().query(disarmed, prefixes=PREFIXES)
        except SyntaxError:
            return True
    return False
