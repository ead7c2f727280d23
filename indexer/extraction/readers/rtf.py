"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from indexer.extraction.reading import File, Findings, Reading
from ontology.text.decoding import decode

_HEXADECIMAL = re.compile(r"(?<=[\s}])(?:[0-9a-fA-F]{64,}+\s*+){4,}")
"""Pictures, which make up most of a large file and which the parser would walk character by character."""
_HIDDEN_TEXT = re.compile(r"\{(?:\\\*)?\\(?:footnote|shptxt)\b ?")
_CREATED = re.compile(r"\\creatim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")


def read_rtf(file: File) -> Reading:
    data = file.stream.read()
    # Binary pictures are counted in bytes, so each byte has to stay one character.
    source = _HEXADECIMAL.sub("", data.decode("latin-1") if b"\\bin" in data else decode(data))
    created = _CREATED.search(source)
    yield Findings(
        text=_plain(_HIDDEN_TEXT.sub("{ ", source)),
        title=_field(source, "title"),
        author=_field(source, "author"),
        date="-".join(created.groups()) if created else "",
        keywords=[_field(source, "keywords")],
    )


def _field(source: str, name: str) -> str:
    found, code_page = re.search(rf"\{{\\{name}\b([^{{}}]*)\}}", source), _CODE_PAGE.search(source, 0, 200)
    return _plain(f"{{{code_page[0] if code_page else ''} {found[1]}}}") if found else ""


def _plain(source: str) -> str:
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes a character outside the basic plane as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
