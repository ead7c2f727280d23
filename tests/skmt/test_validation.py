"""Faults in a record are told in the words of its fields."""

from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from ontology.errors import SkmtError
from skmt.validation import validated


@dataclass
class Page:
    text: Annotated[str, Meta(min_length=1, max_length=4000)]
    id: int | str | None = None


class Order(Struct, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=0, le=100_000)] = 0
    share: Annotated[float, Meta(gt=0, title="Share")] | None = None
    mode: Literal["words", "meaning"] = "words"
    exact: bool = False
    pages: Annotated[tuple[Page, ...], Meta(max_length=2)] = ()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"limit": "many"}, "`limit` must be a whole number, at least 0 and at most 100,000."),
        ({"share": 0}, "`share` must be a number, above 0."),
        ({"mode": "x` - at `$.y`"}, '`mode` must be "meaning" or "words".'),
        ({"exact": "maybe"}, "`exact` must be true or false."),
        ({"pages": 1}, "`pages` must be a list of at most 2 items, each a set of names with their values."),
        ({"pages": [{"text": "a", "id": []}]}, "`pages[0].id` must be a whole number or text."),
        ({"pages": [{"text": "a"}, {}]}, "`pages[1].text` is missing. Give text of 1 to 4,000 characters."),
        ({"limt": 1}, "`limt` is unknown. Use `limit`, `share`, `mode`, `exact` or `pages`."),
        ([], "The whole must be a set of names with their values."),
    ],
)
def test_a_fault_names_the_field_and_what_it_takes(given, message):
    with pytest.raises(SkmtError) as raised:
        validated(given, Order)
    assert str(raised.value) == message


@pytest.mark.parametrize("name", ["a` - at `$.b", "a` - at `$[0]", "a` - at `$.limit", "two\nlines", "`", ""])
def test_an_unknown_name_may_be_anything(name):
    with pytest.raises(SkmtError, match="is unknown") as raised:
        validated({name: 1}, Order)
    assert "\n" not in str(raised.value)
