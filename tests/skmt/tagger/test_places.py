"""Towns with their regions, and adjectives of nationality."""

import pytest

from skmt.tagger.annotation import Text
from tests.skmt.tagger.conftest import links_of


@pytest.mark.parametrize(
    ("text", "phrase", "town", "region"),
    [
        ("She was born in Paris, France.", "Paris, France", "wn:paris.n.01", "wn:france.n.01"),
        ("She was born in Paris, Texas.", "Paris, Texas", "wn:paris.n.04", "wn:texas.n.01"),
        ("The Queen saw Birmingham, Alabama.", "Birmingham, Alabama", "wn:birmingham.n.01", "wn:alabama.n.01"),
        ("Stalin never saw Atlanta, Georgia.", "Atlanta, Georgia", "wn:atlanta.n.01", "wn:georgia.n.01"),
    ],
)
def test_a_town_and_its_region_are_one_mention_and_two_concepts(tagger, text, phrase, town, region):
    assert links_of(tagger, text)[-1] == (phrase, town)
    assert region in tagger.annotate([Text(text)])[0].concepts


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("It has stores in New Jersey, New York, Pennsylvania and Ohio.", ["New York", "Pennsylvania"]),
        ("It snowed in West Virginia, Illinois and Ohio.", ["West Virginia", "Illinois"]),
        ("He was born in York, Pennsylvania.", ["York, Pennsylvania"]),
    ],
)
def test_a_town_with_its_region_does_not_begin_inside_another_name(meanings, text, names):
    assert set(names) <= set(meanings(text))


def test_a_region_is_not_taken_from_the_next_text(tagger):
    first, _ = tagger.annotate([Text("We flew to Paris,"), Text("Texas is large.")])
    assert first.concepts == ("wn:paris.n.01",)


def test_a_country_that_starts_a_clause_is_no_region(meanings):
    assert meanings("In Paris, Canada's minister spoke.")["Paris"] == "wn:paris.n.01"


def test_a_town_with_its_region_is_no_team(found_by):
    text = "The team won the football match with a late goal by a striker from Tyler, Texas. It is top of the league."
    assert found_by("wn:municipality.n.01", text) == ["Tyler, Texas"]


def test_a_town_keeps_its_meaning_without_its_region(meanings):
    assert meanings("We drove to Paris, Texas. Paris was hot.")["Paris"] == "wn:paris.n.04"


def test_a_town_in_another_state_is_not_its_famous_namesake(found_by):
    assert found_by("wn:tokyo.n.01", "They farm near Tokyo, Nebraska.") == []
    assert found_by("wn:nebraska.n.01", "They farm near Tokyo, Nebraska.") == ["Nebraska"]


@pytest.mark.parametrize(
    "places", [("France", "Germany", "Italy"), ("London", "Paris", "Rome"), ("Tokyo", "Texas", "Ohio")]
)
def test_the_places_of_a_list_stay_apart(found_by, places):
    assert found_by("wn:location.n.01", "We sell in {}, {} and {}.".format(*places)) == list(places)


@pytest.mark.parametrize(
    ("text", "phrase", "country"),
    [
        ("French exports rose.", "French", "wn:france.n.01"),
        ("She is a South African writer.", "South African", "wn:south_africa.n.01"),
        ("They met the Chinese President.", "Chinese", "wn:china.n.01"),
        ("A Polish-born chemist won.", "Polish", "wn:poland.n.01"),
        ("She is a Canadian writer.", "Canadian", "wn:canada.n.01"),
        ("He is a Syrian-Canadian novelist.", "Syrian", "wn:syria.n.01"),
        ("He is an English footballer.", "English", "wn:england.n.01"),
    ],
)
def test_an_adjective_of_nationality_stands_for_its_country(meanings, text, phrase, country):
    assert meanings(text)[phrase] == country


@pytest.mark.parametrize(
    "text",
    [
        "She speaks French and wrote the book in German.",
        "That is a Spanish word, said the Italian teacher.",
        "We ate French fries.",
        "They live in a French-speaking town.",
        "Please read the English instructions.",
        "He studies Native American art and Latin American music.",
        "It cost five Canadian dollars.",
        "She speaks German well, and he learned French quickly.",
        "It was written in Japanese first, and put into Chinese last year.",
        "Polish the shoes.",
    ],
)
def test_languages_money_and_longer_names_are_no_countries(found_by, text):
    assert found_by("wn:country.n.02", text) == []
