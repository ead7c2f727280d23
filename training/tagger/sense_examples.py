"""The senses that the ranker tells apart, and SemCor's examples of them."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays.hashing import phrase_hash
from ontology.arrays.segments import groups_of
from ontology.arrays.types import Hashes, Integers, Mask
from ontology.store.ontology import Ontology
from ontology.text.tokens import name_words
from ontology.wordnet.database import concepts_by_sense_key
from skmt.tagger.annotation import Span, Text
from skmt.tagger.candidates.phrases import given_matches
from skmt.tagger.matches import Candidates
from skmt.tagger.senses.model import neighbour_hashes
from skmt.tagger.senses.surroundings import Surroundings, surroundings_in_blocks
from skmt.tagger.text.contexts import contexts_of
from skmt.tagger.text.spelling import LOWER
from skmt.tagger.text.word_cache import WordCache
from skmt.tagger.text.words import read_words
from training.datasets.semcor import semcor_documents
from training.tagger.sense_knowledge import Network, joined


@dataclass(frozen=True, slots=True)
class Inventory:
    """The senses that get a row: the common senses of words that have several, with those of their plurals."""

    senses: Integers
    phrases: Integers
    """Indexes into `hashes` and `names`."""
    hashes: Hashes
    names: list[str]
    words: Integers
    """The same number for the senses that compete."""


@dataclass(frozen=True, slots=True)
class Examples:
    """SemCor's ambiguous nouns. `around` has a row for each noun, and the other arrays one for each candidate."""

    around: Surroundings
    owners: Integers
    rows: Integers
    right: Mask
    documents: Integers
    forms: Integers
    """0 for a singular, 1 for a plural, and 2 for a sense that only the plural has, such as that of "glasses"."""
    before: Hashes
    after: Hashes


def inventory_of(ontology: Ontology, network: Network, cache: WordCache) -> Inventory:
    lexicon = ontology.lexicon
    names = sorted({tuple(name_words(name)) for lemmas in network.lemmas[: len(ontology)] for name in lemmas} - {()})
    singulars = [cache.singulars[number] for number in cache.numbers([name[-1] for name in names])]
    hashes = np.array([phrase_hash(name) for name in names], np.uint64)
    singular_hashes = [phrase_hash([*name[:-1], last]) for name, last in zip(names, singulars, strict=True)]
    phrases, singular_phrases = lexicon.lookup(hashes), lexicon.lookup(np.array(singular_hashes, np.uint64))
    known = np.flatnonzero(phrases >= 0)
    owners, senses = lexicon.senses.locate(phrases[known])
    common = lexicon.cases[senses] == LOWER
    owners, senses = known[owners[common]], senses[common]
    _, words = groups_of(np.where(singular_phrases >= 0, singular_phrases, phrases)[owners])
    kept = np.flatnonzero(np.bincount(words)[words] > 1)
    kept = kept[np.lexsort((lexicon.senses.values[senses[kept]], owners[kept]))]
    used, numbers = np.unique(owners[kept], return_inverse=True)
    return Inventory(
        senses[kept], numbers, hashes[used], [" ".join(names[each]) for each in used], groups_of(words[kept])[1]
    )


def read_examples(ontology: Ontology, inventory: Inventory, cache: WordCache) -> Examples:
    """The lemma is not given, as it is not in real use."""
    lexicon, concept_of = ontology.lexicon, concepts_by_sense_key()
    row_of = np.full(len(lexicon.cases), -1)
    row_of[inventory.senses] = np.arange(len(inventory.senses))
    parts, around, count = [], list[Surroundings](), 0
    for number, document in enumerate(semcor_documents()):
        nouns = [word for word in document.words if any(key in concept_of for key in word.sense_keys)]
        text = Text(document.text, spans=tuple(Span(word.start, word.end) for word in nouns))
        words = read_words([text], cache)
        answers = [
            (word.start + words.bodies[0]) << 32 | concept_of[key]
            for word in nouns
            for key in word.sense_keys
            if key in concept_of
        ]
        found = Candidates.of(given_matches([text], words, lexicon), lexicon)
        found = found.keep(row_of[found.senses] >= 0)
        right = np.isin(found.matches.start_offsets[found.owners] << 32 | found.concepts, answers)
        usable = ((np.bincount(found.owners, right) > 0) & (np.bincount(found.owners) > 1))[found.owners]
        found, right = found.keep(usable), right[usable]
        matches, owners = found.matches, found.owners
        forms = np.where(~found.plural & (matches.singular >= 0)[owners], 2, found.plural)
        before, after = neighbour_hashes(words, matches)
        around += surroundings_in_blocks(words, contexts_of(words), matches)
        documents = np.full(len(owners), number)
        parts.append((owners + count, row_of[found.senses], right, documents, forms, before[owners], after[owners]))
        count += len(matches)
    return Examples(joined(around), *map(np.concatenate, zip(*parts, strict=True)))
