"""Semantic TagPrint: from texts to their mentions, tags and significant terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from ontology.arrays.segments import best_of
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Annotation, Text
from skmt.tagger.assembly import annotations_of
from skmt.tagger.candidates.generation import CandidateGenerator, given_candidates
from skmt.tagger.candidates.phrases import all_matches, given_matches
from skmt.tagger.disambiguation import Disambiguation, learned_scores
from skmt.tagger.explanation import Choice, Word, choices_of, sentences_of
from skmt.tagger.foreign.parts import language_parts
from skmt.tagger.foreign.reader import ForeignReader
from skmt.tagger.keyphrases.salience import Salience
from skmt.tagger.keyphrases.terms import significant_terms
from skmt.tagger.keyphrases.weighting import weigh
from skmt.tagger.matches import Candidates, Mentions, Scoring
from skmt.tagger.models import load_model
from skmt.tagger.names.finder import LearnedNameFinder
from skmt.tagger.names.linker import EntityLinker
from skmt.tagger.options import Options
from skmt.tagger.senses.confidence import confident_mentions
from skmt.tagger.senses.model import SenseModel
from skmt.tagger.stages import Linker, NameFinder, SenseRanker
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.contexts import contexts_of
from skmt.tagger.text.foreign_words import are_foreign
from skmt.tagger.text.languages import languages_of
from skmt.tagger.text.prose import function_word_shares, in_letterheads
from skmt.tagger.text.reader import WordReader
from skmt.tagger.text.sections import Section, merged, sections_of
from skmt.tagger.thesis.chains import chain_scores

BATCH_CHARACTERS = 700_000
"""Smaller batches spend their time calling NumPy, and larger ones only need more memory."""
_LEAST_SIZE = 100
"""What even an empty text counts for, since some tables have a row for each."""
_CELL_SIZE = 20
"""What a line or a table's cell counts for, since each may be a sentence with vectors of its own."""
_DEFAULTS = Options()


class Tagger:
    """Keep one for many texts: it remembers the words it has seen. Threads may share it, and take turns."""

    def __init__(self, ontology: Ontology, options: Options = _DEFAULTS) -> None:
        self.ontology, self.options = ontology, options
        self._reader = WordReader(ontology)
        self.name_finder: NameFinder = LearnedNameFinder(ontology)
        self._generator = CandidateGenerator(ontology)
        self.senses: SenseRanker = SenseModel(load_model("word-senses"), ontology.lexicon)
        self.linker: Linker = EntityLinker(ontology)
        self._foreign = ForeignReader(ontology, options)

    def annotate(self, texts: Sequence[Text]) -> list[Annotation]:
        """A text's annotation does not depend on the texts that come with it."""
        sections = [list(sections_of(text)) for text in texts]
        results = chain.from_iterable(map(self._annotate, batches_of(chain.from_iterable(sections))))
        return [
            merged(zip(parts, islice(results, len(parts)), strict=True), self.options.top, self.ontology)
            if len(parts) > 1
            else next(results)
            for parts in sections
        ]

    def explain(self, text: Text) -> list[Choice]:
        """Each phrase of the body that could be a mention, with its candidates and their scores by feature."""
        choices = []
        for section in sections_of(text):
            choices += choices_of(self.meanings(section.text), self.ontology, section.start)
        return choices

    def words(self, text: Text) -> Iterator[list[Word]]:
        """The sentences of the body."""
        for section in sections_of(text):
            yield from sentences_of(self._reader.read([section.text]), section.start)

    def parse(self, texts: Sequence[Text]) -> ParsedBatch:
        """The stages that need no meanings."""
        words = self._reader.read(texts)
        languages = languages_of(texts, words)
        contexts, phrases = contexts_of(words), all_matches(words, self.ontology.lexicon)
        names = self.name_finder.find(words, languages, contexts, phrases)
        shares = function_word_shares(words)
        return ParsedBatch(words, languages, names, contexts, phrases, shares, in_letterheads(words, shares))

    def disambiguate(self, texts: Sequence[Text]) -> Disambiguation:
        """The stages up to the choice of senses, for one batch in which all texts or none have spans."""
        batch, candidates, scores = self.score(texts)
        if texts[0].spans is None and self.options.algorithm == "learned":
            return Disambiguation(
                batch, candidates, scores, confident_mentions(candidates, scores, batch, self.ontology)
            )
        best, documents = (
            best_of(scores.probabilities, candidates.owners),
            batch.words.documents[candidates.matches.firsts],
        )
        mentions = Mentions(candidates.matches, documents, candidates.concepts[best], scores.probabilities[best])
        return Disambiguation(batch, candidates, scores, mentions)

    def score(self, texts: Sequence[Text]) -> tuple[ParsedBatch, Candidates, Scoring]:
        """The same, but short of deciding which senses are sure enough to keep."""
        batch, given = self.parse(texts), texts[0].spans is not None
        candidates = self._given_candidates(texts, batch) if given else self._generator.candidates(batch)
        return batch, candidates, self._scores(candidates, batch)

    def meanings(self, text: Text) -> Disambiguation:
        """The same for one section, by the bundle of its language if that is not English."""
        found = self.disambiguate([text])
        return self._foreign.read([text], found) if are_foreign(found.batch.languages.codes).any() else found

    def _annotate(self, texts: list[Text]) -> list[Annotation]:
        found = self.disambiguate(texts)
        salience = Salience.of(found.batch)
        terms = significant_terms(salience, found.mentions, self.options)
        if texts[0].spans is not None:  # Only the given spans may become concepts.
            terms = replace(terms, shortlist=terms.shortlist[:0])
        weights = weigh(salience, found.candidates, found.mentions, terms, self.ontology, self.options)
        annotations = annotations_of(found, weights, terms.written, self.ontology)
        if salience.foreign.any():
            annotations = self._foreign.annotations(self._foreign.read(texts, found), salience, annotations)
        for place, parts in language_parts(texts, found.batch):
            results = chain.from_iterable(map(self._annotate, batches_of(parts)))
            annotations[place] = merged(zip(parts, results, strict=True), self.options.top, self.ontology)
        return annotations

    def _given_candidates(self, texts: Sequence[Text], batch: ParsedBatch) -> Candidates:
        with self._reader.lock:  # The spans' lemmas may be new words.
            matches = given_matches(texts, batch.words, self.ontology.lexicon)
        return given_candidates(matches, batch, self.ontology.lexicon)

    def _scores(self, candidates: Candidates, batch: ParsedBatch) -> Scoring:
        if self.options.algorithm == "learned":
            return learned_scores(candidates, batch, self.senses, self.linker, self.ontology.lexicon)
        return chain_scores(batch.words, candidates, self.ontology, self.options)


def batches_of(sections: Iterable[Section]) -> Iterator[list[Text]]:
    batch: list[Text] = []
    size = 0
    for section in sections:
        text = section.text
        if batch and (size > BATCH_CHARACTERS or (text.spans is None) != (batch[0].spans is None)):
            yield batch
            batch, size = [], 0
        batch.append(text)
        length = len(text.text) + len(text.title) + sum(map(len, text.keywords))
        size += max(length, _LEAST_SIZE, _CELL_SIZE * (text.text.count("\t") + text.text.count("\n")))
    if batch:
        yield batch
