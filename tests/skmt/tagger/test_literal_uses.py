"""Words for concrete things that name something else or are figures of speech, beside their plain uses."""

import numpy as np
import pytest

from skmt.tagger.annotation import Text
from skmt.tagger.senses.literal_uses import signs_of_use
from skmt.tagger.text.spelling import LOWER

PROSE = "\n\n" + "It was late in the week, and we had not yet heard what they would do about it. " * 4


@pytest.mark.parametrize(
    ("concept", "text", "phrases"),
    [
        ("vehicle.n.01", "She won a prize at the Zorbo Wagon last year.", []),
        ("vehicle.n.01", "She parked the automobile.", ["automobile"]),
        ("vehicle.n.01", "We sell the Zorbo Truck, a truck for farms.", ["truck"]),
        ("structure.n.01", "They met at the Smithers Hotel.", []),
        ("animal.n.01", "Deluxe Travel Elephant Shoes" + PROSE, []),
        ("animal.n.01", "Why Elephants Never Forget", ["Elephants"]),
        ("animal.n.01", "They asked 2,000 adults about the giants of the trade.", []),
        ("artifact.n.01", "They opposed the spending cap.", []),
        ("animal.n.01", "The farmer fed his horses and sheep.", ["horses", "sheep"]),
        ("body_of_water.n.01", "They swam in the sea.", ["sea"]),
        ("body_of_water.n.01", "Shares in Danube rose." + PROSE, []),
        ("body_of_water.n.01", "Barges use the Rhine and Danube." + PROSE, ["Rhine", "Danube"]),
        ("body_of_water.n.01", "Boats sail down the Smithers River to the coast.", []),
        ("athlete.n.01", "The athlete beat the runner-up.", ["athlete"]),
        ("metallic_element.n.01", "The bronze medallist sells copper.", ["copper"]),
        ("drug.n.01", "There is no cure for debt, so take an aspirin.", ["aspirin"]),
    ],
)
def test_what_is_found(found_by, concept, text, phrases):
    assert found_by(f"wn:{concept}", text) == phrases


@pytest.mark.parametrize(
    ("concept", "text", "phrases"),
    [
        ("clothing.n.01", "One bank cut its rates, and its rivals will follow suit.", []),
        ("clothing.n.01", "He wore a grey suit and a shirt.", ["suit", "shirt"]),
        ("body_part.n.01", "The course gives hands-on training.", []),
        ("body_part.n.01", "She washed her hands.", ["hands"]),
        ("timepiece.n.01", "Our staff answer calls around the clock." + PROSE, []),
        ("timepiece.n.01", "The clock on the wall struck ten.", ["clock"]),
    ],
)
def test_a_noun_in_a_fixed_phrase_is_no_mention(found_by, concept, text, phrases):
    assert found_by(f"wn:{concept}", text) == phrases


def test_a_town_in_a_passage_on_sport_is_its_team_unless_it_is_where_they_play(found_by):
    match = "The coach praised his players after the team won the league game with a late goal. "
    assert found_by("wn:city.n.01", f"{match}Liverpool beat Manchester in London. {match}") == ["London"]
    assert found_by("wn:city.n.01", "There are more old docks in Liverpool than in Manchester.") == [
        "Liverpool",
        "Manchester",
    ]


def test_the_last_word_of_a_product_s_name_is_not_doubted_for_its_capital(tagger):
    found = tagger.disambiguate([Text("Deluxe Travel Jacket" + PROSE)])
    matches = found.candidates.matches
    signs = signs_of_use(matches, np.full(len(matches), LOWER), found.batch.words, found.batch.names)
    doubted = dict(
        zip(found.batch.words.written(matches.firsts, matches.ends), signs["capital in a headline"], strict=True)
    )
    assert doubted["Travel"] and not doubted["Jacket"]
