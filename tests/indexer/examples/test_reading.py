"""Examples in files as people save them."""

import gzip
import json

import pytest

from indexer.examples.reading import documents, training_examples
from ontology.errors import SkmtError
from tests.driving import write

RECORDS = [{"title": "Café", "text": "One, two", "label": "a"}, {"title": "", "text": "Three", "label": "b"}]
LINES = "\n".join(json.dumps(each, ensure_ascii=False) for each in RECORDS)
SPELLINGS = {
    "plain.jsonl": LINES,
    "windows.txt": ("\r\n" + LINES.replace("\n", "\r\n\r\n")).encode("utf-16"),
    "legacy.jsonl": LINES.encode("cp1252"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "named.jsonl": LINES.replace('"text"', '"Body"').replace('"label": "a"', '"Category": ["a"]'),
    "array.json": json.dumps(RECORDS, indent=2),
    "table.csv": 'title,text,label\nCafé,"One, two",a\n,Three,b\n',
    "excel.csv": "My examples;;\r\n;;\r\nLabel;Title;Text\r\na;Café;One, two\r\n;;\r\nb;;Three".encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_examples(tmp_path, name):
    found = training_examples(str(write(tmp_path, SPELLINGS) / name), pytest.fail)
    assert [{"title": each.title, "text": each.text, "label": each.label} for each in found] == RECORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINES + '\n{"text": "cut', "Line 3: this line is not JSON"),
        ('{"text": "x", "label": ["a", "b"]}', "Line 1: there are several labels"),
        ('{"txt": "x", "label": "a"}', 'Line 1: there is no field "text"'),
        ('text,label\n"open,a\nshut,b\n', "Line 2 opens a quote"),
        ("text,label\none, two,a\n", "Line 2 has more cells"),
        ("one,a\ntwo,b\n", "a table headed text,label"),
        ("%PDF-1.7\n", "holds no records"),
        (gzip.compress(LINES.encode())[:-9], "cannot be used"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(SkmtError, match=message):
        list(training_examples(str(write(tmp_path, {"a.jsonl": content}) / "a.jsonl"), pytest.fail))


def test_a_folder_has_a_subfolder_for_each_label(tmp_path):
    files = {"a/1.txt": "One", "a/deep/2.html": "<p>Two", "b/3.md": "Three", "b/4.pdf": "%PDF-1.7", "b/.DS_Store": "x"}
    root, warnings = write(tmp_path / "in", files | {".git/x": "x", "notes.txt": "x"}), []
    found = [(each.label, each.text) for each in training_examples(str(root), warnings.append)]
    assert found == [("a", "One"), ("a", "Two"), ("b", "Three")]
    assert len(warnings) == 2 and "no subfolder" in warnings[0] and "4.pdf cannot be read" in warnings[1]
    assert [each.id for each in documents(str(root / "a/1.txt"))] == [str(root / "a/1.txt")]
