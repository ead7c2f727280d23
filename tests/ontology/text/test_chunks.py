"""Splitting at white space, against `str.split`."""

import re
import sys

from hypothesis import given
from hypothesis import strategies as st

from ontology.text.chunks import Chunks, with_ascii_spaces

pieces = st.sampled_from(
    ["a", "b", "abcdefg", "abcdefghijklmno", "\0", "é", "東", "😀", "\ud800", " ", "\n", "\x1c", "\xa0"]
)


@given(st.lists(st.lists(pieces).map("".join), max_size=4))
def test_each_piece_keeps_its_number_from_text_to_text(texts):
    chunks, known = Chunks(), []
    for text in texts * 2:
        starts, numbers = chunks.split(with_ascii_spaces(text))
        known += chunks.take_new()
        assert [known[number] for number in numbers] == text.split()
        assert starts.tolist() == [match.start() for match in re.finditer(r"\S+", text)]
    assert len(set(known)) == len(known)


def test_pieces_that_share_a_slot_are_told_apart():
    chunks, pieces = Chunks(), [f"{number:x}{'-' * (number % 12)}" for number in range(30_000)]
    for _ in range(2):
        assert chunks.split(" ".join(pieces))[1].tolist() == list(range(len(pieces)))


def test_no_white_space_is_left_outside_ascii():
    spaces = "".join(filter(str.isspace, map(chr, range(sys.maxunicode))))
    plain = with_ascii_spaces(spaces)
    assert plain.isascii() and plain.isspace() and len(plain) == len(spaces)
