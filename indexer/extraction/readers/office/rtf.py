"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from indexer.extraction.reading import File, Findings, Reading, picture_parts
from ontology.text.decoding import decode

_HEXADECIMAL = re.compile(r"(?<=[\s}])(?:[0-9a-fA-F]{64,}+\s*+){4,}")
"""Pictures, which make up most of a large file and which the parser would walk character by character."""
_FOOTNOTE = re.compile(r"\{(?:\\\*)?\\footnote\b ?")
_HIDDEN_TEXT = re.compile(r"\{(?:\\\*)?\\(?:shptxt|annotation|(?:header|footer)[lrf]?)\b ?")
_SHAPE = re.compile(r"\{(?:\\\*)?\\shp(?:inst|grp)?\b")
"""The parser passes over all these groups, so they are made ordinary ones."""
_PICTURE = re.compile(r"\\(png|jpeg)blip(?:\\\w+-?\d* ?|\{[^{}]{0,100}\})*+([0-9a-fA-F\s]++)")
_OBJECT = re.compile(r"\\objemb\b(?![^}]{0,200}Equation)")
_DELETED = re.compile(
    r"\{(?<!\\\{)(?:\\(?!deleted)[a-z]++-?\d*+\s*+)*+\\deleted\b(?:[^{}\\]++|\\(?!plain|deleted0)[\s\S])*+\}"
)
"""A group that is a tracked deletion from its first word to its end."""
_ASIDE = re.compile(r'HYPERLINK\s+"([^"{}]+)"|(?:wzDescription\}\s*\{\\sv|\\ffl)\b([^{}]*)')
"""The address of a link; the description of a picture, or a choice in a form."""
_CREATED = re.compile(r"\\creatim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")


def read_rtf(file: File) -> Reading:
    yield rtf_findings(file.stream.read())


def rtf_findings(data: bytes) -> Findings:
    # Binary pictures are counted in bytes, so each byte has to stay one character.
    whole = data.decode("latin-1") if b"\\bin" in data else decode(data)
    source = _DELETED.sub("", _HEXADECIMAL.sub("", whole))
    created = _CREATED.search(source)
    pictures = ((f"picture.{found[1]}", re.sub(r"\s", "", found[2])) for found in _PICTURE.finditer(whole))
    return Findings(
        text=_plain(_HIDDEN_TEXT.sub(r"{\\par ", _FOOTNOTE.sub("{ ", _SHAPE.sub("{", source)))),
        parts=picture_parts((name, bytes.fromhex(digits[: len(digits) // 2 * 2])) for name, digits in pictures),
        failure="the objects that are embedded in it are not read: save it as DOCX" * bool(_OBJECT.search(source)),
        title=_field(source, "title"),
        author=_field(source, "author"),
        date="-".join(created.groups()) if created else "",
        keywords=[_field(source, "keywords")],
        asides=[_field(source, "subject"), _field(source, "doccomm")]
        + [_fragment(source, "".join(each)) for each in dict.fromkeys(_ASIDE.findall(source))],
    )


def _field(source: str, name: str) -> str:
    found = re.search(rf"\{{\\{name}\b([^{{}}]*)\}}", source)
    return _fragment(source, found[1]) if found else ""


def _fragment(source: str, fragment: str) -> str:
    code_page = _CODE_PAGE.search(source, 0, 200)
    return _plain(f"{{{code_page[0] if code_page else ''} {fragment}}}")


def _plain(source: str) -> str:
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes a character outside the basic plane as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
