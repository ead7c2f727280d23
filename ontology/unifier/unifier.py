"""Takes an article through extraction, alignment, selection and matching, and makes it an entry of a layer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ontology.layers.entry import Entry, Name, Parent
from ontology.readers.article import Article
from ontology.store.ontology import Ontology
from ontology.text.vectors import word_vectors
from ontology.unifier.alignment import Aligned, Aligner, Subject, Term
from ontology.unifier.classes import Classes, Realm
from ontology.unifier.definition import Definition, Phrase, find_definition, is_function_word
from ontology.unifier.extraction import SENTENCE, TITLE, Clue, extract, is_human, split_title
from ontology.unifier.link_pool import LinkPool, link_pool
from ontology.unifier.matching import Matcher
from ontology.unifier.naming import Namer, count_cases
from ontology.unifier.relevance import is_about_one_thing
from ontology.unifier.selection import Candidate, Selector

STORED_DIMENSIONS = 128
_VECTOR_CHARACTERS = 800
_GLOSS_CHARACTERS = 300
_BESIDE_WORDNET, _SURE_HEAD = 1.7, 0.7
# The realm of a compound's head, and that of the class which its definition gives.
_HEAD_WINS = {(Realm.PERSON, None), (Realm.WORK, None), (Realm.WORK, Realm.IDEA), (Realm.WORK, Realm.WORK)}
_AFTER_AN = re.compile(r"(?:^|, )an? (\S{1,4})")
_A_KIND = re.compile(
    r"(?:an?|the|any) (?:[\w-]+ ){0,3}(?:type|kind|form|sort|species|subspecies|genus|breed|variety|family|genre) "
)


@dataclass(frozen=True, slots=True)
class Mapping:
    """Each step's result for one article."""

    clues: list[Clue]
    subject: Subject
    aligned: list[Aligned]
    ranked: list[Candidate]
    parents: list[Candidate]
    entry: Entry | None
    """None if the page is not about one thing. Its names have no counts yet, and it has no links."""


def article_vectors(articles: Sequence[Article]) -> NDArray[np.float32]:
    texts = [
        f"{each.title} {each.description} {each.lead[:_VECTOR_CHARACTERS]} {' '.join(each.categories[:5])}"
        for each in articles
    ]
    return word_vectors().texts(texts)


class Unifier:
    def __init__(self, ontology: Ontology, pool: LinkPool | None = None) -> None:
        self.classes = Classes(ontology)
        pool = pool or link_pool(self.classes)
        self.aligner, self.selector = Aligner(self.classes, pool), Selector(self.classes, pool)
        self.namer, self._matcher = Namer(self.classes), Matcher(self.classes)

    def map(self, articles: Sequence[Article]) -> list[Mapping]:
        return [self._map(*pair) for pair in zip(articles, article_vectors(articles), strict=True)]

    def _map(self, article: Article, vector: NDArray[np.float32]) -> Mapping:
        definition = find_definition(split_title(article.title)[0], article.lead)
        clues = extract(article, definition)
        human = is_human(article, definition)
        subject = Subject(vector, True, human)
        aligned, ranked = self._classify(article, clues, subject)
        if not self._is_named(article, definition, human, ranked):
            subject = Subject(vector, False, None)
            aligned, ranked = self._classify(article, clues, subject)
            ranked = self._by_head(aligned, ranked)
        parents = self.selector.parents(ranked)
        entry = self._entry(article, definition, subject, parents) if is_about_one_thing(article, definition) else None
        return Mapping(clues, subject, aligned, ranked, parents, entry)

    def _classify(self, article: Article, clues: list[Clue], subject: Subject) -> tuple[list[Aligned], list[Candidate]]:
        aligned = self.aligner.by_context(clues, subject)
        for stated in article.classes:
            concept = self.classes.ontology.find(stated.text)
            if concept is not None and self.classes.may_be_given(concept, subject.named):
                term = Term(self.classes.ontology.label(concept), (concept,), True)
                aligned.append(Aligned(Clue(Phrase((stated.text,)), stated.source), term, concept))
        return aligned, self.selector.rank(aligned, subject)

    def _by_head(self, aligned: list[Aligned], ranked: list[Candidate]) -> list[Candidate]:
        """A horror movie is a movie and a head coach a coach, though their articles define a genre and a post."""
        realm = self.classes.realm
        for each in aligned:
            is_sure = each.clue.source == TITLE and each.confidence > _SURE_HEAD and len(each.clue.phrase.words) > 1
            if is_sure and (realm(each.concept), realm(ranked[0].concept) if ranked else None) in _HEAD_WINS:
                return [Candidate(each.concept, TITLE, each.confidence, {}, 0.0)]
        return ranked

    def _is_named(self, article: Article, definition: Definition, human: bool | None, ranked: list[Candidate]) -> bool:
        """Whether the subject is one thing with a proper name, given its classes if it were."""
        if article.named is not None:
            return article.named
        name, qualifier = split_title(article.title)
        first = name.partition(" ")[0].lower()
        if human or article.language != "en":
            return True
        if first not in ("a", "an") and first[:4] in _AFTER_AN.findall(definition.subject.lower()):
            return False
        if not qualifier and any(
            self.classes.is_common_capital(each.title()) and self.classes.senses(each)
            for each in self.classes.singulars(name.lower())
        ):
            return False  # "Canadians"
        realm = self.classes.realm(ranked[0].concept) if ranked else None
        is_individual = bool(ranked) and self.classes.has_individuals(ranked[0].concept)
        if realm in (Realm.ORGANISM, Realm.STUFF) or (_A_KIND.match(definition.predicate) and not is_individual):
            return False
        in_lower, in_capital = count_cases(name, definition.opening)
        if in_lower > in_capital:
            is_particular = bool(qualifier) or (in_lower == 1 and not definition.predicate.islower())
            return is_individual and is_particular and name == name.title()
        if " " not in name:
            return is_individual or in_capital > 0 or not name[1:].islower()
        if not name.split()[-1].islower():
            return True
        # "Amazon rainforest" is a name; "Bronze medal" and "Hodgkin lymphoma" are not.
        return is_individual and (
            name[0].isdigit() or self.classes.has_capital(first) or not self.classes.is_known(first)
        )

    def _entry(
        self, article: Article, definition: Definition, subject: Subject, chosen: list[Candidate]
    ) -> Entry | None:
        classes, ontology, named = self.classes, self.classes.ontology, subject.named
        concepts = [each.concept for each in chosen]
        parents = [Parent(ontology.id(each.concept), each.source) for each in chosen]
        if subject.human and not chosen:
            concepts, parents = [classes.person], [Parent(ontology.id(classes.person), SENTENCE)]
        realm = classes.realm(concepts[0]) if concepts else None
        label = self.namer.label(article, definition, named, realm)
        names = self.namer.names(article, definition, label, named, realm)
        known = self._matcher.by_id(article)
        if known is None:
            known = self._matcher.by_name(article, names, concepts, subject)
        ids = (article.id, *article.same_as)
        if known is None:
            if not named and not parents and not (article.fame and " " in label and classes.senses(label.split()[-1])):
                return None
            # A new sense of "period", or a new noun "happy", would be tagged wherever the word is used.
            if not named and (classes.is_known(label) or is_function_word(label)):
                if not split_title(article.title)[1]:
                    return None
                label = names[0] = label + article.title[len(label) :]
            ids = tuple(id for id in ids if not id.startswith("wn:"))
        else:
            # An id that belongs to another of WordNet's concepts would merge the two.
            others = (id for id in ids if (found := ontology.find(id)) is None or found >= ontology.wordnet_size)
            ids = (ontology.id(known), *(id for id in others if not id.startswith("wn:")))
            if known < ontology.wordnet_size:
                # WordNet's own classes stand, but it may not know that Google is a company.
                named = bool(ontology.named[known])
                sure = (each for each in chosen if named and subject.named and each.evidence >= _BESIDE_WORDNET)
                parents = [
                    Parent(ontology.id(each.concept), each.source)
                    for each in sure
                    if each.concept not in classes.above(known)
                ]
                # WordNet's own words keep the senses that WordNet gives them.
                names = [
                    name for name in names if not classes.is_known(name) or known in ontology.lexicon.senses_of(name)
                ]
        id, *aliases = dict.fromkeys(ids)
        return Entry(
            id=id,
            label=label if known is None else ontology.label(known),
            names=tuple(map(Name, names)),
            parents=tuple(parents),
            named=named,
            popularity=article.fame,
            gloss=(article.description or definition.predicate.strip(" ."))[:_GLOSS_CHARACTERS],
            aliases=tuple(aliases),
            vector=subject.vector[:STORED_DIMENSIONS] if article.language == "en" else None,
        )
