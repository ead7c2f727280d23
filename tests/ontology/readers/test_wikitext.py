"""What is taken from a page's wikitext."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.readers.article import Kind, Link, Type
from ontology.readers.wikitext import LEAD_CHARACTERS, Site, parse_page

PAGE = """{{Short description|Invented rowing club}}
{{Infobox sports_club
| name = {{nowrap|Tarn Rowers}}
| occupation = {{hlist|[[Rower]]|[[Coach (sport)|coach]]}}
}}
[[File:Oar.jpg|thumb|An [[oar]] is a tool]]
<!-- [[Hidden]] is no link -->
The '''Tarn Rowers''' ({{IPA|x}}; '''TR''') are a [[rowing_club|club]] of [[boat]]s<ref name="a">[[Footnote]]</ref>
in [[Ulm#History|old Ulm]] &amp; [https://example.org beyond].<ref name="a" />
{| class="wikitable"
| cell
|}
== History ==
They met [[Ann Lee]] and [[Ann Lee]], and saw [[Alien: Earth]] and [[:Category:Boats]].
[[Category:Rowing clubs|Tarn]] [[category: Sport_in Ulm]] [[de:Tarnruderer]]
"""
MARKUP = [
    "{{",
    "}}",
    "[[",
    "]]",
    "{|",
    "|}",
    "|",
    "'''",
    "''",
    "<ref>",
    "</ref>",
    "<!--",
    "-->",
    "\n",
    "\n==",
    ":",
    "#",
]
MARKUP += [
    "Category:",
    "File:",
    "infobox x",
    "\n| occupation = ",
    "&#xD800;",
    "&#0;",
    "&amp;",
    "[http://",
    " ",
    "(",
    ")",
]


def test_a_page_gives_its_lead_names_types_and_categories():
    page = parse_page("Tarn Rowers", PAGE, Site())
    assert page.id == "wiki:Tarn_Rowers"
    assert page.lead == "The Tarn Rowers (TR) are a club of boats\nin old Ulm & beyond."
    assert page.description == "Invented rowing club"
    assert page.names == ("Tarn Rowers", "TR")
    assert page.types == (Type("sports club", "infobox"), Type("Rower", "infobox"), Type("coach", "infobox"))
    assert page.categories == ("Rowing clubs", "Sport in Ulm")


def test_links_have_anchors_and_counts_and_lead_only_to_articles():
    links = parse_page("Tarn Rowers", PAGE, Site()).links
    assert {Link("wiki:Rowing_club", "club"), Link("wiki:Boat", "boats"), Link("wiki:Ann_Lee", "Ann Lee", 2)} <= {
        *links
    }
    others = {link.target.removeprefix("wiki:") for link in links} - {"Rowing_club", "Boat", "Ann_Lee"}
    assert others == {"Rower", "Coach_(sport)", "Oar", "Alien:_Earth"}


@pytest.mark.parametrize(
    "mark", ["{{disambiguation}}", "{{Disambig|geo}}", "{{place name disambiguation}}", "{{hndis}}"]
)
def test_a_template_marks_a_disambiguation_page(mark):
    assert parse_page("Tarn", f"'''Tarn''' may be:\n* [[Tarn (river)]]\n{mark}", Site()).kind is Kind.DISAMBIGUATION


def test_a_note_that_points_to_a_disambiguation_page_does_not_make_one():
    text = "{{Other uses|Tarn (disambiguation)}}{{Redirect|T|disambiguation}} A '''tarn''' is a lake."
    assert parse_page("Tarn", text, Site()).kind is Kind.ARTICLE


@pytest.mark.parametrize("opener", ["{{", "[[", "<ref>", "<!--", "<math>", "{{a|[[b|", "'''", "[http://a ", "(", "<a "])
def test_a_page_of_unclosed_markup_keeps_its_sentence(opener):
    assert parse_page("Tarn", "A tarn is a lake. " + opener * 50_000, Site()).lead.startswith("A tarn is a lake.")


@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=4), max_size=40).map("".join))
def test_any_wikitext_gives_a_record_that_can_be_stored(text):
    page = parse_page("Tarn", text, Site())
    assert len(page.lead) <= LEAD_CHARACTERS
    assert all(page.categories) and all(page.names)
    assert all(link.target != "wiki:" and " " not in link.target for link in page.links)
    assert msgspec.json.decode(msgspec.json.encode(page))["id"] == "wiki:Tarn"


words = st.text("abcdef", min_size=1, max_size=5)
hidden = st.recursive(
    words,
    lambda inner: st.tuples(
        st.sampled_from(["{{x|%s}}", "[[File:x|%s]]", "\n{|\n%s\n|}\n"]), st.lists(inner, max_size=3)
    ).map(lambda pair: pair[0] % " ".join(pair[1])),
)


@given(st.lists(st.tuples(words, hidden), max_size=6))
def test_nested_markup_vanishes_and_the_words_around_it_stay(parts):
    text = " ".join(f"{word} {{{{note|{inside} }}}}" for word, inside in parts)
    assert parse_page("Tarn", text, Site()).lead.split() == [word for word, _ in parts]
