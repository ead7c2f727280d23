"""From a query to a phrase for a web search: each sense becomes its name and its parent's (Kalender 4.4.1)."""

from skmt.search.query import CONCEPT_FIELDS, WORD_FIELDS, Clause, Either, Group, Negation, Node, parse
from skmt.search.searcher import Searcher

# At the start of a word, these make SearXNG pick an engine, a language or a time-out, or redirect elsewhere.
_COMMANDS = "!:<"


def search_phrase(query: str, searcher: Searcher) -> str:
    """`is:wn:jaguar.n.01 habitat` gives `jaguar big cat habitat`; empty if the query asks for no word or sense.

    Filters are left out: they mean nothing on the web, and may name the user's folders.
    """
    parts = parse(query).parts
    wanted = _phrase(Group(tuple(part for part in parts if not isinstance(part, Negation))), searcher)
    return _phrase(Group(parts), searcher) if wanted else ""


def _phrase(node: Node, searcher: Searcher) -> str:
    match node:
        case Clause():
            name, parent = _names(node, searcher)
            return (
                f'"{name}"' if name and node.quoted and node.field not in CONCEPT_FIELDS else f"{name} {parent}".strip()
            )
        case Negation(Clause() as clause) if clause.field not in CONCEPT_FIELDS:
            name = _names(clause, searcher)[0]
            return name and (f'-"{name}"' if " " in name else f"-{name}")
        case Negation():
            # To leave out a sense's name would leave out the name's other senses too.
            return ""
    phrases = filter(None, (_phrase(part, searcher) for part in node.parts))
    return (" OR " if isinstance(node, Either) else " ").join(phrases)


def _names(clause: Clause, searcher: Searcher) -> tuple[str, str]:
    """The clause's words, and those of its parent if it is a sense."""
    if clause.field in CONCEPT_FIELDS:
        if concept := searcher.parts(clause.source)[0].concept:
            return _plain(concept.label), _plain(concept.parent or "")
    elif clause.field and clause.field not in (*WORD_FIELDS, "term"):
        return "", ""
    return _plain(clause.value), ""


def _plain(text: str) -> str:
    words = (word.lstrip(_COMMANDS).rstrip("*") for word in text.replace('"', " ").split())
    return " ".join(filter(None, words))
