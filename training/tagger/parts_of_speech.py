"""Train the part-of-speech network on MASC and SemCor: `python -m training.tagger.parts_of_speech`."""

import tarfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from ontology.arrays.types import Integers, Stored, Vectors
from ontology.store.loading import open_ontology
from ontology.text.tokens import token_key, tokenize
from ontology.text.vectors import DIMENSIONS, unit_rows
from ontology.wordnet.database import open_archive
from skmt.tagger.annotation import Text
from skmt.tagger.models import MODELS
from skmt.tagger.text.parts_of_speech import (
    AUX,
    NOUN,
    REACH,
    TAGS,
    VERB,
    PartOfSpeechModel,
    spelling_features,
    window_places,
)
from skmt.tagger.text.spelling import FUNCTION, FUNCTION_WORDS, POSSESSIVE, WORD
from skmt.tagger.text.word_cache import WordCache
from skmt.tagger.text.words import LOOKS, Words, read_words
from training.datasets import EVALUATION
from training.datasets.semcor import Document, DocumentBuilder, semcor_documents
from training.optimiser import Adam

WIDTH, HIDDEN, EPOCHS, BATCH, RATE = 24, 64, 4, 1024, 0.008
LEAST_COUNT = 5
# Hiding a word's own embedding now and then teaches the network to deal with words that it has not seen.
HIDDEN_WORDS = 0.2
SWAPPED_VERBS = 0.25
SETTLED_COUNT, SETTLED_SHARE = 30, 0.995
_PENN = {
    "NOUN": "NN NNS", "PROPN": "NNP NNPS", "ADJ": "JJ JJR JJS", "VERB": "VB VBD VBG VBN VBP VBZ", "AUX": "MD",
    "ADV": "RB RBR RBS WRB", "DET": "DT PDT PRP$ WP$", "PRON": "PRP WP WDT EX", "ADP": "IN TO RP", "CCONJ": "CC",
    "NUM": "CD", "PART": "POS", "PUNCT": ". , : '' `` ( ) - ... \" ' # $ SYM", "X": "UH FW LS",
}  # fmt: skip
_TAG_OF = {penn: TAGS.index(tag) for tag, names in _PENN.items() for penn in names.split()}
UNKNOWN = -1
_NONE_SETTLED = np.zeros((3, 0), np.int32)


def masc_documents() -> Iterator[Document]:
    with tarfile.open(EVALUATION / "pos-masc/masc_tagged.tar.xz") as archive:
        for member in archive:
            if member.name.count("/") == 2 and (file := archive.extractfile(member)):
                writer = DocumentBuilder()
                for line in file.read().decode(errors="replace").splitlines():
                    for token, _, tag in (item.rpartition("_") for item in line.replace("’", "'").split()):
                        if token:
                            writer.word(token, tag)
                    writer.write("\n\n")
                yield writer.document(member.name)


def gold_tags(document: Document, words: Words) -> Integers:
    """The tag of the corpus's word in which each token starts, or UNKNOWN where that says little about the token."""
    owners = np.searchsorted([word.start for word in document.words], words.starts - words.bodies[0], "right") - 1
    tags: Integers = np.array([_TAG_OF.get(word.tag, UNKNOWN) for word in document.words])[owners]
    function = words.kinds & (FUNCTION | POSSESSIVE) > 0
    phrase = np.array([" " in document.text[word.start : word.end] for word in document.words])[owners]
    last = np.append(owners[1:] != owners[:-1], True)
    # SemCor tags "of course" and "primary election" as wholes. Only a noun's head and a name's words are sure.
    tags[phrase & (function | ~((tags == NOUN) & last | (tags == _TAG_OF["NNP"])))] = UNKNOWN
    tags[function & (tags == VERB)] = AUX
    letters = words.kinds & WORD > 0
    tags[~letters & (words.kinds & POSSESSIVE == 0)] = _TAG_OF["."]
    tags[[words.text[start].isdigit() for start in words.starts]] = _TAG_OF["CD"]
    return tags


def with_headlines(documents: list[Document]) -> Iterator[Document]:
    """Add some documents again in capitals or Title Case, where the network cannot lean on letter case."""
    yield from documents
    for number, document in enumerate(documents[::5]):
        text = document.text.upper() if number % 3 else document.text.title()
        if len(text) == len(document.text):
            yield replace(document, text=text)


def verb_swaps(cache: WordCache) -> list[tuple[Integers, Integers]]:
    """For a verb's plain form and its form in -s: the words that have it, and the nouns among them to swap in.

    The corpora hardly have "book" or "ships" as verbs, so the network would call them nouns in any context.
    """
    with open_archive() as archive:
        keys = [line.split() for line in archive.read("wordnet/index.sense").decode().splitlines()]
    verbs, nouns = (
        {key.partition("%")[0] for key, _, _, count in keys if mark in key and count != "0"} for mark in ("%2", "%1")
    )
    swaps = []
    for form in (str, lambda verb: verb + ("es" if verb.endswith(("s", "x", "ch", "sh")) else "s")):
        plain = sorted(form(verb) for verb in verbs if verb.isalpha())
        ambiguous = sorted(form(verb) for verb in verbs & nouns if verb.isalpha() and verb not in FUNCTION_WORDS)
        swaps.append((cache.numbers(plain), cache.numbers(ambiguous)))
    return swaps


def first_weights(documents: list[Document], random: np.random.Generator) -> dict[str, Stored]:
    keys = Counter(token_key(token) for document in documents for token in tokenize(document.text))
    features: Counter[str] = Counter()
    for count, word, *endings in zip(keys.values(), *spelling_features(list(keys)), strict=True):
        features[word] += count
        features.update(set(endings))
    names = sorted(name for name, count in features.items() if count >= LEAST_COUNT)
    shapes = {
        "embeddings": ((len(names) + 1, WIDTH), 0.01),
        "projection": ((DIMENSIONS, WIDTH), 0.1),
        "looks": ((LOOKS, WIDTH), 0.1),
        "hidden": (((2 * REACH + 1) * WIDTH, HIDDEN), 0.1),
        "hidden_bias": ((HIDDEN,), 0.01),
        "output": ((HIDDEN, len(TAGS)), 0.1),
    }
    weights = {name: random.normal(0, scale, shape).astype(np.float32) for name, (shape, scale) in shapes.items()}
    return weights | {"features": np.frombuffer("\n".join(names).encode(), np.uint8), "settled": _NONE_SETTLED}


def train() -> dict[str, Stored]:
    random = np.random.default_rng(0)
    documents = [*masc_documents(), *semcor_documents(nouns_tagged=False)]
    weights = first_weights(documents, random)
    model = PartOfSpeechModel(weights)
    cache = WordCache(open_ontology(starter_pack=False).lexicon, model)
    sentences = []
    for document in with_headlines([document for document in documents if document.words]):
        words = read_words([Text(document.text)], cache)
        rows = np.column_stack([words.numbers, words.looks, gold_tags(document, words)])
        sentences += np.split(rows, np.flatnonzero(np.diff(words.sentences)) + 1)
    swaps = verb_swaps(cache)
    features, vectors = model.features(cache.keys), unit_rows(cache.vectors(np.arange(len(cache.keys))))
    optimiser = Adam(weights)
    batches = sum(map(len, sentences)) // BATCH
    for epoch in range(EPOCHS):
        for step, batch in enumerate(np.array_split(random.permutation(len(sentences)), batches)):
            numbers, looks, tags = np.concatenate([sentences[number] for number in batch]).T
            places = window_places(np.repeat(np.arange(len(batch)), [len(sentences[number]) for number in batch]))
            for forms, ambiguous in swaps:
                chosen = np.flatnonzero((tags == VERB) & (random.random(len(tags)) < SWAPPED_VERBS))
                chosen = chosen[np.isin(numbers[chosen], forms)]
                numbers[chosen] = random.choice(ambiguous, len(chosen))
            seen = features[numbers]
            seen[random.random(len(seen)) < HIDDEN_WORDS, 0] = 0
            rate = RATE * (1 - (epoch * batches + step) / (EPOCHS * batches))
            _learn(weights, optimiser, rate, seen, vectors[numbers], looks, places, tags)
    weights["embeddings"] = weights["embeddings"].astype(np.float16)
    return weights | {"settled": settled_words(weights, documents)}


def settled_words(weights: dict[str, Stored], documents: list[Document]) -> Integers:
    """Shape (3, words): the feature, look and tag of each common word that the network tags alike in any context."""
    model = PartOfSpeechModel(weights | {"settled": _NONE_SETTLED})
    cache = WordCache(open_ontology(starter_pack=False).lexicon, model)
    counts = np.zeros((len(weights["embeddings"]), LOOKS, len(TAGS)), np.int32)
    for document in documents:
        words = read_words([Text(document.text)], cache)
        asked = words.kinds & (WORD | POSSESSIVE) > 0
        np.add.at(counts, (cache.pos_rows.values[words.numbers[asked]], words.looks[asked], words.pos[asked]), 1)
    counts[0] = 0  # All the unseen words.
    for _, ambiguous in verb_swaps(cache):
        counts[cache.pos_rows.values[ambiguous]] = 0
    rows, looks = np.nonzero(counts.max(axis=2) >= np.maximum(SETTLED_COUNT, SETTLED_SHARE * counts.sum(axis=2)))
    return np.array([rows, looks, counts[rows, looks].argmax(axis=1)], np.int32)


def _learn(
    weights: dict[str, Stored],
    optimiser: Adam,
    rate: float,
    features: Integers,
    vectors: Vectors,
    looks: Integers,
    places: Integers,
    tags: Integers,
) -> None:
    """One step of gradient descent on the cross-entropy of a batch."""
    padded = np.zeros((places[-1] + REACH + 1, WIDTH), np.float32)
    padded[places] = (
        weights["embeddings"][features.T].sum(0) + vectors @ weights["projection"] + weights["looks"][looks]
    )
    around = places[:, None] + np.arange(-REACH, REACH + 1)
    windows = padded[around].reshape(len(places), -1)
    hidden = np.maximum(windows @ weights["hidden"] + weights["hidden_bias"], 0)
    scores = hidden @ weights["output"]
    errors = np.exp(scores - scores.max(axis=1, keepdims=True))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(tags)), tags] -= 1
    errors[tags == UNKNOWN] = 0

    to_hidden = errors @ weights["output"].T * (hidden > 0)
    to_windows = (to_hidden @ weights["hidden"].T).reshape(len(places), -1, WIDTH)
    padded[:] = 0
    for column in range(2 * REACH + 1):
        padded[around[:, column]] += to_windows[:, column]
    to_words = padded[places]
    rows, columns = np.unique(features, return_inverse=True)
    uses = sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), np.arange(len(tags) + 1) * 5))
    optimiser.step("embeddings", uses.T @ to_words, rate / 2, rows)
    optimiser.step("projection", vectors.T @ to_words, rate)
    optimiser.step("looks", np.eye(LOOKS, dtype=np.float32)[looks].T @ to_words, rate)
    optimiser.step("hidden", windows.T @ to_hidden, rate)
    optimiser.step("hidden_bias", to_hidden.sum(axis=0), rate)
    optimiser.step("output", hidden.T @ errors, rate)


if __name__ == "__main__":
    np.savez(MODELS / "parts-of-speech.npz", allow_pickle=False, **train())
