"""From a noun phrase to the longest term at its end that WordNet, or the table of class senses, knows."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ontology.unifier.clues.classes import Classes, Realm
from ontology.unifier.clues.definition import DefiningPhrase, may_be_participle

_TABLE = Path(__file__).parents[1] / "data" / "class-senses.txt"
_SHORTEST_TERM, _LONGEST_TERM = 3, 4
_SOVEREIGN = frozenset({"Republic", "Kingdom", "Duchy", "Empire", "Principality", "Sultanate", "Federation"})
_LOCAL = re.compile(r"district|county|municipality|arrondissement|commune|parish", re.I)
_NOT_QUITE = frozenset({"vice", "deputy", "assistant", "lieutenant", "anti", "proposed", "planned", "shadow"})


@dataclass(frozen=True, slots=True)
class ClueTerm:
    text: str
    senses: tuple[int, ...]
    listed: bool
    """Its senses come from the table."""


class ClueTerms:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._general, named = map(self._table, _TABLE.read_text(encoding="utf-8").split("[named]"))
        self._named = self._general | named
        self._places = {"<country>": classes.numbers("country.2"), "<state>": classes.numbers("american_state.1")}
        self._at_end = lru_cache(100_000)(self._find_at_end)
        self._place_of = lru_cache(20_000)(self._find_place)

    def in_wordnet(self, phrase: DefiningPhrase) -> ClueTerm | None:
        """The paper's method, which has no table."""
        found = (ClueTerm(text, self._classes.senses(text), False) for text in self._endings(phrase.words))
        return next((term for term in found if term.senses), None)

    def find(self, phrase: DefiningPhrase, named: bool, human: bool | None) -> ClueTerm | None:
        words = phrase.words
        term = self._at_end(words[-_LONGEST_TERM - 1 :], phrase.complement, named, human)
        if term is None or not term.listed:
            # "An award celebrating achievements" is an award, but "film editing software" is software.
            for end in range(1, len(words) - 1):
                earlier = self._at_end(words[:end], "", named, human) if may_be_participle(words[end]) else None
                if earlier and earlier.listed:
                    return earlier
        return term

    def _find_at_end(self, words: tuple[str, ...], complement: str, named: bool, human: bool | None) -> ClueTerm | None:
        table = self._named if named else self._general
        for text in self._endings(words):
            before = words[: -len(text.split())]
            # "An American professional football player" plays American football.
            modified = [key for word in before if " " in text and (key := f"{word.lower()} {text}") in table]
            for key in modified + self._keys(text, complement):
                listed = table.get(key)
                senses = self._classes.senses(key) if listed is None else listed
                if listed is None and not senses:
                    continue
                if listed == () or (before and before[-1].lower() in _NOT_QUITE):
                    return None
                if fitting := self._fitting(senses, human):
                    return ClueTerm(text, fitting, listed is not None)
                # The table has a developer as a company; one who was born is one of WordNet's.
                if human and (fitting := self._fitting(self._classes.senses(key), human)):
                    return ClueTerm(text, fitting, False)
                if not human:
                    return None
        return None

    def _fitting(self, senses: tuple[int, ...], human: bool | None) -> tuple[int, ...]:
        classes = self._classes
        if human:
            return tuple(each for each in senses if classes.realm(each) is Realm.PERSON)
        # What is not a person and is called a leader is so only in a manner of speaking.
        if human is False and senses and classes.person in classes.above(senses[0]):
            return ()
        return tuple(each for each in senses if human is None or classes.person not in classes.above(each))

    def _endings(self, words: tuple[str, ...]) -> list[str]:
        """Ever shorter endings of the phrase, each in the singular and as it stands."""
        endings: list[str] = []
        for start in range(max(0, len(words) - _LONGEST_TERM), len(words)):
            text = " ".join(words[start:]).lower()
            # Physics is not the plural of a purgative.
            is_singular = text in self._named or (text.endswith("ics") and self._is_a_field(text))
            forms = [text] if is_singular else [*self._classes.singulars(text), text]
            # WordNet has "Be" and "Y" as the symbols of metals.
            endings += (form for form in forms if len(form) >= _SHORTEST_TERM or form in self._named)
        return endings

    def _is_a_field(self, text: str) -> bool:
        return any(self._classes.realm(each) is Realm.IDEA for each in self._classes.senses(text)[:1])

    def _keys(self, text: str, complement: str) -> list[str]:
        rest = (f"the {complement.lower()}", complement.lower(), self._place_of(complement)) if complement else ()
        return [*(f"{text} of {each}" for each in rest), text]

    def _find_place(self, name: str) -> str:
        classes = self._classes
        if _LOCAL.search(name):
            return "<district>"
        names = (name, name.partition(" and ")[0])
        entities = [each for form in names for each in classes.concepts(form) if classes.ontology.named[each]]
        kinds = (kind for each in entities for kind, roots in self._places.items() if classes.is_under(each, roots))
        return next(kinds, "<other>" if _SOVEREIGN.isdisjoint(name.split()) else "<country>")

    def _table(self, text: str) -> dict[str, tuple[int, ...]]:
        rows = (line.partition(":") for line in text.splitlines() if ":" in line and not line.startswith("#"))
        return {
            phrase: tuple(map(self._classes.number, senses.split()))
            for phrases, _, senses in rows
            for phrase in phrases.split(", ")
        }
