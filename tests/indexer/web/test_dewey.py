"""Learning Dewey classes from an OAI-PMH repository."""

import pytest

from indexer.examples.dewey import dewey_examples
from ontology.errors import SkmtError
from skmt.settings import WebSettings
from tests.indexer.web.test_oai import part, record


def examples(site, *records):
    site.pages["/oai"] = part(*records)
    return list(dewey_examples(f"{site.url}/oai", WebSettings(), pytest.fail))


def with_subjects(number, *subjects):
    fields = "".join(f"<subject>{each}</subject>" for each in subjects)
    return record(number, f"<title>Tides</title><description>How water moves.</description>{fields}")


def test_records_are_labelled_by_main_class_and_lose_their_subjects(site):
    spellings = ["ddc:510", "info:eu-repo/classification/ddc/530", "570 Biowissenschaften, Biologie", "551.46"]
    in_set = with_subjects(9).replace("</header>", "<setSpec>ddc:004</setSpec></header>")
    unusable = [with_subjects(10, "ddc:300", "ddc:900"), with_subjects(11, "1914-1918", "Oceans", "3D printing")]
    found = examples(site, *(with_subjects(n, "Oceans", each) for n, each in enumerate(spellings)), in_set, *unusable)
    assert [each.label[:3] for each in found] == ["500"] * 4 + ["000"]
    assert {(each.title, *each.text.split()) for each in found} == {("Tides", "Tides", "How", "water", "moves.")}


def test_a_repository_without_dewey_numbers_is_refused(site):
    with pytest.raises(SkmtError, match="None of the 1 records"):
        examples(site, record(1))
