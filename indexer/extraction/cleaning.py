"""Tidy what a reader found, once, into a document's content."""

import re
import string
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from indexer.extraction.content import Content
from indexer.extraction.dates import iso_date
from indexer.extraction.formats import BY_SUFFIX, Format
from indexer.extraction.reading import Findings
from indexer.extraction.spans import cut
from indexer.extraction.withholding.screening import screened
from ontology.text.normal_forms import normalize

_LONGEST_FIELD = 300
_MOST_KEYWORDS = 50
_GAP = "\n\n"

_INVISIBLE = "\0\xad\u200b\u2060\ufeff\ufffe\uffff"
_CONTROLS = [*range(1, 9), *range(14, 32), *range(0x7F, 0xA0)]
_REPLACEMENTS = (
    dict.fromkeys(map(chr, _CONTROLS), " ")
    | dict.fromkeys("\xa0\u202f", " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | dict.fromkeys(_INVISIBLE, "")
    | {chr(code): normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_UNTIDY = re.compile(f"[{re.escape(''.join(_REPLACEMENTS))}\ud800-\udfff]")
_TIDY_ASCII = b"\t\n" + bytes(range(32, 127))
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")

_BASE64 = (string.ascii_letters + string.digits + "+/").encode()
_IN_BASE64 = bytes(byte in _BASE64 for byte in range(256))
_LONG_RUN = b"\1" * 60
_ENCODED = re.compile(
    r"(?<![A-Za-z0-9+/])(?:(?:[A-Za-z0-9+/]{60,}+(?:[\s>]|\\[rn])++){2,}+(?:[A-Za-z0-9+/]*=+)?|[A-Za-z0-9+/]{200,}+=*)"
    r"|(?<=\n)((?:M[ -`]{60}\n){2,}+(?:[ -`]{1,61}\n){0,2}(?=end))"
)
"""Base64, in lines or in one run, and uuencoded files."""
_MIX = [re.compile(each) for each in ("[a-z]", "[A-Z]", "[0-9+/]")]

_JUNK_TITLE = re.compile(
    r"microsoft (?:office )?(?:word|powerpoint|excel) - .*"
    r"|\(?(?:untitled|unbenannt|unknown|no title|ohne titel|sans titre|sin título|title|none|null|anonymous"
    r"|unspecified|(?:new |word |untitled )?(?:doc|document|dokument|presentation|spreadsheet|page)|book|slide|folie"
    r"|layout|powerpoint[ -]pr[eä]sentation|présentation powerpoint|no slide title)[-_ ]?\d*\)?"
    rf"|(?:[a-z]:\\|/\w+/).*|\S*\.(?:{'|'.join(BY_SUFFIX)}|dvi|tex|indd|qxd|qxp|cdr|eps|ps|wpd|tmp|exe)"
    r"|.*\.(?:docx?|pptx?|xlsx?|pdf|rtf|od[tps]|pmd|p65|cdr|sla|afpub|dwg|tiff?)|.*\.(?:indd|qx[dp])(?![a-z]).*"
    r"|[\W_]*",
    re.IGNORECASE,
)
_JUNK_AUTHOR = re.compile(
    r"\(?(?:unknown|anonymous|(?:microsoft office |windows )?user|admin(?:istrator)?|owner|author|none)\)?"
    r"|python-docx|openpyxl|apache poi",
    re.IGNORECASE,
)
_JUNK_ASIDE = re.compile(r"\(?unspecified\)?|generated (?:by|using) python-\w+|\w+ (?:DIGITAL CAMERA|DSC)|default")
_WORD = re.compile(r"\w+")
_LANGUAGES = {
    name: names[:2]
    for names in (
        *("en eng english", "de deu ger german deutsch", "fr fra fre french français", "es spa spanish español"),
        *("it ita italian", "pt por portuguese", "nl nld dut dutch", "ru rus russian", "pl pol polish", "tr tur"),
        *("zh zho chi chinese", "ja jpn japanese", "ko kor", "ar ara arabic", "sv swe", "da dan", "no nor", "fi fin"),
        *("cs ces cze", "el ell gre", "hu hun", "ro ron rum", "la lat latin", "uk ukr", "he heb", "hi hin", "ca cat"),
    )
    for name in names.split()
}


def clean(text: str) -> str:
    """Text without control characters, lone surrogates, ligatures and soft hyphens, in composed form."""
    if text.isascii() and not text.encode().translate(None, _TIDY_ASCII):
        return text.strip()
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    text = _UNTIDY.sub(lambda found: _REPLACEMENTS.get(found[0], "\ufffd"), text.replace("\r\n", "\n"))
    return normalize("NFC", text).strip()


def to_content(findings: Findings, format: Format, name: str, member: tuple[str, ...], size: int) -> Content:
    """Raises `WithheldError` for a file of secrets."""
    pages = [clean(page) for page in findings.pages]
    main, rest = _GAP.join(pages) if any(pages) else clean(findings.text), findings.rest and clean(findings.rest)
    if findings.asides:
        rest = _GAP.join(filter(None, [rest, *_with_new_words(findings.asides, main, rest, findings.title)]))
    offsets = accumulate((len(page) + len(_GAP) for page in pages[:-1]), initial=0) if any(pages) else ()
    title, author = _field(findings.title), _field(findings.author)
    content = Content(
        type=format.type,
        media_type=format.media_type,
        text=main + _GAP + rest if main and rest else main or rest,
        main_length=len(main) if rest else None,
        title="" if is_junk_title(title) and format.type != "email" else title,
        author="" if _JUNK_AUTHOR.fullmatch(author) else author,
        date=findings.date and iso_date(findings.date),
        language=findings.language and language_code(findings.language),
        keywords=_keywords(findings.keywords) if findings.keywords else (),
        pages=tuple(offsets),
        outline=findings.outline,
        member=member,
        size=size,
        failure=findings.failure,
        needs_ocr=findings.needs_ocr,
        mail=findings.mail,
    )
    return _without_encoded_data(screened(content, name))


def _with_new_words(asides: Iterable[str], *texts: str) -> list[str]:
    written = [each for each in dict.fromkeys(map(clean, asides)) if not _JUNK_ASIDE.fullmatch(each)]
    # Splitting first leaves the slower search only what differs.
    known = set(_WORD.findall(" ".join(set(" ".join(texts).split())).lower())) if any(written) else set()
    return [each for each in written if not known.issuperset(_WORD.findall(each.lower()))]


def _without_encoded_data(content: Content) -> Content:
    text = content.text
    if _LONG_RUN not in text.encode().translate(_IN_BASE64) and "begin 6" not in text:
        return content
    # Hashes and the sequences of genes have letters of one case, or no digits.
    runs = [found for found in _ENCODED.finditer(text) if found[1] or all(each.search(found[0]) for each in _MIX)]
    if any(found[1] for found in runs):
        content = replace(content, failure=content.failure or "a uuencoded file in it is not read")
    return cut(content, [found.span() for found in runs]) if runs else content


def is_junk_title(title: str) -> bool:
    """Whether a program, not a person, wrote it: a placeholder or a file's name."""
    return bool(_JUNK_TITLE.fullmatch(title[:_LONGEST_FIELD].strip()))


def _field(value: str) -> str:
    return value and " ".join(clean(value[: 10 * _LONGEST_FIELD]).split())[:_LONGEST_FIELD]


def _keywords(lists: Iterable[str]) -> tuple[str, ...]:
    # With semicolons between them, keywords may hold commas: "Kant, Immanuel; ethics".
    words = (_field(word) for each in lists for word in each.split(";" if ";" in each else ","))
    return tuple(dict.fromkeys(filter(None, words)))[:_MOST_KEYWORDS]


def language_code(declared: str) -> str:
    name = re.split(r"[-_,; ]", declared.strip().lower())[0]
    return _LANGUAGES.get(name) or (name if re.fullmatch("[a-z]{2}", name) else "")
