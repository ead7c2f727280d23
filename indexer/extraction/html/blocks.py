"""Cut a page's visible text into blocks, remembering the elements around each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from indexer.extraction.html.nesting import INLINE, flattened, with_fewer_attributes
from indexer.extraction.withholding.spelling import PASSWORD_ENTRY, field_text

_UNSEEN = {"script", "style", "template", "svg", "iframe", "canvas", "audio", "video", "title", "datalist", "-comment"}
_UNSEEN |= {"rt", "rp"}  # A gloss would stand inside its word.
_CODE = ("style", "script")
_PASSWORD = "[type=password], [autocomplete*=password]"
"""A password that its form reveals has the type `text`, but keeps its `autocomplete`."""
_NOT_TYPED = "[type=hidden], [type=checkbox], [type=radio], [type=range], [type=color], [type=image]"
_FILLED_IN = f"input[value]:not({_PASSWORD}, {_NOT_TYPED})"
_DRAWN = ":is(svg text, svg foreignObject, rt):not(:is(svg text, svg foreignObject, rt) *)"
_SELF_CLOSED = re.compile(
    r"<(?:title|script|style|textarea|iframe|template|audio|video|canvas|datalist|select)\b[^<>]*/>"
)


@dataclass(slots=True)
class Layout:
    """A page's block elements in document order, so each parent comes before its children, and its blocks of text."""

    tags: list[str] = field(default_factory=list)
    attributes: list[dict[str, str | None]] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """By element; the body, element 0, is its own parent."""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """By element: the range of the blocks inside it."""
    texts: list[str] = field(default_factory=list)
    holders: list[int] = field(default_factory=list)
    """By block: the innermost element around it."""
    linked: list[int] = field(default_factory=list)
    """By block: how many of its characters are inside links."""


def parse(source: str, *, is_xml: bool = False) -> LexborHTMLParser:
    # XHTML may close these at once, but to an HTML parser they would then swallow the rest of the page.
    if is_xml or "/1999/xhtml" in source[:1000]:
        source = _SELF_CLOSED.sub("", source)
    # With events, each <option> makes the parser look at all those before it.
    return LexborHTMLParser(flattened(with_fewer_attributes(source)), options=LexborDocumentOptions.WO_EVENTS)


def visible_text(page: LexborHTMLParser) -> str:
    layout = lay_out(page)
    return join_blocks(layout, range(len(layout.texts)))


def labels(page: LexborHTMLParser) -> list[str]:
    """What a page shows outside its blocks: descriptions of pictures, a form's entries, drawings' words, glosses."""
    found = [each.attrs["alt" if each.tag == "img" else "title"] or "" for each in page.css("img[alt], abbr[title]")]
    for entry in (each.attrs for each in page.css(_FILLED_IN)):
        found.append(field_text(entry.get("name") or entry.get("id") or "", entry["value"] or ""))
    if page.css_first(f'input[value]:not([value=""]):is({_PASSWORD})'):
        found.append(PASSWORD_ENTRY)
    for drawn in page.css(_DRAWN):
        texts = (each for each in drawn.traverse(include_text=True) if each.parent and each.parent.tag not in _CODE)
        found.append(" ".join(filter(None, (each.text_content for each in texts))))
    return list(dict.fromkeys(filter(None, map(str.strip, found))))


def join_blocks(layout: Layout, blocks: Iterable[int]) -> str:
    """Paragraphs are set apart by an empty line, and the cells of one row by tabs."""
    parts: list[str] = []
    last_row = -1
    for block in blocks:
        holder = layout.holders[block]
        row = layout.parents[holder] if layout.tags[holder] in ("td", "th") else -1
        parts += ("\t" if row == last_row >= 0 else "\n\n", layout.texts[block])
        last_row = row
    return "".join(parts[1:])


def lay_out(page: LexborHTMLParser) -> Layout:
    layout = Layout()
    body = page.body
    if body is None:
        return layout
    layout.tags, layout.attributes, layout.parents, layout.starts, layout.ends = ["body"], [{}], [0], [0], [0]
    pieces: list[str] = []
    holder, linked, in_link, in_pre = 0, 0, False, False

    def end_block() -> None:
        nonlocal linked
        text = "".join(pieces)
        pieces.clear()
        # The parser lets no NUL through, so NUL can stand for <br>.
        if in_pre:
            text = text.replace("\0", "\n").strip()
        elif "\0" in text:
            text = "\n".join(" ".join(line.split()) for line in text.split("\0")).strip()
        else:
            text = " ".join(text.split())
        if text:
            layout.texts.append(text)
            layout.holders.append(holder)
            layout.linked.append(min(linked, len(text)))
        linked = 0

    # A loop with a stack of its own, because pages nest deeper than Python recurses.
    stack: list[tuple[LexborNode | None, int, bool, bool]] = []
    node = body.first_child
    while True:
        if node is None:
            if not stack or stack[-1][1] != holder:
                if pieces:
                    end_block()
                layout.ends[holder] = len(layout.texts)
            if not stack:
                return layout
            node, holder, in_link, in_pre = stack.pop()
            continue
        tag = node.tag
        if tag == "-text":
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                if in_link:
                    linked += len(text.strip())
        elif tag == "br":
            pieces.append("\0")
        elif tag and tag not in _UNSEEN:
            child, inline = node.first_child, tag in INLINE
            if pieces and not inline:
                end_block()
            if child is not None:
                stack.append((node.next, holder, in_link, in_pre))
                if not inline:
                    layout.parents.append(holder)
                    holder = len(layout.tags)
                    layout.tags.append(tag)
                    layout.starts.append(len(layout.texts))
                    layout.ends.append(0)
                    layout.attributes.append(node.attributes)
                    in_pre = in_pre or tag == "pre"
                elif tag == "a" and "href" in node.attrs:
                    in_link = True
                node = child
                continue
        node = node.next
