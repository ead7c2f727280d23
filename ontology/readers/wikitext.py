"""Takes from wikitext what the unifier needs. Every pattern is bounded, so broken markup costs linear time."""

import html
import re
from collections import Counter
from dataclasses import dataclass

from ontology.readers.article import Article, Kind, Link, Type, page_id, page_title, wiki_prefix

LEAD_CHARACTERS = 5000
_LEAD_MARKUP = 100_000

_HIDDEN = re.compile(r"<!--|<(ref|math|nowiki|gallery|timeline|imagemap|score|syntaxhighlight)\b[^<>]{0,500}>", re.I)
_LINK = re.compile(r"\[\[([^\[\]{}<>|\n]{1,255})(?:\|([^\[\]\n]{0,255}))?\]\]([a-z]{0,20})")
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|^[ :]{0,5}\{\||^ {0,5}\|\}(?!\})", re.M)
_CLOSERS = {"{{": "}}", "[[": "]]", "{|": "|}"}
_DEEPEST = 40
_INFOBOX = re.compile(r"\{\{\s{0,5}infobox[ _]([^|{}\n<]{1,60})", re.I)
_FIELD = re.compile(
    r"^ {0,5}\| {0,5}(?:occupations?|profession|settlement_type|office\d?) {0,40}=((?:[^\n]|\n\*){1,400})", re.M
)
_DESCRIPTION = re.compile(r"\{\{\s{0,5}short description\s{0,5}\|([^|{}]{1,200})", re.I)
_DISAMBIGUATION = re.compile(
    r"\{\{\s{0,5}(?:[\w -]{0,30}disambiguation|disambig|dab|disamb|hndis|geodis|numberdis|surname|given name"
    r"|set index article|begriffsklärung|homonymie|desambiguación)\s{0,5}[|}]|__DISAMBIG__",
    re.I,
)
_SHOWN_TEMPLATE = re.compile(r"(?:nihongo|nowrap|nobr|small|lang\|[^|]*|transl\|[^|]*)\|([^|=]*)(?:\||$)", re.I)
_WEB_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]{1,500} ?([^\[\]\n]{0,300})\]")
_BOLD = re.compile(r"'''(.{1,120}?)'''(?!')")
_MARKS = re.compile(r"'{2,}|</?[a-zA-Z][^<>]{0,300}>|__[A-Z]{1,30}__|^[*#;]+|^:.*", re.M)
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;]{0,20}\)|(?<=\()[ ,;]{1,20}")
_OTHER_WIKI = re.compile(r"[a-z]{1,12}(?:-[a-z]{1,10}){0,2}")


@dataclass(frozen=True, slots=True)
class Site:
    """What a page's meaning depends on. Namespaces are in lower case; English names work in every wiki."""

    prefix: str = wiki_prefix("en")
    language: str = "en"
    category_spaces: frozenset[str] = frozenset({"category"})
    other_spaces: frozenset[str] = frozenset(
        {"file", "image", "media", "template", "help", "wikipedia", "wp", "user", "talk", "portal", "special", "bild"}
    )


def parse_page(title: str, wikitext: str, site: Site, kind: Kind = Kind.ARTICLE) -> Article:
    text = _without_hidden(wikitext)
    top = text[:_LEAD_MARKUP].partition("\n==")[0]
    lead = _unnest(top, site)
    categories, links, same_as = _links(text, site)
    if kind is Kind.ARTICLE and (title.endswith("(disambiguation)") or _DISAMBIGUATION.search(text)):
        kind = Kind.DISAMBIGUATION
    description = _DESCRIPTION.search(top)
    return Article(
        id=page_id(site.prefix, f"Category:{title}" if kind is Kind.CATEGORY else title),
        title=title,
        kind=kind,
        language=site.language,
        lead=_plain(lead)[:LEAD_CHARACTERS],
        description=_plain(description[1]) if description and description[1].strip().lower() != "none" else "",
        categories=categories,
        types=_infobox_types(top),
        names=tuple(dict.fromkeys(filter(None, map(_plain, _BOLD.findall(lead.lstrip().partition("\n\n")[0]))))),
        same_as=same_as,
        links=links,
    )


def _without_hidden(text: str) -> str:
    """Drop comments, footnotes and formulas. An element that is never closed loses only its tag."""
    kept, position, unclosed = [], 0, set()
    while opening := _HIDDEN.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        closer = f"</{opening[1]}>" if opening[1] else "-->"
        if opening[0].endswith("/>") or closer in unclosed:
            continue
        if (end := text.find(closer, position)) < 0:
            unclosed.add(closer)
        else:
            position = end + len(closer)
    return "".join(kept) + text[position:]


def _links(text: str, site: Site) -> tuple[tuple[str, ...], tuple[Link, ...], tuple[str, ...]]:
    """The page's categories, its links to articles, and the id of its English counterpart."""
    categories, links, same_as = [], [], []
    for (target, anchor, ending), count in Counter(_LINK.findall(text)).items():
        if "&" in target:
            target = html.unescape(target)
        if ":" in target:
            space, _, rest = target.partition(":")
            if space.strip().lower() in site.category_spaces:
                categories.append(page_title(rest))
            elif space == "en":
                same_as.append(page_id(wiki_prefix("en"), rest))
            if not space.strip() or _is_elsewhere(space, site):
                continue
        # A link to a section is about something other than the article's subject.
        if "#" not in target and target.strip():
            shown = (anchor or target) + ending
            links.append(Link(page_id(site.prefix, target), _plain(shown) if _needs_care(shown) else shown, count))
    return tuple(dict.fromkeys(filter(None, categories))), tuple(links), tuple(same_as[:1])


def _needs_care(anchor: str) -> bool:
    return "'" in anchor or "&" in anchor or "<" in anchor or anchor[0] == " " or anchor[-1] == " "


def _is_elsewhere(space: str, site: Site) -> bool:
    """Whether what stands before a colon names a namespace or another wiki, and is not part of a title."""
    name = space.strip().lower()
    return name in site.category_spaces or name in site.other_spaces or bool(_OTHER_WIKI.fullmatch(space))


def _unnest(text: str, site: Site) -> str:
    """Replace templates, tables and links by the text that they show."""
    awaited: list[str] = []
    levels: list[list[str]] = [[]]
    position = 0
    for bracket in _BRACKET.finditer(text):
        levels[-1].append(text[position : bracket.start()])
        position, mark = bracket.end(), bracket[0][-2:]
        if mark in _CLOSERS and len(awaited) < _DEEPEST:
            awaited.append(_CLOSERS[mark])
            levels.append([])
        elif mark in awaited:
            while awaited.pop() != mark:
                levels.pop()
            inside = "".join(levels.pop())
            levels[-1].append(_shown(mark, inside, site))
    levels[-1].append(text[position:])
    return "".join(part for level in levels for part in level)


def _shown(closer: str, inside: str, site: Site) -> str:
    if closer == "]]":
        space, colon, _ = inside.partition("|")[0].partition(":")
        return "" if colon and _is_elsewhere(space, site) else inside.rpartition("|")[2].lstrip(":")
    template = _SHOWN_TEMPLATE.match(inside) if closer == "}}" else None
    return template[1] if template else ""


def _plain(text: str) -> str:
    text = html.unescape(_MARKS.sub("", _WEB_LINK.sub(r"\1", text)))
    lines = (_EMPTY_BRACKETS.sub("", " ".join(line.split())) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _infobox_types(top: str) -> tuple[Type, ...]:
    """The name of the first infobox, and the fields that hold a class."""
    infobox = _INFOBOX.search(top)
    if not infobox:
        return ()
    phrases = [infobox[1].replace("_", " ")]
    for value in _FIELD.findall(top)[:6]:
        shown = _LINK.sub(lambda link: link[2] or link[1], value)
        phrases += re.split(r"\{\{[^|{}]*|[|,*{}\n]|<[^<>]*>", shown)
    return tuple(Type(phrase, "infobox") for phrase in dict.fromkeys(map(_plain, phrases)) if phrase)
