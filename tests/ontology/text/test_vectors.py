"""Word and text vectors."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.vectors import sum_rows, word_vectors


@given(st.lists(st.lists(st.integers(0, 9), max_size=6), max_size=8), st.sampled_from([1, 100]))
def test_sum_rows(groups, repeats):
    groups, table = groups * repeats, np.arange(30, dtype=np.float32).reshape(10, 3)
    rows, owners = np.array([(row, owner) for owner, group in enumerate(groups) for row in group], int).reshape(-1, 2).T
    assert sum_rows(table, rows, owners, len(groups)).tolist() == [table[each].sum(axis=0).tolist() for each in groups]


def test_texts_on_one_subject_are_close():
    lava, volcano, loan, empty = word_vectors().texts(["lava and ash", "The volcano erupted.", "a bank loan", " ! "])
    assert lava @ volcano > lava @ loan + 0.2
    assert np.isclose(lava @ lava, 1) and not empty.any()


def test_a_text_is_the_direction_of_its_words_sum():
    total = word_vectors().words(["otters", "eat", "shellfish", "otters"]).sum(axis=0)
    assert np.allclose(
        word_vectors().texts(["otters eat shellfish, otters"])[0], total / np.linalg.norm(total), atol=1e-5
    )


@given(st.lists(st.text(st.sampled_from("abT é東😀\n<>"), max_size=6), max_size=40))
def test_a_word_s_vector_does_not_depend_on_the_words_beside_it(words):
    assert word_vectors().words(words).tolist() == [word_vectors().words([word])[0].tolist() for word in words]


def test_shouting_and_broken_characters_do_no_harm():
    shouted, plain, broken = word_vectors().words(["VOLCANO", "volcano", "volcano\ud800"])
    assert (shouted == plain).all() and (broken == plain).all()
