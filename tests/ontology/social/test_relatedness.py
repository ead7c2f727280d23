"""Relatedness with the shipped vectors, from Python and from the command line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import skmt
from ontology.social.loading import SHIPPED
from ontology.social.relatedness import blended, open_relatedness
from skmt.analyses.topics import NETWORK
from tests.conftest import run_skmt


@pytest.mark.parametrize("method", ["combined", "wsr"])
@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("glacier", "snow", "invoice"),
        ("violins", "orchestra", "tractor"),
        ("Bill Gates", "Microsoft", "Vatican"),
        ("The bank raised its interest rates.", "Loans now cost borrowers more.", "The striker scored two goals."),
    ],
)
def test_a_related_pair_beats_an_unrelated_one(word, near, far, method):
    assert skmt.related(word, near, method=method) > skmt.related(word, far, method=method) + 0.15


@pytest.mark.parametrize(
    ("concept", "near", "far"),
    [
        ("capital.n.03", "government.n.01", "investor.n.01"),
        ("capital.n.01", "investor.n.01", "national_capital.n.01"),
        ("bank.n.01", "river.n.01", "banker.n.01"),
        ("bat.n.01", "insect.n.01", "batting_order.n.01"),
    ],
)
def test_a_concept_is_related_by_its_sense_and_not_by_its_name(concept, near, far):
    relatedness = open_relatedness()
    own, *others = (relatedness.of_concept(relatedness.ontology.find(f"wn:{each}")) for each in (concept, near, far))
    to_near, to_far = (blended(relatedness.likenesses(own, other)) for other in others)
    assert to_near > to_far


def test_the_scale_is_used_from_end_to_end():
    assert skmt.related("Café", " cafe ") == 1
    assert skmt.related("physician", "doctor") > 0.85
    assert skmt.related("physician", "pebble") < 0.2
    assert skmt.related("qzxv", "buzz") < 0.4
    assert skmt.related("", "doctor") == skmt.related("", "") == 0


texts = st.text(st.characters()) | st.sampled_from(["bank", "mice", "New York", "the"])


@given(texts, texts, st.sampled_from(["combined", "wsr"]))
def test_any_two_texts_get_the_same_score_both_ways(first, second, method):
    score = skmt.related(first, second, method=method)
    assert 0 <= score <= 1
    assert score == pytest.approx(skmt.related(second, first, method=method), abs=1e-5)


def test_the_shipped_set_is_compact():
    assert sum(path.stat().st_size for path in [NETWORK, *SHIPPED.iterdir()]) <= 7_000_000


@pytest.mark.parametrize(
    "content",
    [
        "café\ttea\n\nsun, moon\tstar\t7.5\n".encode(),
        '"cafe\u0301"\t"tea"\n \n"sun, moon"\t"star"\n'.encode(),
        'café,tea\r\n,\r\n"sun, moon",star\r\n'.encode("utf-8-sig"),
        "café;tea;8,1\n\nsun, moon;star;7,5".encode("utf-16"),
    ],
)
def test_pairs_give_a_line_for_each_line(content, tmp_path):
    (tmp_path / "pairs").write_bytes(content)
    expected = [f"{skmt.related('café', 'tea'):.4f}", "", f"{skmt.related('sun, moon', 'star'):.4f}"]
    assert run_skmt("related", "--pairs", tmp_path / "pairs").stdout.splitlines() == expected


def test_mistakes_are_named():
    assert "Line 2 of standard input" in run_skmt("related", "--pairs", "-", input="a\tb\nc d\n", status=1).stderr
    assert "two words or texts" in run_skmt("related", "alone", status=2).stderr
    with pytest.raises(skmt.SkmtError, match="no vectors for the language sv"):
        skmt.related("hund", "katt", language="sv")
    with pytest.raises(skmt.SkmtError, match="no relatedness method"):
        skmt.related("dog", "cat", method="esa")


@pytest.mark.parametrize(
    ("word", "near", "far", "language"),
    [
        ("Arzt", "Krankenhaus", "Kartoffel", None),
        ("Brot", "backen", "schwimmen", "de"),
        ("Stromrechnung", "Energie", "Pferd", "de"),
        ("chien", "chat", "impôt", "fr"),
        ("Die Ärztin heilt den Kranken", "Medizin", "Fußball", "de"),
    ],
)
def test_other_languages_need_no_wikipedia_of_their_own(word, near, far, language):
    assert skmt.related(word, near, language=language) > skmt.related(word, far, language=language) + 0.15
