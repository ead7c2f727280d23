"""Reads a SKOS thesaurus or an OWL or RDFS ontology. A file may mix them."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ontology.layers.entry import Entry, Parent, Statement
from ontology.layers.statements import (
    BROADER,
    DEFINITIONS,
    IAO,
    LABELS,
    OBO,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SUBCLASS,
    SYNONYMS,
    TYPE,
    XL,
)
from ontology.readers.triples import local_name
from ontology.store.addresses import key_at
from ontology.vocabularies.statements import RdfLiteral, Statements, read_statements
from ontology.vocabularies.vocabulary import Vocabulary, minted_id, names_of, tidy

_NARROWER = (f"{SKOS}narrower", f"{SKOS}narrowerTransitive")
_SAME = (f"{OWL}equivalentClass", f"{OWL}sameAs")
_REPLACED_BY = ("http://purl.org/dc/terms/isReplacedBy", f"{IAO}0100001", f"{OBO}replacedBy")
_MATCHES = (f"{SKOS}exactMatch", f"{SKOS}closeMatch")
_PREDICATES = {
    *(TYPE, *LABELS, *SYNONYMS, *DEFINITIONS, *BROADER, *_NARROWER, *_SAME, *_REPLACED_BY),
    *(f"{XL}literalForm", f"{RDF}value", f"{RDF}first", f"{RDF}rest", f"{OWL}intersectionOf"),
    *(f"{OWL}deprecated", f"{SKOS}related", *_MATCHES),
}
_CLASSES = {f"{OWL}Class", f"{RDFS}Class"}
_GROUPINGS = {f"{SKOS}ConceptScheme", f"{SKOS}Collection", f"{SKOS}OrderedCollection", f"{OWL}Ontology"}
_NOT_CONCEPTS = ("_:", RDF, RDFS, OWL, SKOS, XL, OBO)


def read_graph(text: str, layer: str) -> Vocabulary:
    graph = _Graph(read_statements(text, minted_id(layer, "file"), _PREDICATES), layer)
    entries = [entry for subject in graph.concepts if (entry := graph.entry(subject))]
    notes = []
    if foreign := sum(entry.language not in ("en", "") for entry in entries):
        notes.append(f"{foreign:,} concepts have no English label and keep one in another language.")
    is_skos = not graph.classes or any(f"{SKOS}Concept" in graph.links(entry.id, TYPE) for entry in entries)
    return Vocabulary("skos" if is_skos else "owl", [*entries, *graph.replacements()], notes)


class _Graph:
    def __init__(self, statements: Statements, layer: str) -> None:
        self._statements, self._layer = statements, layer
        for subject in list(statements):
            for narrower in self.links(subject, *_NARROWER):
                statements.setdefault(narrower, {}).setdefault(BROADER[0], []).append(subject)
        subjects = sorted(each for each in statements if not each.startswith(_NOT_CONCEPTS))
        self._deprecated = [each for each in subjects if self._is_deprecated(each)]
        live = sorted(set(subjects) - set(self._deprecated))
        self.classes = {each for each in live if self._is_class(each)}
        self.classes |= {above for each in self.classes for above in self.links(each, SUBCLASS) if above in statements}
        self.classes &= set(live)
        self.concepts = [each for each in live if each in self.classes or self._is_concept(each)]
        self._known = set(self.concepts)

    def links(self, subject: str, *predicates: str) -> list[str]:
        return [each for each in self._objects(subject, predicates) if isinstance(each, str)]

    def language(self, subject: str) -> str:
        """That of the label to show: English if there is one, else none if a label has no tag."""
        languages = {text.language.partition("-")[0] for text in self._texts(subject, LABELS)}
        return "en" if "en" in languages else min(languages, default="")

    def entry(self, subject: str) -> Entry | None:
        labels = self._wording(subject, LABELS) or self._name_in_iri(subject)
        if not labels:
            return None
        types = [each for each in self.links(subject, TYPE) if each in self.classes]
        is_individual = subject not in self.classes and f"{SKOS}Concept" not in self.links(subject, TYPE)
        above = [*self.links(subject, *BROADER), *self._genera(subject), *(types if is_individual else ())]
        same = self.links(subject, *_SAME)
        # A match with Wikipedia or Wikidata makes a parent, so that the concept keeps its own id and hierarchy.
        matches = filter(None, map(key_at, [*same, *self.links(subject, f"{SKOS}exactMatch")]))
        parents = dict.fromkeys([*(each if each in self._known else key_at(each) or each for each in above), *matches])
        return Entry(
            subject,
            labels[0],
            names_of([*labels, *self._wording(subject, SYNONYMS)]),
            tuple(Parent(parent, self._layer) for parent in parents if not parent.startswith(_NOT_CONCEPTS)),
            named=is_individual and (bool(types) or f"{OWL}NamedIndividual" in self.links(subject, TYPE)),
            gloss="".join(self._wording(subject, DEFINITIONS)[:1]),
            aliases=tuple(each for each in same if each in self._known),
            related=tuple(self.links(subject, f"{SKOS}related")),
            language=self.language(subject),
            statements=tuple(dict.fromkeys(self._said(subject))),
        )

    def _said(self, subject: str) -> Iterator[Statement]:
        """As the file has it, or as SKOS and OWL entail: plain labels for SKOS-XL's, and broader for narrower."""
        for predicate in (TYPE, *BROADER, *_SAME, *_MATCHES):
            yield from (Statement(predicate, each) for each in self.links(subject, predicate) if each[:2] != "_:")
        yield from (Statement(SUBCLASS, each) for each in self._genera(subject) if each[:2] != "_:")
        for predicate in (*LABELS, *SYNONYMS, *DEFINITIONS):
            is_reified = predicate.startswith(XL)
            texts = self._texts(subject, [predicate]) if is_reified else self._objects(subject, [predicate])
            plain = predicate.replace(XL, SKOS)
            yield from (Statement(plain, each.value, each.language) for each in texts if isinstance(each, RdfLiteral))

    def replacements(self) -> Iterator[Entry]:
        """Let the id of a deprecated concept resolve to its successor."""
        for subject in self._deprecated:
            successors = [each for each in self.links(subject, *_REPLACED_BY) if each in self._known]
            if len(successors) == 1:
                yield Entry(successors[0], "", aliases=(subject,))

    def _objects(self, subject: str, predicates: Sequence[str]) -> list[str | RdfLiteral]:
        fields = self._statements.get(subject, {})
        return [each for predicate in predicates if predicate in fields for each in fields[predicate]]

    def _texts(self, subject: str, predicates: Sequence[str]) -> Iterator[RdfLiteral]:
        for each in self._objects(subject, predicates):
            # SKOS-XL, and some definitions, keep the text in a resource of its own.
            forms = [each] if isinstance(each, RdfLiteral) else self._objects(each, (f"{XL}literalForm", f"{RDF}value"))
            yield from (form for form in forms if isinstance(form, RdfLiteral))

    def _wording(self, subject: str, predicates: Sequence[str]) -> list[str]:
        wanted = (self.language(subject) or "en", "")
        texts = (text for text in self._texts(subject, predicates) if text.language.partition("-")[0] in wanted)
        return [value for text in texts if (value := tidy(text.value))]

    def _name_in_iri(self, subject: str) -> list[str]:
        """OWL files often have no labels, but names such as `RedWine`. A code such as `GO_0008150` is no name."""
        name = unquote(local_name(subject))
        if f"{SKOS}Concept" in self.links(subject, TYPE) or not re.fullmatch(r"[^\W\d]+([ -][^\W\d]+)*", name):
            return []
        spaced = tidy(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name))
        return [spaced] if spaced else []

    def _genera(self, subject: str) -> Iterator[str]:
        """The named classes in a definition such as "a pizza that has no meat"."""
        for expression in (subject, *self.links(subject, _SAME[0], SUBCLASS)):
            is_own = expression == subject or expression.startswith("_:")
            cells, seen = self.links(expression, f"{OWL}intersectionOf") if is_own else [], set()
            while cells and cells[0] not in seen:
                seen.add(cells[0])
                yield from self.links(cells[0], f"{RDF}first")
                cells = self.links(cells[0], f"{RDF}rest")

    def _is_deprecated(self, subject: str) -> bool:
        flags = (text.value.strip().lower() for text in self._texts(subject, [f"{OWL}deprecated"]))
        return any(flag in ("true", "1") for flag in flags) or f"{OWL}DeprecatedClass" in self.links(subject, TYPE)

    def _is_class(self, subject: str) -> bool:
        return SUBCLASS in self._statements[subject] or not _CLASSES.isdisjoint(self.links(subject, TYPE))

    def _is_concept(self, subject: str) -> bool:
        types = self.links(subject, TYPE)
        if not _GROUPINGS.isdisjoint(types) or any(each.endswith(("Property", "Label", "Group")) for each in types):
            return any(each in self.classes for each in types) and _GROUPINGS.isdisjoint(types)
        return (
            f"{SKOS}Concept" in types
            or f"{OWL}NamedIndividual" in types
            or any(each in self.classes for each in types)
            or bool(self._objects(subject, (*LABELS[:2], BROADER[0], _NARROWER[0])))
        )
