"""The spellings and general parents that a vocabulary's concepts are given."""

import pytest


def spellings(read, labels):
    return {entry.label: [name.text for name in entry.names][1:] for entry in read(f"label\n{labels}", "csv").entries}


@pytest.mark.parametrize(
    ("label", "others"),
    [
        ("Galaxies", ["galaxies", "galaxy"]),
        ("Exoplanets", ["exoplanets", "exoplanet"]),
        ("Black holes", ["black holes", "Black hole", "black hole"]),
        ("Nebulae", ["nebulae", "nebula"]),
        ("Banks", ["banks", "bank"]),
        ("Arms", ["arms"]),
        ("Economics", ["economics"]),
        ("Reading", ["reading"]),
        ("Turkey", []),
        ("WHO", []),
        ("Zorb (planet)", ["Zorb", "zorb (planet)", "zorb"]),
    ],
)
def test_a_thesaurus_label_is_found_as_a_text_writes_it(read, label, others):
    assert spellings(read, f"Water\n{label}")[label] == others


def test_capitals_mark_names_among_labels_in_lower_case(read):
    assert spellings(read, "invoice\nFalcon\nProject Kite") == {
        "invoice": [],
        "Falcon": [],
        "Project Kite": ["project kite"],
    }
    assert spellings(read, "WATER\nWHO") == {"WATER": ["water"], "WHO": []}


def test_a_derived_spelling_leaves_another_concept_its_name(read):
    assert spellings(read, "analysis (protein)\nanalysis")["analysis (protein)"] == []


def test_a_concept_stays_below_its_general_namesake_only_if_they_are_alike(read):
    table = "label,parent\nMalaria,Tropical infections\nFalcon,Accounting software suites\n"
    general = {entry.label: [each.id for each in entry.parents[1:]] for entry in read(table, "csv").entries}
    assert (general["Malaria"], general["Falcon"]) == (["wn:malaria.n.01"], [])
