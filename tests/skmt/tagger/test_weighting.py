import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.errors import SkmtError
from ontology.store.loading import open_ontology
from ontology.vocabularies.adding import add_vocabulary
from skmt.tagger.annotation import Text
from skmt.tagger.keyphrases.selection import frequent_enough
from skmt.tagger.options import Options
from skmt.tagger.subjects.tagger import CollectionTagger
from skmt.tagger.text.sections import SECTION
from tests.skmt.tagger.describing import annotated, labels, tagger, tags

VOLCANO = (
    "The volcano erupted on Monday, and lava ran down to the village. Geologists had watched the volcano for a year. "
    "The thing is that a part of the crater fell in, and the lava burned 40 pct of an orchard. The company said that "
    "the size and color of the cloud over the volcano were unusual. A reporter ate a sandwich."
)


def test_the_subject_comes_first_and_a_passing_mention_last():
    found = annotated(VOLCANO, top=50)
    weights = dict(zip(labels(found.concepts), found.weights, strict=True))
    assert set(labels(found.tags)[:2]) == {"volcano", "lava"}
    assert weights["volcano"] > weights["geologist"] > weights["reporter"]


@pytest.mark.parametrize("weighting", ["fitted", "paper"])
def test_empty_words_attributes_times_and_quantities_are_searchable_but_no_tags(weighting):
    found = annotated(VOLCANO, top=50, weighting=weighting)
    assert {"year", "company", "size", "color"} <= set(labels(found.concepts))
    assert not {"thing", "part", "year", "Monday", "percentage", "company", "size", "color"} & set(labels(found.tags))


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "The general election is near. A general election needs ballots, as any election.",
            "general election",
            "election",
        ),
        ("The fly-half kicked the ball, and the crowd cheered the fly-half.", "fly-half", "fly"),
        ("The new Vantage is a fast car, and the Vantage has a big engine.", "Vantage", "vantage"),
        ("French farmers sold tractors, and French traders bought them.", "farmer", "French"),
        ("The UPLIFT desk is a standing desk, and UPLIFT sells a standing chair too.", "desk", "standing"),
        ("Each record in the database has an id, and the id is unique.", "database", "id"),
    ],
)
def test_tags_that_would_mislead_or_repeat_are_left_out(text, wanted, unwanted):
    assert any(wanted in tag for tag in tags(text))
    assert unwanted not in tags(text)


def test_quoted_headers_give_no_tags_or_terms_but_stay_searchable():
    header = (
        "\n\n-----Original Message-----\nFrom:\tQuill, Dana\nTo:\tOrla Finch/Toyota@Toyota, Ben\nAsh/Toyota@Toyota\n"
        "Cc:\tToyota Legal Desk\n\n"
    )
    found = annotated(f"See below.{header}Please read this.{header}{VOLCANO}")
    assert "volcano" in labels(found.tags)
    assert not [each for each in (*labels(found.tags), *found.terms) if re.search("Toyota|Quill|Finch|Message", each)]
    assert "Toyota" in labels(found.concepts)


def test_prose_that_holds_an_address_still_counts():
    text = (
        "Write to ann@example.org if you saw the volcano.\nFrom: the rim of the volcano we saw that the lava was hot."
    )
    assert "volcano" in tags(text)


def test_a_verb_in_the_title_is_no_tag():
    assert "split" not in tags(VOLCANO, "Geologist splits from observatory", top=50)


def test_title_and_keywords_are_privileged():
    def weight(*text, **options):
        found = annotated(*text, **options)
        return found.weights[labels(found.concepts).index("lava")]

    assert weight(VOLCANO, "The lava") > weight(VOLCANO, "The lava", privilege=False)
    assert set(tags(VOLCANO, min_frequency=3)) == {"volcano"}
    assert {"volcano", "magma"} <= set(tags(VOLCANO, "An orchard", ("magma",), min_frequency=3))
    assert set(tags(VOLCANO, "An orchard", ("magma",), min_frequency=3, privilege=False)) == {"volcano"}


def test_the_automatic_minimum_is_formula_4_1():
    # 100 occurrences of 50 phrases: 100 * 2 / 50 - 1 = 3. The second document is too short to have a minimum.
    counts, documents = np.array([48, 3, 2, *[1] * 47, 1, 1]), np.array([0] * 50 + [1, 1])
    enough = frequent_enough(documents, counts, np.zeros(52, bool), Options(min_frequency=None))
    assert np.flatnonzero(enough).tolist() == [0, 1, 50, 51]


def test_formula_3_12_has_the_coefficients_of_table_5_5():
    # Alone, a concept is the highest in frequency, rarity, information content and depth, and is in no chain.
    assert annotated("A volcano.", weighting="paper").weights.tolist() == pytest.approx([(1.9 + 1.3 + 1.2 + 1.6) / 7.3])
    once, twice = (annotated(f"A volcano and a lemur{more}.", weighting="paper") for more in ("", " and a lemur"))
    lost = [each.weights[labels(each.concepts).index("volcano")] for each in (once, twice)]
    assert lost[0] - lost[1] == pytest.approx(1.9 / 2 / 7.3)


def test_a_concept_of_the_users_vocabulary_is_a_tag_after_one_late_mention(home, tmp_path):
    (tmp_path / "menu.csv").write_text("label\nsandwich\nsize\n")
    add_vocabulary(home, tmp_path / "menu.csv")
    ontology = open_ontology(home)
    [found] = CollectionTagger(ontology, Options(top=5)).annotate([Text(VOLCANO)])
    assert {"sandwich", "size"} <= {ontology.label(tag) for tag in ontology.find_all(found.tags)}
    assert "sandwich" not in tags(VOLCANO, top=5)


def test_a_book_shows_a_word_once_although_its_chapters_differ_on_the_sense():
    money = "The bank lent money at interest, and the bank took deposits for loans. "
    river = "We fished from the muddy bank of the river, where reeds grow on the bank. "
    found = annotated(money * (SECTION // len(money)) + "\n\n" + river * (SECTION // len(river)), top=30)
    assert labels(found.concepts).count("bank") == 2
    assert labels(found.tags).count("bank") == 1


@pytest.mark.parametrize(
    "options", [{"top": -1}, {"algorithm": "lesk"}, {"ancestor_distance": 0}, {"min_frequency": "2"}]
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(SkmtError, match=next(iter(options))):
        Options(**options)


WORDS = f"{VOLCANO} Paris van der & - 17-year-old OIL PRICES \n\n die und der Straße l'énergie de 東京 a@b.c".split(" ")
TEXTS = st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join)


@given(st.lists(st.builds(Text, TEXTS, TEXTS), min_size=1, max_size=4), st.sampled_from(["fitted", "paper"]))
def test_any_text_gets_ordered_distinct_tags_and_quoted_terms_whatever_its_batch(texts, weighting):
    using = tagger(top=4, weighting=weighting)
    for text, found in zip(texts, using.annotate(texts), strict=True):
        [alone] = using.annotate([text])
        assert (alone.tags, alone.terms) == (found.tags, found.terms)
        assert ((found.weights > 0) & (found.weights <= 1)).all()
        assert (np.diff(found.weights[: found.tag_count]) <= 1e-5).all()
        assert len(set(labels(found.tags))) == found.tag_count <= 4
        assert len({term.lower() for term in found.terms}) == len(found.terms) <= 4
        assert all(term in " ".join(f"{text.title} {text.text}".split()) for term in found.terms)
