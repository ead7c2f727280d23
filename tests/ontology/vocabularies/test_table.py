"""CSV vocabularies, as people save and type them."""

import gzip
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.errors import SkmtError

CLEAN = "label,synonyms,parent\ncafé crème,swiss coffee|schümli,hot brew\nhot brew,,\n"
EXPECTED = {"café crème": ({"swiss coffee", "schümli"}, ["hot brew"]), "hot brew": (set(), [])}
FORMS = {
    "clean": CLEAN,
    "excel": ("sep=;\n" + CLEAN.replace(",", ";")).replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "compressed": gzip.compress(CLEAN.encode()),
    "title and empty rows": "Our drinks, 2024\n\n,,\n" + CLEAN.replace("\nhot", "\n,,\n\nhot"),
    "no header": CLEAN.partition("\n")[2],
    "joined files": CLEAN + CLEAN,
    "semicolons in the cell": CLEAN.replace("|", "; "),
    "commas in the cell": CLEAN.replace("swiss coffee|schümli", '"swiss coffee, schümli"'),
    "other headings": "Note,Broader,Name,Alias 1,Alias 2\nx,HOT BREW,café crème,swiss coffee,schümli\n,n/a,hot brew",
    "subject as heading": CLEAN.replace("label", "Drink"),
    "a row for each synonym": "label,synonym,parent\ncafé crème,swiss coffee,hot brew\ncafé crème,schümli",
    "parent with a full stop": CLEAN.replace("mli,hot brew", "mli,Hot brew."),
    "parent in full width": CLEAN.replace("mli,hot", "mli,ｈｏｔ"),
    "parent by id": "id,label,synonyms,parent\n7,café crème,swiss coffee|schümli,8\n8,hot brew",
    "ids as decimals": "id,label,synonyms,parent\n7,café crème,swiss coffee|schümli,8.0\n8,hot brew",
    "ids with exponents": "id,label,synonyms,parent\n7,café crème,swiss coffee|schümli,1.02E+02\n102,hot brew,,#REF!",
    "markup": CLEAN.replace("café crème", "<b>caf&eacute;</b> <i>crème</i>").replace("|", "<br/>"),
    "German headings": CLEAN.replace("label,synonyms,parent", "Begriff,Synonyme,Oberbegriff").replace(",", ";"),
    "French headings": CLEAN.replace("label,synonyms,parent", "Terme,Synonymes,Terme générique"),
    "Polish headings": CLEAN.replace("label,synonyms,parent", "Hasło,Synonimy,Nadrzędne"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_concepts(outline, content):
    assert outline(content, "csv") == EXPECTED


def test_an_id_saved_as_a_decimal_is_the_same_id(read):
    assert [entry.id for entry in read("id,label\n101.0,List<T>\n1.10,R&D", "csv").entries] == [
        "urn:skmt:vocabulary:v:101",
        "urn:skmt:vocabulary:v:1.10",
    ]
    assert [entry.label for entry in read("label\nList<T>\nR&amp;D\nA&copy", "csv").entries] == [
        "List<T>",
        "R&D",
        "A&copy",
    ]


def test_a_second_column_of_labels_is_not_dropped_silently(read):
    [note] = read("id,label@de,label@en\n1,Scheune,barn", "csv").notes
    assert "only label@de was read" in note


def test_commas_inside_names_stay(outline):
    assert outline('label,synonyms\nzorb,"Zorb, Inc., 2,4-D"', "csv")["zorb"][0] == {"zorb, inc.", "2,4-d"}
    assert list(outline("Term\nZorb, Inc.\nterm\n", "csv")) == ["Zorb, Inc.", "term"]


def test_a_parent_may_be_a_general_concept(read):
    vocabulary = read("label,synonyms,parent\nzorb,,company\nblip,,wn:car.n.01|zorb", "csv")
    assert [[parent.id for parent in entry.parents] for entry in vocabulary.entries] == [
        ["wn:company.n.01"],
        ["wn:car.n.01", "urn:skmt:vocabulary:v:zorb"],
    ]
    assert vocabulary.notes == ["The parent company was taken as company (institution), wn:company.n.01."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "tea,cha,chai,hot brew\n", "line 4 has more than 3 columns"),
        (CLEAN + ",cha,\n", "line 4 has no label"),
        (CLEAN + '"tea,cha,\nmilk,,\n', "line 4 opens a quote"),
        pytest.param(CLEAN + "a b " * 50_000, "line 4 has a cell of over 131,072 characters", id="large cell"),
        (CLEAN + "tea,,wn:brew.n.77\n", "line 4: no concept has the id wn:brew.n.77"),
        ("id,label,parent\n1,a,\n2,a,\n3,b,a", "line 4: several rows are labelled a"),
        ("id,label,parent\n1,a,\n2,b,7", "line 3: no row has the id 7"),
        ("label,synonyms,parent\n", "no concepts"),
        ("", "no concepts"),
        (b"PK\x03\x04...", "Save the sheet as CSV"),
        ("@prefix a: <b> .", "add it as skos or owl"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(SkmtError, match=message):
        read(content, "csv")


@given(st.lists(st.sampled_from(["label", "parent", "id", "synonyms", "A", "é s", *',;\t|"\n (']), max_size=20))
def test_any_text_is_read_or_refused(read, parts):
    with suppress(SkmtError):
        assert all(entry.label and entry.names for entry in read("".join(parts), "csv").entries)
