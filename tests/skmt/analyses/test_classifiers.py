"""Training, storing and applying classifiers."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skmt
from ontology.errors import SkmtError
from skmt.analyses.classification import examples as limits
from skmt.analyses.classification.classifiers import Classifiers
from skmt.analyses.classification.fitting import problem_of
from skmt.analyses.classification.learning import folds_of, learn
from skmt.analyses.classification.records import Example
from skmt.analyses.classification.views import Bag
from skmt.analyses.labelling import labelling_version
from tests.categories import OPINIONS, SUBJECTS, UNSEEN


@pytest.fixture
def classifiers(home):
    return Classifiers(home)


def labels_for(classifiers, name, texts):
    return [each.label for each in classifiers.predict(name, map(Example, texts))]


def test_enrichment_labels_texts_that_share_no_word_with_the_examples(classifiers):
    scores = classifiers.train("subjects", SUBJECTS).classifier.scores
    assert (scores.examples, scores.accuracy, [each.examples for each in scores.labels]) == (18, 1, [6, 6, 6])
    assert labels_for(classifiers, "subjects", [*UNSEEN.values(), " "]) == [*UNSEEN, None]
    together = list(classifiers.predict("subjects", SUBJECTS * 12))
    assert together[-1] == next(classifiers.predict("subjects", SUBJECTS[-1:]))
    assert [each.id for each in together] == [each.id for each in SUBJECTS] * 12


def test_german_compounds_are_known_by_their_parts(classifiers):
    words = {"Bahn": ["Bahnhof", "Eisenbahnnetz", "Bahnhofshalle"], "Obst": ["Apfelbaum", "Apfelsaft", "Kirschbaum"]}
    classifiers.train("de", [Example(f"Das ist ein {word}", label) for label in words for word in words[label]])
    assert labels_for(classifiers, "de", ["Das ist der Hauptbahnhof", "Das ist der Apfelkuchen"]) == ["Bahn", "Obst"]


def test_scores_are_of_held_out_examples():
    random = np.random.default_rng(0)
    bags = [Bag.counted(random.integers(0, 500, 30)) for _ in range(200)]
    labels = random.integers(0, 2, 200).tolist()
    model, scores = learn({"words": bags, "phrases": bags}, labels)
    assert np.mean(model.scores({"words": bags, "phrases": bags}).argmax(axis=1) == labels) > 0.9
    assert scores.accuracy < 0.62


def test_untidy_examples_are_tidied_and_reported(classifiers):
    extra = [replace(SUBJECTS[0], label=" Animals "), Example("A fox."), Example(" ", "music"), Example("Rain", "sky")]
    trained = classifiers.train("subjects", [*SUBJECTS, *extra])
    assert [(each.label, each.examples) for each in trained.classifier.scores.labels] == [(name, 6) for name in UNSEEN]
    reasons = ["without a label", "without text", "as repeats", "whose label has no other: sky"]
    assert trained.notes == tuple(f"Left out 1 example {reason}." for reason in reasons)


@pytest.mark.parametrize(
    ("labels", "back"), [([0, 1], "[0, 1]"), ([False, True], "[false, true]"), ([0.5, 10**20], f'["0.5", "{10**20}"]')]
)
def test_two_examples_a_label_are_enough_and_labels_keep_their_type(classifiers, labels, back):
    classifiers.train("n", [replace(SUBJECTS[place], label=labels[place // 6]) for place in (0, 1, 6, 7)])
    assert json.dumps(labels_for(classifiers, "n", ["an owl", "a tax"])) == back


@pytest.mark.parametrize(
    ("name", "examples", "message"),
    [
        ("a", [], "none has"),
        ("a", SUBJECTS[:7], "only animals has"),
        ("../a", SUBJECTS, "name"),
        ("a", SUBJECTS * 2, "limit"),
    ],
)
def test_what_cannot_be_learned_is_refused(classifiers, monkeypatch, name, examples, message):
    monkeypatch.setattr(limits, "MOST_EXAMPLES", 30)
    with pytest.raises(SkmtError, match=message):
        classifiers.train(name, examples)
    assert classifiers.all() == []


def test_only_what_is_applied_changes_the_stamp(classifiers, home):
    plain = labelling_version(home)
    classifiers.train("subjects", SUBJECTS)
    assert labelling_version(home) == plain
    assert classifiers.apply("subjects").field == "class"
    applied = labelling_version(home)
    assert classifiers.train("subjects", SUBJECTS[1:]).classifier.field == "class"
    assert len({plain, applied, labelling_version(home)}) == 3
    assert len(list(home.glob("classifiers/*.npz"))) == 1
    with pytest.raises(SkmtError, match="its label animals is not"):
        classifiers.apply("subjects", "sentiment")
    classifiers.remove("subjects")
    assert (labelling_version(home), list(home.glob("classifiers/*.npz"))) == (plain, [])


def test_a_damaged_or_foreign_model_is_named(classifiers, home):
    path = home / "classifiers" / classifiers.train("subjects", SUBJECTS).classifier.file
    with np.load(path, allow_pickle=False) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | {"facts": np.frombuffer(json.dumps({"format": 0}).encode(), np.uint8)})
    with pytest.raises(SkmtError, match="subjects is from another version"):
        labels_for(classifiers, "subjects", ["owl"])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SkmtError, match="subjects is missing or damaged"):
        labels_for(classifiers, "subjects", ["owl"])


def test_trained_sentiment_knows_its_idioms_and_leaves_neutral_text_alone(classifiers):
    mixed = "I think the good printer is slow as treacle."
    assert skmt.analyze(mixed).sentiment.label == "positive"
    classifiers.train("reviews", OPINIONS)
    assert classifiers.apply("reviews").field == "sentiment"
    texts = [mixed, "The printer is in the second room on the left.", "Das ist ein wunderbares Hotel und ich bin froh."]
    assert [skmt.analyze(text).sentiment.label for text in texts] == ["negative", "neutral", "positive"]


@given(st.lists(st.integers(2, 9), min_size=2, max_size=5))
def test_every_fold_leaves_every_label_to_learn_from(counts):
    numbers = np.repeat(np.arange(len(counts)), counts)
    folds = folds_of(numbers, 5)
    assert (np.sum(folds, axis=0) == 1).all()
    assert all(fold.any() and len(set(numbers[~fold])) == len(counts) for fold in folds)


@given(st.lists(st.dictionaries(st.integers(0, 9), st.integers(1, 5), min_size=1), min_size=5, max_size=9))
def test_machines_score_as_their_plain_definitions_do(counts):
    *bags, asked = (Bag.summed(np.array(list(each)), np.array(list(each.values()))) for each in counts)
    rows, given = np.arange(len(bags)), counts[-1]

    linear = problem_of("words", bags, rows % 2).fit(rows)
    column = {key: place for place, key in enumerate(linear.keys.tolist())}
    values = {key: count * linear.rarities[column.get(key, -1)] for key, count in given.items()}
    length = sum(value**2 for value in values.values()) ** 0.5
    expected = linear.bias + sum(values[key] / length * linear.weights[column[key]] for key in given if key in column)
    assert linear.scores([asked])[0] == pytest.approx(expected, abs=1e-3)

    radial = problem_of("outline", bags, rows % 2).fit(rows)
    distances = [sum((each.get(key, 0) - given.get(key, 0)) ** 2 for key in column) for each in counts[:-1]]
    expected = sum(np.exp(-radial.sharpness * far) * row for far, row in zip(distances, radial.weights, strict=True))
    assert radial.scores([asked])[0] == pytest.approx(expected, abs=1e-3)
