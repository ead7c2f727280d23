"""Markdown, with the metadata of its front matter."""

import re
from typing import Any

from cmarkgfm import Options, markdown_to_html_with_extensions

from indexer.extraction.fields import findings_from_fields
from indexer.extraction.html.blocks import parse, visible_text
from indexer.extraction.readers.plain import text_of
from indexer.extraction.reading import File, Reading

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_OPTIONS = Options.CMARK_OPT_UNSAFE
"""Keep embedded HTML for the sake of its words. The page is only read, never shown."""
_EXTENSIONS = ["table", "strikethrough", "tagfilter"]


def read_markdown(file: File) -> Reading:
    fields, source = _split_front_matter(text_of(file))
    page = parse(markdown_to_html_with_extensions(source, _OPTIONS, _EXTENSIONS))
    heading = page.css_first("h1, body > h2:first-child")
    yield findings_from_fields(fields, text=visible_text(page), title=heading.text() if heading else "")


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
