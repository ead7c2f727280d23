"""Markdown, with the metadata of its front matter."""

import re
from dataclasses import replace
from typing import Any

import pyromark

from indexer.extraction.fields import findings_from_fields
from indexer.extraction.html.blocks import labels, parse, visible_text
from indexer.extraction.readers.plain import text_of
from indexer.extraction.reading import File, Findings, Reading
from indexer.extraction.withholding.spelling import field_text, link_text

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD_NAME = re.compile(r"^[ \t-]*(?:[\w -]+:(?=\s))?", re.MULTILINE)
_HIDING = re.compile(r"<(/?)(?:template|audio|video|canvas|datalist|svg|select)(?=[\s/>])", re.IGNORECASE)
"""Elements whose content a page does not show. In a note they are often only mentioned, and never closed."""
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_RAW_TEXT_TAG = re.compile(r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])", re.I)
"""GitHub shows these tags as text. Left open, one would swallow the rest of the page."""
_BARE_TAG = re.compile(r"<(?!(?:[bh]r|wbr|p|li|t[dhr]|d[dt])[\s/>])([a-z]\w*+)[^<>=]*+>", re.IGNORECASE)
_END_TAG = re.compile(r"</(\w+)")
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_TABLE = re.compile(r"^([ >]*+\|?(?: *+:?-++:? *+\|)++[ :-]*+)((?:\n.*\|.*)++)", re.MULTILINE)
_DEFINITION = re.compile(r"""^[ >*+-]*+\[([^\[\]\n]++)\]:\s*+(?!<?data:)(.+(?:\n *["'(].*)?)""", re.MULTILINE)
"""The parser drops one that no link uses, and its own list has only the first of each `[//]: # (comment)`."""
_FENCE_TITLE = re.compile(r"^[ >]*+(?:```|~~~)\S*+ (.+)", re.MULTILINE)
_CELL_END = re.compile(r"(?<!\\)\|")


def read_markdown(file: File) -> Reading:
    yield markdown_findings(text_of(file))


def markdown_findings(whole: str) -> Findings:
    fields, source = _split_front_matter(whole)
    # A comment that is never closed would hide all that follows. Cleaning takes the invisible character out again.
    closed, end, rest = _TABLE.sub(_with_all_cells, source).rpartition("-->")
    html = pyromark.html(closed + end + rest.replace("<!--", "<\u200b!--"), options=_OPTIONS)
    page = parse(_HIDING.sub(r"<\1span", _with_bracketed_words(_RAW_TEXT_TAG.sub("&lt;", html))))
    heading = page.css_first("h1, body > h2:first-child")
    findings = findings_from_fields(fields, text=visible_text(page), title=heading.text() if heading else "")
    front_matter = _FIELD_NAME.sub("", whole[: len(whole) - len(source)]).split("\n")
    # These two are searched and shown already, and would trail the last passage.
    values = [each for each in front_matter if each.strip(" \"'") not in (findings.title, findings.date)]
    unseen = (each.attributes.get(name) or "" for each in page.css("a, img") for name in ("alt", "title", "href"))
    values += _COMMENT.findall(html, 0, html.rfind("-->") + 3)
    others = (each.strip() for each in [*values, *map(link_text, unseen)] if not each.startswith(("data:", "#")))
    asides = [each for name, link in _DEFINITION.findall(source) for each in (field_text(name, link_text(link)), name)]
    rest = "\n".join(each for each in dict.fromkeys(others) if each.strip("-.|>"))
    return replace(findings, rest=rest, asides=[*asides, *_FENCE_TITLE.findall(source), *labels(page)])


def _with_all_cells(table: re.Match[str]) -> str:
    """The parser drops the cells that a row has too many, as one with a `[[page|alias]]` has. They join its last."""
    columns, rows = len(re.findall("-+", table[1])), []
    for row in table[2].split("\n"):
        cells, kept = _CELL_END.split(row), columns + row.lstrip(" >").startswith("|")
        has_more = "".join(cells[kept:]).strip()
        rows.append("|".join([*cells[: kept - 1], " ".join(cells[kept - 1 :])]) if has_more else row)
    return table[1] + "\n".join(rows)


def _with_bracketed_words(html: str) -> str:
    """`<your name>` and `List<Tusk>` are text: they have no attributes, and nothing closes them."""
    closed = set(_END_TAG.findall(html.lower())) - {"a"}
    return _BARE_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else f"&lt;{tag[0][1:]}", html)


def _split_front_matter(source: str) -> tuple[dict[str, Any], str]:
    if found := _FRONT_MATTER.match(source):
        import yaml

        try:
            # This loader makes only strings, lists and dictionaries: `lang: no` stays Norwegian.
            fields = yaml.load(found[1], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            return {}, source
        if isinstance(fields, dict):
            return fields, source[found.end() :]
    return {}, source
