"""The collection's own concepts in queries: the tags of its documents that the ontology lacks."""

from collections.abc import Iterator

from ontology.store.concept import Concept
from ontology.text.plurals import regular_singulars
from skmt.catalog.documents import Body
from skmt.search import conditions as c
from skmt.search.engines.engine import most_frequent
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.planning.concepts import is_mentioned, senses_of
from skmt.search.view import View
from skmt.tagger.coinages import Coinage, coinage_in, coined_id, coined_label, is_coined, spelled_out

_MOST_READ, _MOST_LISTED = 12, 2000
"""Documents: how many are read to learn about a term, and among how many the first by address are taken."""
_OPENING = 100_000
"""The characters that are read of a long text."""


def coined_starting(view: View, prefix: str) -> list[tuple[str, int]]:
    """Their ids, each with the number of documents that have it as a tag, the commonest first."""
    typed = " ".join(prefix.split())
    spellings = {typed, typed.lower(), typed.upper(), typed.capitalize(), typed.title()} if typed else set()
    counts = dict(each for spelling in spellings for each in view.reader.vocabulary(c.TAGGED, coined_id(spelling)))
    return most_frequent([each for each in counts.items() if not view.blocked.hides(each[0])], len(counts))


def coinage_named(view: View, text: str, senses: list[int]) -> Coinage | None:
    """By its id, its words in either number, or an abbreviation that the documents spell out.

    `senses` are what the ontology has for the text. One that is mentioned yields only to an abbreviation.
    """
    if is_coined(text):
        return coinage_of(view, text)
    if senses and is_mentioned(view, senses[0]):
        own = None if view.ontology.named[senses[0]] else _abbreviated(view, text)
        return None if own is None or senses_of(view, coined_label(own.id)) else own
    names = {name.casefold() for name in (text, *regular_singulars(text))}
    ids = (id for name in (text, *regular_singulars(text)) for id, _ in coined_starting(view, name))
    id = next((id for id in ids if coined_label(id).casefold() in names), None)
    return coinage_of(view, id) if id else _abbreviated(view, text)


def coinage_of(view: View, id: str) -> Coinage:
    """An abbreviation that is a tag stands for its long form."""
    if abbreviated := _abbreviated(view, coined_label(id)):
        return abbreviated
    bodies = _some_bodies(view, _phrase(coined_label(id)))
    return coinage_in(id, ((body.text(), body.annotation) for body in bodies))


def _abbreviated(view: View, text: str) -> Coinage | None:
    if not text.isalnum() or not any(map(str.isupper, text[1:])):
        return None
    texts = [(body.text(), body.annotation) for body in _some_bodies(view, _word(text), text)]
    long = spelled_out(text, (text for text, _ in texts))
    return Coinage(coined_id(long), coinage_in(coined_id(long), texts).parent, text) if long else None


def shown(view: View, coinage: Coinage) -> Concept:
    parent = view.blocked.visible(coinage.parent) if coinage.parent else None
    return Concept(coinage.id, coined_label(coinage.id), parent.label if parent else None)


def coinage_condition(view: View, field: str, id: str, coinage: Coinage) -> c.Condition:
    """`id` is what was asked for. Those that have it as a tag count as `about` it, and the others only mention it."""
    if view.blocked.hides(id):
        return c.NOTHING
    mentions = c.any_of(_phrase(coined_label(coinage.id)), *map(_word, filter(None, [coinage.abbreviation])))
    if field == "tagged":
        return c.Preferring(c.Term(c.TAGGED, id), (mentions,))
    ids = dict.fromkeys([id, coinage.id, *map(coined_id, filter(None, [coinage.abbreviation]))])
    tagged = c.any_of(*(c.Term(c.TAGGED, each) for each in ids))
    return c.Preferring(tagged, (mentions,)) if field == "about" else c.any_of(mentions, tagged)


def _phrase(label: str) -> c.Condition:
    stems = tuple(stems_of(forms_of(label), "en"))
    return c.Phrase(c.TEXT, stems) if stems[1:] else c.any_of(*(c.Term(c.TEXT, stem) for stem in stems))


def _word(abbreviation: str) -> c.Condition:
    return c.all_of(_phrase(abbreviation), *(c.Term(c.FORMS, form) for form in forms_of(abbreviation)))


def _some_bodies(view: View, condition: c.Condition, bracketed: str = "") -> Iterator[Body]:
    """The same ones in whatever order they were indexed."""
    ids = view.catalog.by_address(view.reader.search(condition, _MOST_LISTED, "relevance").ids)
    contents = view.catalog.contents(ids[: _MOST_READ * (4 if bracketed else 1)]).values()
    bodies = (each if isinstance(each, Body) else each.stretch(0, _OPENING) for each in contents)
    return (body for body in bodies if not bracketed or f"({bracketed}" in body.text())
