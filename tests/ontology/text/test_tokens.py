"""Tokens, and the words under which names are filed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.tokens import fold, name_words, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Mr. J. Doe's U.S. trip.", "Mr. J. Doe 's U.S. trip ."),
        ("AT&T paid $1,000.50 (see www.a.example/b).", "AT&T paid $ 1,000.50 ( see www.a.example/b ) ."),
        ("O'Brien doesn't like C++ or ice-cream--ever", "O'Brien doesn't like C++ or ice cream -- ever"),
        ("It ended.Then came node.js", "It ended . Then came node.js"),
        ("東京 हिन्दी", "東 京 हिन्दी"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    "spellings",
    [
        ("Apple Inc.", "APPLE INC", "apple  inc"),
        ("U.S.", "U.S", "US"),
        ("Zürich", "Zu\u0308rich", "ZURICH"),
        ("Coca-Cola", "Coca Cola"),
        ("Macy's", "Macy’s"),
    ],
)
def test_spellings_of_a_name_have_the_same_words(spellings):
    assert len({tuple(name_words(each)) for each in spellings}) == 1


def test_folding_removes_case_and_accents():
    assert [fold(word) for word in ("Straße", "Łódź", "ﬁn")] == ["strasse", "lodz", "fin"]


@given(st.text(st.sampled_from("aAbU.s'’-&1,( \n東é")))
def test_splitting_at_white_space_first_changes_nothing(text):
    assert tokenize(text) == [token for piece in text.split() for token in tokenize(piece)]
