"""Word and text vectors."""

import numpy as np

from ontology.text.vectors import word_vectors


def test_texts_on_one_subject_are_close():
    lava, volcano, loan, empty = word_vectors().texts(["lava and ash", "The volcano erupted.", "a bank loan", " ! "])
    assert lava @ volcano > lava @ loan + 0.2
    assert np.isclose(lava @ lava, 1) and not empty.any()


def test_a_text_is_the_direction_of_its_words_sum():
    total = word_vectors().words(["otters", "eat", "shellfish", "otters"]).sum(axis=0)
    assert np.allclose(
        word_vectors().texts(["otters eat shellfish, otters"])[0], total / np.linalg.norm(total), atol=1e-5
    )


def test_shouting_and_broken_characters_do_no_harm():
    shouted, plain, broken = word_vectors().words(["VOLCANO", "volcano", "volcano\ud800"])
    assert (shouted == plain).all() and (broken == plain).all()
