"""From a parsed query to the condition that engines run, and to what should be marked in the hits."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, cast, get_args

from ontology.errors import SkmtError
from ontology.text.language import ENGLISH, UNDETERMINED, detect_language
from skmt.catalog.entities.roster import is_key
from skmt.entities.directory import Identity
from skmt.search import conditions as c
from skmt.search.engines.engine import Counts, most_frequent
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.planning.coinages import coinage_condition, coinage_named
from skmt.search.planning.compounds import as_part
from skmt.search.planning.concepts import concept_condition, meant_by, resolve
from skmt.search.planning.entities import WantedEntity, directory_of, wanted_entity
from skmt.search.planning.entity_clauses import any_line, entities_of, entity_clause, own_entity
from skmt.search.planning.filters import SPELLINGS, filter_condition
from skmt.search.planning.near_words import as_meant, matching_pattern, other_spellings
from skmt.search.planning.numbers import with_codes_joined
from skmt.search.planning.repetition import with_repetitions
from skmt.search.planning.sentences import CONCEPT_BOOST, Sentence, content_words, is_sentence, query_concepts
from skmt.search.query import CONCEPT_FIELDS, WORD_FIELDS, Clause, Either, Group, Negation, Node, flattened, parse
from skmt.search.results import Mode
from skmt.search.view import View
from skmt.tagger.coinages import coined_label, is_coined

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\W*$", re.IGNORECASE)
_REMARK_FIELD = re.compile("label:|note:", re.IGNORECASE)
_COMPLETIONS_RANKED = 8
_MOST_WORDS = 200
_NEIGHBOURS_BOOST = 0.2
"""About the share that Metzler and Croft's sequential dependence model gives to pairs."""


@dataclass(frozen=True, slots=True)
class WantedWords:
    forms: tuple[str, ...]
    """One after another; for the kind `any`, each by itself."""
    kind: Literal["stems", "exact", "prefix", "any"] = "stems"
    field: str = c.TEXT


@dataclass(frozen=True, slots=True)
class WantedConcept:
    number: int
    with_narrower: bool


Wanted = WantedWords | WantedConcept | WantedEntity


Judge = Callable[[Sentence, c.Condition], Iterable[int]]
"""Gives the documents that are relevant to a sentence, of those that meet a condition."""


@dataclass(frozen=True, slots=True)
class Plan:
    condition: c.Condition
    wanted: tuple[Wanted, ...] = ()
    sentences: tuple[tuple[Sentence, c.Condition], ...] = ()
    """What was searched by meaning, each with the documents among which that was done."""
    notes: tuple[str, ...] = ()
    loosened: tuple[str, c.Condition] | None = None
    """The words and the filters by which the closest documents may be sought."""

    @property
    def mode(self) -> Literal["words", "meaning"]:
        return "meaning" if self.sentences else "words"


def plan_with(view: View, query: Group, mode: Mode, judge: Judge) -> Plan:
    if mode not in get_args(Mode):
        raise SkmtError(f"There is no search mode {mode}. Choose one of {', '.join(get_args(Mode))}.")
    planner = _Planner(view, mode, judge)
    query = query if reads_as_sentence(query, mode) else cast(Group, with_codes_joined(query))
    condition = planner.condition(query) if query.parts else c.EVERYTHING
    wanted, notes = tuple(dict.fromkeys(planner.wanted)), tuple(dict.fromkeys(planner.notes))
    return Plan(condition or c.NOTHING, wanted, tuple(planner.sentences), notes, planner.loosened(query))


def marks_of(view: View, query: Group, mode: Mode) -> tuple[Wanted, ...]:
    """What to mark in a document, which needs no search."""
    return plan_with(view, query, mode, _no_judge).wanted


def _no_judge(sentence: Sentence, scope: c.Condition) -> tuple[()]:
    return ()


def reads_as_sentence(query: Group, mode: Mode) -> bool:
    """Whether the words that stand directly in it are searched by meaning."""
    free = _free_text(query)
    if mode == "words" or not any(each.is_plain for each in free):
        return False
    # A quoted phrase counts as one word: it does not make keywords a sentence.
    return mode == "meaning" or is_sentence(" ".join(each.value if each.is_plain else "phrase" for each in free))


def sentence_of(view: View, text: str, *, with_concepts: bool = True) -> Sentence | None:
    """None if it has no words. Of very many, the commonest in the collection are left to the encoder."""
    if not (words := content_words(text)):
        return None
    if len(words) > _MOST_WORDS:
        rarities, unknown = {forms: view.index.word_rarity(forms[0]) for forms in words}, view.index.rarity(0)
        words = sorted(words, key=lambda forms: (rarities[forms] < unknown, rarities[forms]))[-_MOST_WORDS:]
    concepts = query_concepts(view, text) if with_concepts else []
    condition = c.any_of(
        *(stemmed(view, c.TEXT, list(forms)) for forms in words),
        *(as_part(view, forms[0]) for forms in words if len(forms) == 1),
        *(concept_condition(view, "is", number, CONCEPT_BOOST) for number in concepts),
    )
    return Sentence(text, tuple(words), tuple(concepts), condition)


def wanted_by(sentence: Sentence) -> list[Wanted]:
    return [*map(WantedWords, sentence.words), *(WantedConcept(number, True) for number in sentence.concepts)]


def _free_text(group: Group) -> list[Clause]:
    return [part for part in flattened(group) if isinstance(part, Clause) and not part.field]


def stemmed(view: View, field: str, forms: list[str], boost: float = 1.0, between: int | None = None) -> c.Condition:
    """A word or a phrase. A query has no language, so it is stemmed in each language of the collection."""
    english = tuple(stems_of(forms, "en"))
    languages: dict[tuple[str, ...], list[str]] = defaultdict(list, {english: []})
    for language in view.index.labels("lang"):
        languages[tuple(stems_of(forms, language))].append(language)
    if len(languages) == 1:
        return _sequence(field, english, boost, between)
    frequencies = {stems: [view.reader.frequency(field, stem) for stem in stems] for stems in languages}
    rarities = {stems: sum(map(view.index.rarity, each)) for stems, each in frequencies.items() if all(each)}
    choices = []
    for stems, rarity in rarities.items():
        # A word is no rarer for being stemmed in a language that few of the documents are in.
        sequence = _sequence(field, stems, boost * min(rarities.values()) / rarity, between)
        in_language = c.any_of(*(c.Term(c.LABEL, f"lang:{language}") for language in languages[stems]))
        choices.append(sequence if stems == english else c.all_of(sequence, in_language))
    return c.any_of(*choices)


def _sequence(field: str, stems: tuple[str, ...], boost: float, between: int | None) -> c.Condition:
    if between is None:
        return c.Phrase(field, stems, boost) if stems[1:] else c.Term(field, stems[0], boost)
    pairs = [c.Near(field, first, second, between) for first, second in pairwise(stems) if first != second]
    return c.all_of(*(c.Term(field, stem, boost) for stem in stems), *pairs)


def _ranked_by_commonest(condition: c.Condition, field: str, forms: Counts) -> c.Condition:
    stems = stems_of([form for form, _ in most_frequent(forms, _COMPLETIONS_RANKED)], "en")
    return c.Preferring(condition, tuple(c.Term(field, stem) for stem in dict.fromkeys(stems)))


class _Planner:
    def __init__(self, view: View, mode: Mode, judge: Judge) -> None:
        self._view, self._mode, self._judge = view, mode, judge
        self._filters: dict[Node, c.Condition | None] = {}
        self.wanted: list[Wanted] = []
        self.sentences: list[tuple[Sentence, c.Condition]] = []
        self.notes: list[str] = []
        self._is_in_list = False

    def condition(self, node: Node) -> c.Condition | None:
        """None for what has no words at all, such as a free-standing hyphen."""
        match node:
            case Clause():
                return self.condition(Group((node,))) if self._mode == "meaning" else self._clause(node)
            case Negation(part):
                marked, said = len(self.wanted), len(self.sentences)
                inner = self.condition(part)
                del self.wanted[marked:], self.sentences[said:]
                return inner and c.Not(inner)
            case Either(parts):
                choices = list(filter(None, map(self.condition, parts)))
                return c.any_of(*choices) if choices else None
        by_meaning, required = reads_as_sentence(node, self._mode), []
        said = len(self.sentences)
        for part in flattened(node):
            if not (by_meaning and isinstance(part, Clause) and part.is_plain):
                found = self._filters[part] = self._clause(part) if isinstance(part, Clause) else self.condition(part)
                required += [found] if found else []
        if by_meaning and (sentence := sentence_of(self._view, self._as_meant(_free_text(node)))):
            required.insert(0, self._relevant(sentence, required, said))
        if required and not by_meaning and self._mode == "auto" and (pairs := tuple(self._neighbours(node))):
            return c.Preferring(c.all_of(*required), pairs)
        return c.all_of(*required) if required else None

    def _neighbours(self, group: Group) -> Iterator[c.Condition]:
        """Keywords that stand side by side in a text, as they do in the query, are more likely what was meant."""
        for pair in pairwise(flattened(group)):
            words = [each.value for each in pair if isinstance(each, Clause) and each.is_plain]
            if len(words) == 2 and len(forms := forms_of(" ".join(words))) == 2:
                yield stemmed(self._view, c.TEXT, forms, _NEIGHBOURS_BOOST)

    def loosened(self, query: Group) -> tuple[str, c.Condition] | None:
        """Keywords with operators ask for exactly that, and get nothing else."""
        free = _free_text(query)
        others = [part for part in flattened(query) if not (isinstance(part, Clause) and not part.field)]
        is_plain = all(each.is_plain for each in free) and all(isinstance(each, Clause | Negation) for each in others)
        if not free or not (reads_as_sentence(query, self._mode) or (is_plain and self._mode == "auto")):
            return None
        return " ".join(each.value for each in free), c.all_of(*filter(None, map(self._filters.get, others)))

    def _as_meant(self, clauses: list[Clause]) -> str:
        text = " ".join(each.value for each in clauses)
        if detect_language(text) not in (ENGLISH, UNDETERMINED, *self._view.index.labels("lang")):
            return text
        typos = as_meant(self._view, " ".join(each.value for each in clauses if each.is_plain))
        for typo, meant in typos.items():
            text = re.sub(rf"\b{typo}\b", meant, text)
            self.notes.append(f"No document has “{typo}”, so it was read as “{meant}”. Quote it to keep it as it is.")
        return text

    def _relevant(self, sentence: Sentence, filters: list[c.Condition], place: int) -> c.Condition:
        """A filter narrows the relevant documents, so that a facet's count is what choosing it gives. If it leaves
        none, the search is made again among the documents that pass it, whose best may have been outshone."""
        scope: c.Condition = c.EVERYTHING
        found = c.Among(tuple(self._judge(sentence, scope)))
        for count, last in enumerate(filters, 1):
            so_far = c.all_of(*filters[:count])
            if not isinstance(last, c.Not) and not self._view.reader.count(c.all_of(found, so_far)):
                scope, found = so_far, c.Among(tuple(self._judge(sentence, so_far)))
                if not found.ids:
                    break
        self.sentences.insert(place, (sentence, scope))
        self.wanted += wanted_by(sentence)
        if len(sentence.words) == _MOST_WORDS < len(content_words(sentence.text)):
            self.notes.append(f"Of so many words, only the {_MOST_WORDS} most telling were looked up.")
        return found

    def _clause(self, clause: Clause) -> c.Condition | None:
        if clause.field in ("", *WORD_FIELDS):
            return self._words(clause)
        if clause.field in CONCEPT_FIELDS:
            return self._concept(clause)
        if clause.field == "list":
            return self._list(clause.value)
        if clause.field == "names":
            return self._named(clause.value)
        if condition := filter_condition(self._view, clause.field, clause.value):
            return condition
        self.notes.append(f"{clause.source} was searched as text. {SPELLINGS[clause.field]}.")
        return self._words(Clause(clause.source, "", f"{clause.field} {clause.value}"))

    def _concept(self, clause: Clause) -> c.Condition | None:
        senses = resolve(self._view, clause.value)
        if entity := own_entity(self._view, clause.value, senses):
            return self._entity(clause.field, entity)
        if is_key(clause.value):
            self.notes.append(f"No document names {clause.value}.")
            return c.NOTHING
        if coinage := coinage_named(self._view, clause.value, senses):
            names = filter(None, (coined_label(coinage.id), coinage.abbreviation))
            self.wanted += [WantedWords(tuple(forms)) for forms in map(forms_of, names) if forms]
            id = clause.value if is_coined(clause.value) else coinage.id
            return coinage_condition(self._view, clause.field, id, coinage)
        if not senses:
            self.notes.append(f"No concept is called {clause.value}, so it was searched as text.")
            return self._words(Clause(clause.source, "", clause.value)) or c.NOTHING
        if self._view.blocked.hidden[senses[0]]:
            self.notes.append(f"The concept {self._view.ontology.label(senses[0])} is blocked in this collection.")
        meant = meant_by(self._view, clause.value, senses)
        self.wanted += [WantedConcept(sense, clause.field in ("is", "about")) for sense in meant]
        self.wanted += map(wanted_entity, entities_of(self._view, meant))
        return c.any_of(*(concept_condition(self._view, clause.field, sense) for sense in meant))

    def _entity(self, field: str, entity: Identity) -> c.Condition:
        self.wanted.append(wanted_entity(entity))
        return entity_clause(self._view, field, entity)

    def _named(self, name: str) -> c.Condition:
        senses = resolve(self._view, name)
        found = [own] if (own := own_entity(self._view, name, senses)) else entities_of(self._view, senses)
        if not found:
            self.notes.append(f"No person, organization or place is called {name}.")
        return self._entity("names", found[0]) if found else c.NOTHING

    def _list(self, key: str) -> c.Condition:
        view = self._view
        if (lines := None if self._is_in_list else view.catalog.name_list(key)) is None:
            self.notes.append(f"There is no saved list {key}.")
            return c.NOTHING

        def planned(query: str) -> tuple[c.Condition, list[Wanted]]:
            planner = _Planner(view, "auto", self._judge)
            planner._is_in_list = True
            return planner.condition(parse(query)) or c.NOTHING, planner.wanted

        # Labels and notes change without the index.
        remarks = view.catalog.remarks.version() if any(map(_REMARK_FIELD.search, lines)) else 0
        basis = key, directory_of(view), view.blocked, remarks, self._judge is _no_judge
        found, wanted = view.index.remembered(basis, lambda: any_line(view, lines, planned))
        self.wanted += wanted
        return found

    def _words(self, clause: Clause) -> c.Condition | None:
        field, mark = clause.field or c.TEXT, c.FORM_MARKS[clause.field or c.TEXT]
        forms = forms_of(typed := clause.value if clause.quoted else _POSSESSIVE.sub("", clause.value))
        if not forms:
            return c.EVERYTHING if clause.source == "*" else None
        if clause.is_pattern:
            return self._pattern(field, mark, clause.value)
        if clause.value.endswith("*") and not clause.quoted:
            *before, start = forms
            self.wanted.append(WantedWords(tuple(forms), "prefix", field))
            return c.all_of(self._prefix(field, mark, start), *([stemmed(self._view, field, before)] if before else []))
        kind: Literal["exact", "stems"] = "exact" if clause.exact else "stems"
        runs = [forms] if clause.distance is None else [[form] for form in forms]
        self.wanted += [WantedWords(tuple(run), kind, field) for run in runs]
        unstemmed = [c.Term(c.FORMS, mark + form) for form in forms if clause.exact]
        found = c.all_of(stemmed(self._view, field, forms, between=clause.distance), *unstemmed)
        if clause.distance is not None:
            return with_repetitions(self._view, found, field, forms, clause.distance)
        if field == c.TEXT and len(forms) == 1 and not (clause.exact or clause.quoted):
            found = c.any_of(found, as_part(self._view, forms[0]))
        return found if clause.exact else c.any_of(found, *self._other_spellings(field, typed, forms))

    def _other_spellings(self, field: str, typed: str, forms: list[str]) -> Iterator[c.Condition]:
        for run, required in other_spellings(self._view, typed, forms):
            self.wanted.append(WantedWords(tuple(run), "stems", field))
            yield c.all_of(stemmed(self._view, field, run), required)

    def _pattern(self, field: str, mark: str, pattern: str) -> c.Condition:
        if not (known := matching_pattern(self._view, mark, pattern)):
            return c.NOTHING
        self.wanted.append(WantedWords(tuple(known), "any", field))
        return _ranked_by_commonest(c.Forms(tuple(mark + form for form in known)), field, list(known.items()))

    def _prefix(self, field: str, mark: str, start: str) -> c.Condition:
        """One or two letters have too many completions to list."""
        known = self._view.reader.vocabulary(c.FORMS, mark + start) if len(start) > 2 else []
        return _ranked_by_commonest(c.Prefix(mark + start), field, [(form[len(mark) :], n) for form, n in known])
