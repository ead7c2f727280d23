"""Sentences, tokens and parts of speech."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.tokens import token_pattern
from skmt.tagger.annotation import Text


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Jones of Acme Inc. paid 3.5 mln for U.S. Steel shares. ", "He left at 5 p.m. on Friday."],
        ["She works for Acme Inc. ", "The firm is small."],
        ['He said "Stop." ', "Nobody did! ", "Why?"],
        ["MINE TO CLOSE IN MAY\n  ", "Acme said that it would close its mine near\n  Perth because of falling prices."],
        ["Shopping list\n", "Apples\n", "Olive oil\n\n", "and so on"],
        ["price\t", "index"],
    ],
)
def test_sentences(tagger, sentences):
    text = "".join(sentences)
    found = [text[words[0].start : words[-1].end] for words in tagger.words(Text(text))]
    assert found == [sentence.strip() for sentence in sentences]


def test_parts_of_speech_and_lemmas(tagger):
    (words,) = tagger.words(Text("The old geese will book a flight to Oslo.", title="Not shown"))
    assert [word.part_of_speech for word in words] == "DET ADJ NOUN AUX VERB DET NOUN ADP PROPN PUNCT".split()
    assert [word.lemma for word in words] == "the old goose will book a flight to Oslo .".split()


@given(st.text(st.sampled_from("aAU.s'-1,( \n\t\r\x1c\xa0\u3000東é😀\0")))
def test_the_cached_path_gives_the_tokenizer_s_tokens(tagger, text):
    found = [(word.start, word.end) for words in tagger.words(Text(text)) for word in words]
    assert found == [match.span() for match in token_pattern().finditer(text)]
