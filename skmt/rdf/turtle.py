"""Terms and statements spelled in the part of Turtle that is also N3, and that every other format can carry."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from skmt.rdf.vocabulary import PREFIXES

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NEEDS_NO_ESCAPE = re.compile(r"[ !#-\[\]-~]*")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_SCHEME_AND_HOST = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*:(?://[^/?#]*)?)?(.*)", re.DOTALL)
# Turtle allows more in a prefixed name, but not every N3 reader does.
_PREFIXED = re.compile(f"({'|'.join(map(re.escape, PREFIXES.values()))})([A-Za-z0-9_]+(?:[.-][A-Za-z0-9_]+)*)")
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_PUNCTUATION = "!$&'()*+,;=:@/"


def xml_safe(text: str) -> str:
    """Put a space for each character that XML cannot hold, so that offsets stay true."""
    return _NOT_IN_XML.sub(" ", text)


def literal(text: str) -> str:
    return f'"{text}"' if _NEEDS_NO_ESCAPE.fullmatch(text) else str(Literal(xml_safe(text)))


def decimal(number: float) -> str:
    """To three places, in the canonical spelling, which a store gives back unchanged."""
    digits = f"{number:.3f}".rstrip("0")
    return f'"{digits[:-1]}"^^xsd:decimal' if digits[-1] == "." else digits


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def valid_iri(address: str) -> str:
    """The address itself if it is an IRI; if not, with the offending characters percent-encoded."""
    if address.isprintable() and is_iri(address):
        return address
    start, rest = _SCHEME_AND_HOST.findall(address)[0]
    encoded = "#".join(escaped(part, "%?") for part in _STRAY_PERCENT.sub("%25", rest).split("#", 1))
    return start + encoded if is_iri(start + encoded) else f"urn:skmt:address:{escaped(address)}"


def escaped(text: str, also_safe: str = "") -> str:
    return quote(text, safe=_PUNCTUATION + also_safe, errors="surrogatepass")


def name(iri: str) -> str:
    """A valid IRI, with a prefix if one fits."""
    match = _PREFIXED.fullmatch(iri)
    return f"{_PREFIX_OF[match[1]]}:{match[2]}" if match else f"<{iri}>"


def statements(subject: str, properties: Iterable[tuple[str, str]]) -> str:
    """A paragraph about one subject. A property whose objects are an empty string is left out."""
    lines = " ;\n    ".join([f"{predicate} {objects}" for predicate, objects in properties if objects])
    return f"\n{subject} {lines} .\n"


def objects(terms: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(terms))
