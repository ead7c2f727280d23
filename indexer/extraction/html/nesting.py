"""Bound what an HTML parser must look through again and again: the open elements, and a tag's attributes."""

import re

_INLINE_NAMES = (
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q rb rp rt ruby s samp small span "
    "strike strong sub sup time tt u var wbr picture source input math mi mn mo mrow msub msup"
)
INLINE = frozenset(_INLINE_NAMES.split())
_DEEPEST_BLOCK, _DEEPEST_INLINE = 100, 3
"""Elements of one name inside each other. The parser repeats each unclosed inline one in every later paragraph."""
_FEW_TAGS = 10_000
"""So many are parsed quickly however they nest."""
_NEVER_NESTED = (
    "a|p|li|dd|dt|option|tr|td|th|tbody|br|img|input|meta|link|source|title|textarea|iframe|frame|area|base"
    "|path|use|stop|rect|circle|ellipse|line|polygon|polyline"
)
"""Elements that need no end tag, or that the next of their name ends."""
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)[\s>](?:[^<]++|<(?!/\1))*+"
    rf"|(/?)(?!(?:{_NEVER_NESTED})[\s/>])([a-z]++)(?:[-:.@]?\w)*+(?=[\s/>]))",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)
_SHORT_PAGE = 300_000
"""Characters. Most pages are shorter, and are spared the search; the worst of them takes seconds."""
_ATTRIBUTE = r"""(?:[\s/]*+[^\s<>=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+)"""
_CROWDED_TAG = re.compile(rf"(<[a-zA-Z]{_ATTRIBUTE}{{1000}}+){_ATTRIBUTE}++")


def with_fewer_attributes(source: str) -> str:
    return _CROWDED_TAG.sub(r"\1", source) if len(source) > _SHORT_PAGE else source


def flattened(source: str) -> str:
    """The page with each tag that is too deep replaced by one that holds nothing, so that all its words stay."""
    if source.count("<") <= _FEW_TAGS:
        return source
    depths: dict[str, int] = {}

    def flatten(tag: re.Match[str]) -> str:
        _, closes, name = tag.groups()
        if not name:
            return tag[0]
        name = name.lower()
        depth = depths.get(name, 0) + (not closes)
        depths[name] = depth - 1 if closes and depth else depth
        deepest, empty = (_DEEPEST_INLINE, "<img") if name in INLINE else (_DEEPEST_BLOCK, "<hr")
        return tag[0] if depth <= deepest else empty

    return _TAG.sub(flatten, source)
