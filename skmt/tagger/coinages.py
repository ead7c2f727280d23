"""Concepts that texts coin: a term that is worth a tag although the ontology lacks it.

Its id spells it, so nothing else is stored. What it is a kind of, and what it is shortened to, is read from the texts
when someone asks, which costs indexing nothing and does not depend on its order.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from skmt.tagger.annotation import Annotation

PREFIX = "term:"
_ABBREVIATION = re.compile(r"\s*\(([A-Z][A-Za-z\d-]{0,8}?[A-Z\d])s?\)")
_LONGEST_FORM, _MOST_PLACES = 120, 20


@dataclass(frozen=True, slots=True)
class Coinage:
    id: str
    parent: str | None
    """The id of the concept that its last words mean in most texts."""
    abbreviation: str | None


def is_coined(id: str) -> bool:
    return id.startswith(PREFIX)


def coined_id(label: str) -> str:
    return PREFIX + label.replace(" ", "_")


def coined_label(id: str) -> str:
    return id.removeprefix(PREFIX).replace("_", " ")


def coinage_in(id: str, texts: Iterable[tuple[str, Annotation]]) -> Coinage:
    """Each text has one vote on the parent, and one on the abbreviation."""
    label = coined_label(id)
    written = re.compile(r"[\s-]+".join(map(re.escape, re.split("[ -]", label))) + r"(?:e?s)?\b", re.IGNORECASE)
    parents, abbreviations = Counter[str](), Counter[str]()
    for text, annotation in texts:
        places = [place.span() for place, _ in zip(written.finditer(text), range(_MOST_PLACES), strict=False)]
        starts = {end: start for start, end in places}
        heads = (each for each in annotation.mentions.tolist() if each[0] > starts.get(each[1], len(text)))
        parents.update([next((annotation.concepts[concept] for _, _, concept, _ in heads), "")] if places else [])
        following = filter(None, (_ABBREVIATION.match(text, end) for end in starts))
        abbreviations.update({each[1] for each in following if _long_form(each[1], label) == label})
    return Coinage(id, _commonest(parents), _commonest(abbreviations))


def spelled_out(abbreviation: str, texts: Iterable[str]) -> str | None:
    """The words that most texts put before it in brackets."""
    bracketed = re.compile(rf"\({re.escape(abbreviation)}s?\)")
    places = ((text, found.start()) for text in texts if (found := bracketed.search(text)))
    forms = (_long_form(abbreviation, text[max(end - _LONGEST_FORM, 0) : end]) for text, end in places)
    return _commonest(Counter(form.lower() for form in forms if form))


def _long_form(abbreviation: str, before: str) -> str:
    """The fewest last words that have its letters in order and start with the first, as Schwartz and Hearst find."""
    letters, words = [*filter(str.isalnum, abbreviation.lower())], before.split()
    endings = (" ".join(words[-count:]) for count in range(1, min(len(words), len(letters) + 2) + 1))
    return next((each for each in endings if _has_in_order(letters, each.lower())), "")


def _has_in_order(letters: list[str], words: str) -> bool:
    rest = iter(words)
    return words.startswith(letters[0]) and all(letter in rest for letter in letters)


def _commonest(votes: Counter[str]) -> str | None:
    return min(votes, key=lambda each: (-votes[each], each), default="") or None
