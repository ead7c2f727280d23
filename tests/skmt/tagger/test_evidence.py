"""The tagger's vector arithmetic, against plain slow versions."""

import numpy as np
import pytest

from skmt.tagger.annotation import Text
from skmt.tagger.models import load_model
from skmt.tagger.senses.model import SenseModel
from skmt.tagger.senses.surroundings import PARTS, TOPIC, surroundings_in_blocks
from skmt.tagger.text.parts_of_speech import TAGS, UNSETTLED
from skmt.tagger.text.spelling import FUNCTION, WORD

SENTENCES = [
    "The bank raised its rate on loans.",
    "A plant grows by the river bank, and its leaves hide a mouse.",
    "Capital fled the capital!",
    "Stock",
    "The board set the table, cut the deck and lost the match in the last round.",
]


@pytest.fixture(scope="module")
def found(tagger):
    """Enough for several blocks of each kind."""
    random = np.random.default_rng(0)
    return tagger.disambiguate([Text(" ".join(random.choice(SENTENCES, size % 9))) for size in range(60)])


def scaled(vector, length):
    return vector * length / np.sqrt(vector @ vector + 36)


def surroundings(found):
    blocks = surroundings_in_blocks(found.batch.words, found.batch.contexts, found.candidates.matches)
    return np.concatenate([block.encoded(load_model("word-senses")) for block in blocks])


def test_parts_of_speech(found):
    words, tables = found.batch.words, load_model("parts-of-speech")
    embedded = words.cache.pos_vectors.values
    rows = embedded[words.numbers] + tables["looks"][words.looks]
    expected = []
    for token, sentence in enumerate(words.sentences):
        window = np.zeros((5, rows.shape[1]))
        for place in range(max(token - 2, 0), min(token + 3, len(rows))):
            window[place - token + 2] = rows[place] * (words.sentences[place] == sentence)
        hidden = np.maximum(window.ravel() @ tables["hidden"] + tables["hidden_bias"], 0)
        expected.append((hidden @ tables["output"]).argmax())
    unsettled = np.full(len(rows), UNSETTLED, np.int8)
    tags = words.cache.pos_model.tag(unsettled, embedded, words.numbers, words.looks, words.sentences)
    assert tags.tolist() == expected
    assert (tags == words.pos)[words.kinds & WORD > 0].mean() > 0.99


def test_surroundings(found):
    words, matches = found.batch.words, found.candidates.matches
    vectors, content = words.cache.vectors(words.numbers), words.kinds & (WORD | FUNCTION) == WORD
    tables, tags = load_model("word-senses"), len(TAGS) + 1
    for first, end, row in zip(matches.firsts, matches.ends, surroundings(found), strict=True):
        document = words.documents == words.documents[first]
        distances = np.abs(words.sentences - words.sentences[first])
        parts = (distances == 0, 0.3), (distances <= 2, 0.3), (True, 0.4)
        topic = sum(scaled(vectors[content & document & inside].sum(axis=0), share) for inside, share in parts)
        own = dict(zip(np.flatnonzero(distances == 0), vectors[distances == 0, :TOPIC], strict=True))
        places = [first - 1, first - 2, first - 3, end, end + 1, end + 2]
        near = np.array([own.get(place, np.zeros(TOPIC)) for place in places])
        topic = topic[:TOPIC] + scaled([1, 0.7, 0.4, 1, 0.7, 0.4] @ near, 0.4)
        topic -= own[end - 1] * (topic @ own[end - 1]) / (own[end - 1] @ own[end - 1])
        beside = np.concatenate([each[:32] / max(np.linalg.norm(each[:32]), 1e-9) for each in near])
        pos = [int(words.pos[place]) if place in own else tags - 1 for place in places]
        plural = words.cache.keys[words.numbers[end - 1]] != words.cache.singulars[words.numbers[end - 1]]
        patterns = [(plural * tags + pos[0]) * tags + pos[1], (2 * tags + pos[3]) * tags + pos[4]]
        units = beside @ tables["network.neighbours"] + tables["network.patterns"][patterns].sum(axis=0)
        assert np.allclose(row, np.concatenate([topic, np.maximum(units, 0)]), atol=1e-3)


def test_topic_and_clue_words(tagger, found):
    words, candidates, tables = found.batch.words, found.candidates, load_model("word-senses")
    model = SenseModel(tables, tagger.ontology.lexicon)
    features = model.features(candidates, found.batch)
    around = (surroundings(found) - tables["mean"])[:, PARTS["topic"]]
    starts = np.cumsum([0, *tables["sense.clue_counts"].tolist()])
    hashes = words.cache.singular_hashes.values[words.numbers] * (words.kinds & (WORD | FUNCTION) == WORD)
    present = [np.isin(tables["clue_words"], hashes[words.documents == each]) for each in range(len(words.bodies))]
    topics, clues = np.zeros((2, len(candidates.owners)))
    for place, (owner, row) in enumerate(zip(candidates.owners, model._rows[candidates.senses] - 1, strict=True)):
        if row < 0:
            continue
        if (number := model._vector_rows[row + 1]) >= 0:
            topics[place] = model._vectors[number, :TOPIC] @ around[owner] * tables["vectors.scales"][number, 0]
        there, own = present[words.documents[candidates.matches.firsts[owner]]], slice(*starts[row : row + 2])
        weight = tables["clues.weights"][own][there[tables["clues"][own]]].sum() * tables["clues.step"]
        length = (there.sum() + 5) / tables["clue_words.usual_count"]
        clues[place] = (weight - tables["sense.clues_by_chance"][row] * length) * length**-0.2
    means = np.bincount(candidates.owners, topics) / np.bincount(candidates.owners)
    assert np.allclose(features["topic"], topics - means[candidates.owners], atol=1e-3)
    assert np.allclose(features["clue words"], clues, atol=1e-3) and clues.max() > 0
