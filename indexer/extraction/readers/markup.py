"""XML of any vocabulary, with the headers of TEI, JATS and Dublin Core understood."""

import re
from dataclasses import replace
from html.entities import html5
from xml.sax.saxutils import escape

from lxml import etree

from indexer.extraction.packages import (
    Element,
    all_text,
    attribute,
    dublin_core,
    first_text,
    parse_xml,
    texts,
    without_tags,
)
from indexer.extraction.readers.plain import text_of
from indexer.extraction.reading import File, Findings, Reading
from indexer.extraction.withholding.screening import screen_markup

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_INLINE = {"w", "pc", "c", "hi", "emph", "persName", "placeName", "orgName", "choice", "italic", "bold", "tspan"}
_PHRASES = {*_INLINE, "name", "string-name", "subst", "app"}
"""Their parts, such as a forename and a surname or two readings of a word, stay in the sentence."""
_BLOCKS = {"p", "l", "head", "item", "note", "cell", "div", "title", "speaker", "td", "li", "fw"}
_BREAKS = {"lb", "pb", "cb", "br", "break"}
_WITH_CODE = ("{*}svg", "{*}html")
"""In these, `style` and `script` hold code. In other vocabularies, such as EndNote's, they hold text."""
_WORDED = {"text", "title", "label", "alt", "caption", "body", "description", "summary", "note", "_note"}
"""The attributes in which outlines, mind maps and exported messages keep their words."""
_NAMED = {"mxCell": "value", "diagram": "name", "Worksheet": "Name"}
"""The shapes and pages of draw.io, and the sheets of Excel 2003."""
_DECLARED_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"<]{0,500})"|'([^'<]{0,500})')""")
_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)(?:([\w.-]+);)?")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_PROLOG = re.compile(r"\A(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+", re.DOTALL)
_PARAGRAPH = "\u2029"


def read_xml(file: File) -> Reading:
    source = text_of(file).strip()
    if not source.startswith("<"):
        yield Findings(source)
        return
    screen_markup(source)
    # Corpora and logs often string several documents together, and a parser would stop after the first.
    body = _PROLOG.sub("", _with_entities(source, file))
    wrapper = parse_xml(f"<file>{body}</file>".encode(errors="replace"))
    root = wrapper[0] if len(wrapper) == 1 and not (wrapper[0].tail or "").strip() else wrapper
    etree.strip_elements(root, "{*}binary", "{*}binaryObject", with_tail=False)
    for part in list(root.iter(*_WITH_CODE)):
        etree.strip_elements(part, "{*}style", "{*}script", with_tail=False)
    for scan in list(root.iter("{*}alto")):
        _spell_out_alto(scan)
    worded = (str(value) for each in root.iter() for name, value in each.items() if name.lower() in _WORDED)
    names = (attribute(each, _NAMED[each.tag.rpartition("}")[2]]) for each in root.iter(*("{*}" + n for n in _NAMED)))
    unseen = "\n".join(dict.fromkeys([*worded, *map(without_tags, names)]))
    _mark_boundaries(root)
    header = root.find("{*}teiHeader")
    if header is None:
        front = root.find("{*}front/{*}article-meta")
        findings = replace(dublin_core(root), asides=()) if front is None else _jats(front)
    else:
        findings = replace(_tei(header), rest=_text(header))
        root.remove(header)
    declared = (element.get(_LANGUAGE) for element in [root, *root.iterfind("{*}text")])
    language = next(filter(None, declared), findings.language)
    yield replace(findings, text=_text(root), rest=f"{findings.rest}\n\n{unseen}", language=language)


def _with_entities(source: str, file: File) -> str:
    """Spell out the entities of DTDs that are never fetched, and the file's own, one level deep."""
    own = {found[1]: found[2] or found[3] or "" for found in _DECLARED_ENTITY.finditer(source)}
    length = 0

    def spell(found: re.Match[str]) -> str:
        nonlocal length
        if not found[1]:
            return "&amp;"
        spelled = _REFERENCE.sub(" ", own[found[1]]) if found[1] in own else escape(html5.get(f"{found[1]};", " "))
        length += len(spelled)
        file.job.check_length(length)
        return spelled

    parts = _CDATA.split(source)
    parts[::2] = [_REFERENCE.sub(spell, part) for part in parts[::2]]
    return "".join(parts)


def _spell_out_alto(scan: Element) -> None:
    """ALTO, in which libraries keep the text of their scans, has each word in an attribute."""
    etree.strip_elements(scan, "{*}Description")
    for block in list(scan.iter("{*}TextBlock")):
        block.text = " ".join(map(_alto_word, block.iter("{*}String", "{*}HYP"))).replace(" \xad ", "")
        del block[:]


def _alto_word(word: Element) -> str:
    """Both halves of a divided word may name the whole. The hyphen between them has no text of its own."""
    if (whole := word.get("SUBS_CONTENT")) and word.get("SUBS_TYPE") in ("HypPart1", "HypPart2"):
        return whole if word.get("SUBS_TYPE") == "HypPart1" else ""
    return "\xad" if word.tag.endswith("HYP") else word.get("CONTENT", "")


def _mark_boundaries(root: Element) -> None:
    """An element inside running text continues it; any other is a paragraph of its own."""
    for parent in root.iter(etree.Element):
        if not len(parent):
            continue
        running = any(text and text.strip() for text in [parent.text, *(child.tail for child in parent)])
        row, is_phrase = parent.get("y"), parent.tag.rpartition("}")[2] in _PHRASES
        for child in parent.iterchildren(etree.Element):
            name = child.tag.rpartition("}")[2]
            if name in _BREAKS:
                child.text = "" if child.get("break") == "no" else " "
            elif name in _BLOCKS or not (running or name in _INLINE):
                gap = " " if is_phrase and name not in _BLOCKS else _PARAGRAPH
                child.text, child.tail = gap + (child.text or ""), gap + (child.tail or "")
            elif name == "tspan" and (child.get("y", row) != row or (child.get("x") and child.get("dy"))):
                child.text, row = " " + (child.text or ""), child.get("y", row)
            elif name == "w" and not child.tail:
                child.tail = " "


def _text(root: Element) -> str:
    return "\n\n".join(filter(None, (" ".join(part.split()) for part in all_text(root).split(_PARAGRAPH))))


def _tei(header: Element) -> Findings:
    statement = next(header.iter("{*}titleStmt"), header)
    # The date of the work itself comes before that of its electronic edition.
    places = (f".//{{*}}{place}//{{*}}date" for place in ("creation", "sourceDesc", "publicationStmt"))
    dates = (date.get("when") or all_text(date) for place in places for date in header.iterfind(place))
    return Findings(
        title=first_text(statement, "title"),
        author="; ".join(texts(statement, "author")),
        date=next(dates, ""),
        language=next((language.get("ident", "") for language in header.iter("{*}language")), ""),
        keywords=texts(header, "term"),
    )


def _jats(front: Element) -> Findings:
    names = front.iterfind(".//{*}contrib/{*}name")
    published = next(front.iter("{*}pub-date"), front)
    return Findings(
        title=first_text(front, "article-title"),
        author="; ".join(f"{first_text(name, 'given-names')} {first_text(name, 'surname')}" for name in names),
        date="-".join(filter(None, (first_text(published, part) for part in ("year", "month", "day")))),
        keywords=texts(front, "kwd"),
    )
