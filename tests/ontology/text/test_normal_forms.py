import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.normal_forms import normalize

FORMS = ["NFC", "NFKC", "NFKD"]


@given(st.sampled_from(FORMS), st.lists(st.text(st.characters(categories=["L", "M", "S"]), max_size=9)))
def test_ordinary_text_is_normalised_as_unicode_says(form, words):
    text = " ".join([*words, "─" * 50, "❤\ufe0f" * 50, "e\u0301"])
    assert normalize(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0f73\u0f72", "\u0301\u0323\uff9e"])
def test_an_endless_run_of_marks_is_cut(form, marks):
    assert normalize(form, f"x{marks * 9000} owl") == unicodedata.normalize(form, f"x{(marks * 30)[:30]} owl")
