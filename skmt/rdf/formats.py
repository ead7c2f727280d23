"""The formats of an export. The model is written in Turtle, and Oxigraph translates it a piece at a time."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Quad, RdfFormat, parse, serialize

from ontology.errors import SkmtError
from skmt.rdf.vocabulary import DECLARATIONS, PREFIXES

FORMATS = {
    "n3": RdfFormat.N3,
    "turtle": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "xml": RdfFormat.RDF_XML,
}

_PIECE_CHARACTERS = 1 << 16
_XML_END = b"</rdf:RDF>"


def format_named(name: str) -> RdfFormat:
    """By its name or its files' ending."""
    found = FORMATS.get(name.lower()) or RdfFormat.from_extension(name.lower())
    if found not in FORMATS.values() or found is None:
        raise SkmtError(f"There is no RDF format {name!r}. Use one of {', '.join(FORMATS)}.")
    return found


def triples(turtle: str) -> Iterator[Quad]:
    """Of paragraphs of the model, whose IRIs need no second check."""
    return parse(DECLARATIONS + turtle, RdfFormat.TURTLE, lenient=True)


def pieces(paragraphs: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    length = 0
    for paragraph in paragraphs:
        held.append(paragraph)
        length += len(paragraph)
        if length >= _PIECE_CHARACTERS:
            yield "".join(held)
            held, length = [], 0
    if held:
        yield "".join(held)


def written(paragraphs: Iterable[str], format: RdfFormat) -> Iterator[bytes]:
    """One file in that format, in chunks."""
    if format in (RdfFormat.N3, RdfFormat.TURTLE):
        yield DECLARATIONS.encode()
        yield from map(str.encode, pieces(paragraphs))
    elif format == RdfFormat.N_TRIPLES:
        yield from (_serialized(piece, format) for piece in pieces(paragraphs))
    elif format == RdfFormat.JSON_LD:
        yield b"["
        for number, piece in enumerate(pieces(paragraphs)):
            yield (b",\n" if number else b"") + _serialized(piece, format)[1:-1]
        yield b"]\n"
    else:
        empty = _serialized("", format, PREFIXES)
        start = empty[: empty.rindex(_XML_END)].rstrip()
        yield start
        for piece in pieces(paragraphs):
            elements = _serialized(piece, format, PREFIXES)[len(start) : -len(_XML_END)].rstrip()
            yield keep_returns(elements)
        yield b"\n" + _XML_END + b"\n"


def keep_returns(xml: bytes) -> bytes:
    """Oxigraph writes a carriage return as it is, which an XML reader must take for a line feed."""
    return xml.replace(b"\r", b"&#13;")


def _serialized(turtle: str, format: RdfFormat, prefixes: dict[str, str] | None = None) -> bytes:
    return serialize(triples(turtle), format=format, prefixes=prefixes) or b""
