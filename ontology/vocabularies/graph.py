"""Reads a SKOS thesaurus or an OWL or RDFS ontology. A file may mix them."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ontology.layers.entry import Entry, Parent
from ontology.readers.triples import local_name
from ontology.store.addresses import key_at
from ontology.vocabularies.statements import Statements, Text, read_statements
from ontology.vocabularies.vocabulary import Vocabulary, minted_id, names_of, tidy

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_IAO = "http://purl.obolibrary.org/obo/IAO_"

_TYPE, _SUBCLASS = f"{_RDF}type", f"{_RDFS}subClassOf"
_LABELS = (f"{_SKOS}prefLabel", f"{_XL}prefLabel", f"{_RDFS}label")
# Broad, narrow and related synonyms name other things, and would tag them wrongly.
_SYNONYMS = (f"{_SKOS}altLabel", f"{_XL}altLabel", f"{_SKOS}hiddenLabel", f"{_XL}hiddenLabel", f"{_OBO}hasExactSynonym")
_DEFINITIONS = (f"{_SKOS}definition", f"{_IAO}0000115", f"{_OBO}hasDefinition", f"{_SKOS}scopeNote", f"{_RDFS}comment")
_BROADER = (f"{_SKOS}broader", f"{_SKOS}broaderTransitive", f"{_SKOS}broadMatch", _SUBCLASS)
_NARROWER = (f"{_SKOS}narrower", f"{_SKOS}narrowerTransitive")
_SAME = (f"{_OWL}equivalentClass", f"{_OWL}sameAs")
_REPLACED_BY = ("http://purl.org/dc/terms/isReplacedBy", f"{_IAO}0100001", f"{_OBO}replacedBy")
_PREDICATES = {
    *(_TYPE, *_LABELS, *_SYNONYMS, *_DEFINITIONS, *_BROADER, *_NARROWER, *_SAME, *_REPLACED_BY),
    *(f"{_XL}literalForm", f"{_RDF}value", f"{_RDF}first", f"{_RDF}rest", f"{_OWL}intersectionOf"),
    *(f"{_OWL}deprecated", f"{_SKOS}related", f"{_SKOS}exactMatch"),
}
_CLASSES = {f"{_OWL}Class", f"{_RDFS}Class"}
_GROUPINGS = {f"{_SKOS}ConceptScheme", f"{_SKOS}Collection", f"{_SKOS}OrderedCollection", f"{_OWL}Ontology"}
_NOT_CONCEPTS = ("_:", _RDF, _RDFS, _OWL, _SKOS, _XL, _OBO)


def read_graph(text: str, layer: str) -> Vocabulary:
    graph = _Graph(read_statements(text, minted_id(layer, "file"), _PREDICATES), layer)
    entries = [entry for subject in graph.concepts if (entry := graph.entry(subject))]
    notes = []
    if foreign := sum(graph.language(entry.id) not in ("en", "") for entry in entries):
        notes.append(f"{foreign:,} concepts have no English label and keep one in another language.")
    is_skos = not graph.classes or any(f"{_SKOS}Concept" in graph.links(entry.id, _TYPE) for entry in entries)
    return Vocabulary("skos" if is_skos else "owl", [*entries, *graph.replacements()], notes)


class _Graph:
    def __init__(self, statements: Statements, layer: str) -> None:
        self._statements, self._layer = statements, layer
        for subject in list(statements):
            for narrower in self.links(subject, *_NARROWER):
                statements.setdefault(narrower, {}).setdefault(_BROADER[0], []).append(subject)
        subjects = sorted(each for each in statements if not each.startswith(_NOT_CONCEPTS))
        self._deprecated = [each for each in subjects if self._is_deprecated(each)]
        live = sorted(set(subjects) - set(self._deprecated))
        self.classes = {each for each in live if self._is_class(each)}
        self.classes |= {above for each in self.classes for above in self.links(each, _SUBCLASS) if above in statements}
        self.classes &= set(live)
        self.concepts = [each for each in live if each in self.classes or self._is_concept(each)]
        self._known = set(self.concepts)

    def links(self, subject: str, *predicates: str) -> list[str]:
        return [each for each in self._objects(subject, predicates) if isinstance(each, str)]

    def language(self, subject: str) -> str:
        """English if the concept has a label in it, since that is what the tagger reads."""
        languages = {text.language.partition("-")[0] for text in self._texts(subject, _LABELS)}
        return "en" if "en" in languages else min(languages, default="")

    def entry(self, subject: str) -> Entry | None:
        labels = self._wording(subject, _LABELS) or self._name_in_iri(subject)
        if not labels:
            return None
        types = [each for each in self.links(subject, _TYPE) if each in self.classes]
        is_individual = subject not in self.classes and f"{_SKOS}Concept" not in self.links(subject, _TYPE)
        above = [*self.links(subject, *_BROADER), *self._genera(subject), *(types if is_individual else ())]
        same = self.links(subject, *_SAME)
        # A match with Wikipedia or Wikidata makes a parent, so that the concept keeps its own id and hierarchy.
        matches = filter(None, map(key_at, [*same, *self.links(subject, f"{_SKOS}exactMatch")]))
        parents = dict.fromkeys([*(each if each in self._known else key_at(each) or each for each in above), *matches])
        return Entry(
            subject,
            labels[0],
            names_of([*labels, *self._wording(subject, _SYNONYMS)]),
            tuple(Parent(parent, self._layer) for parent in parents if not parent.startswith(_NOT_CONCEPTS)),
            named=is_individual and (bool(types) or f"{_OWL}NamedIndividual" in self.links(subject, _TYPE)),
            gloss="".join(self._wording(subject, _DEFINITIONS)[:1]),
            aliases=tuple(each for each in same if each in self._known),
            related=tuple(self.links(subject, f"{_SKOS}related")),
        )

    def replacements(self) -> Iterator[Entry]:
        """Let the id of a deprecated concept resolve to its successor."""
        for subject in self._deprecated:
            successors = [each for each in self.links(subject, *_REPLACED_BY) if each in self._known]
            if len(successors) == 1:
                yield Entry(successors[0], "", aliases=(subject,))

    def _objects(self, subject: str, predicates: Sequence[str]) -> list[str | Text]:
        fields = self._statements.get(subject, {})
        return [each for predicate in predicates if predicate in fields for each in fields[predicate]]

    def _texts(self, subject: str, predicates: Sequence[str]) -> Iterator[Text]:
        for each in self._objects(subject, predicates):
            # SKOS-XL, and some definitions, keep the text in a resource of its own.
            forms = [each] if isinstance(each, Text) else self._objects(each, (f"{_XL}literalForm", f"{_RDF}value"))
            yield from (form for form in forms if isinstance(form, Text))

    def _wording(self, subject: str, predicates: Sequence[str]) -> list[str]:
        wanted = (self.language(subject), "")
        texts = (text for text in self._texts(subject, predicates) if text.language.partition("-")[0] in wanted)
        return [value for text in texts if (value := tidy(text.value))]

    def _name_in_iri(self, subject: str) -> list[str]:
        """OWL files often have no labels, but names such as `RedWine`. A code such as `GO_0008150` is no name."""
        name = unquote(local_name(subject))
        if f"{_SKOS}Concept" in self.links(subject, _TYPE) or not re.fullmatch(r"[^\W\d]+([ -][^\W\d]+)*", name):
            return []
        spaced = tidy(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name))
        return [spaced] if spaced else []

    def _genera(self, subject: str) -> Iterator[str]:
        """The named classes in a definition such as "a pizza that has no meat"."""
        for expression in (subject, *self.links(subject, _SAME[0], _SUBCLASS)):
            is_own = expression == subject or expression.startswith("_:")
            cells, seen = self.links(expression, f"{_OWL}intersectionOf") if is_own else [], set()
            while cells and cells[0] not in seen:
                seen.add(cells[0])
                yield from self.links(cells[0], f"{_RDF}first")
                cells = self.links(cells[0], f"{_RDF}rest")

    def _is_deprecated(self, subject: str) -> bool:
        flags = (text.value.strip().lower() for text in self._texts(subject, [f"{_OWL}deprecated"]))
        return any(flag in ("true", "1") for flag in flags) or f"{_OWL}DeprecatedClass" in self.links(subject, _TYPE)

    def _is_class(self, subject: str) -> bool:
        return _SUBCLASS in self._statements[subject] or not _CLASSES.isdisjoint(self.links(subject, _TYPE))

    def _is_concept(self, subject: str) -> bool:
        types = self.links(subject, _TYPE)
        if not _GROUPINGS.isdisjoint(types) or any(each.endswith(("Property", "Label", "Group")) for each in types):
            return any(each in self.classes for each in types) and _GROUPINGS.isdisjoint(types)
        return (
            f"{_SKOS}Concept" in types
            or f"{_OWL}NamedIndividual" in types
            or any(each in self.classes for each in types)
            or bool(self._objects(subject, (*_LABELS[:2], _BROADER[0], _NARROWER[0])))
        )
