"""JSON records that are not one to a line, and the contacts that phones export."""

import binascii
import gzip
import json
import random
import time
import tracemalloc

import pytest

from indexer.extraction.readers.json_records import _numbered_values
from tests.indexer.extraction.samples import read, read_all

RECORDS = [{"id": "a", "text": "Zoë }\n{", "parts": [{"n": 1}, {"n": 2}]}, {"id": "b", "text": "ash"}]
LAYOUTS = {
    "pretty": lambda records: "\n".join(json.dumps(each, indent=2) for each in records),
    "pretty array": lambda records: json.dumps(records, indent=1),
    "tabs": lambda records: json.dumps(records, indent="\t"),
    "hanging": lambda records: "[" + ",\n ".join(map(json.dumps, records)) + "]",
    "commented": lambda records: "".join(f"// A tree\n{json.dumps(each, indent=2)}\n" for each in records),
    "fenced": lambda records: f"```json\n{json.dumps(records, indent=2)}\n```",
    "wrapped": lambda records: "\n".join(json.dumps(each).replace(', "text', ',\n "text') for each in records),
}
WITHOUT_LANDMARKS = {"one line": json.dumps, "unindented": lambda records: json.dumps(records, indent=0)}


@pytest.mark.parametrize("layout", LAYOUTS | WITHOUT_LANDMARKS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_records_however_they_are_laid_out(layout, encoding, line_end):
    data = (LAYOUTS | WITHOUT_LANDMARKS)[layout](RECORDS).replace("\n", line_end).encode(encoding)
    found = [(each.member, each.text) for each in read_all("a.jsonl", data, records=True)]
    assert found == [((each["id"],), each["text"]) for each in RECORDS]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_broken_record_is_listed_by_its_line_and_spoils_no_other(layout):
    chance = random.Random(layout)
    for _ in range(40):
        records = [RECORDS[0] | {"id": str(n), "text": chance.choice(["BROKEN", '"]', "\\"])} for n in range(5)]
        text = LAYOUTS[layout](records)
        starts = [text.count("\n", 0, text.rfind("{", 0, text.index(f'"id": "{n}"'))) + 1 for n in range(5)]
        damaged = text.replace('"BROKEN"', chance.choice(["oak", '"oak', "[", "{", ""]))
        found = [each.member[0] for each in read_all("a.jsonl", damaged, records=True)]
        assert found == [f"line {starts[n]}" if each["text"] == "BROKEN" else str(n) for n, each in enumerate(records)]


def test_any_text_is_divided_without_loss():
    chance, pieces = random.Random(0), [*'{}[]",:\\\n ', "\n{", "\n  {", '"w"', "w", '{"w": 1}']
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        values = list(_numbered_values(text))
        assert sum(value.count(b"w") for _, value in values) == text.count("w")
        assert all(value.decode().split("\n")[0] in text.split("\n")[number - 1] for number, value in values)


def test_many_broken_records_take_no_longer_for_being_many():
    start = time.process_time()
    assert sum(1 for _ in _numbered_values(f'{{\n "text": {"oak " * 50}\n}}\n' * 20_000)) == 20_000
    assert time.process_time() - start < 2


def test_records_that_are_read_at_once_are_held_to_the_limit_and_reserve_no_more_than_they_need():
    assert "larger than the limit" in read("a.jsonl", json.dumps(RECORDS * 9), records=True, file_bytes=200).failure
    tracemalloc.start()
    try:
        found = read_all("a.jsonl.gz", gzip.compress(json.dumps(RECORDS).encode()), records=True)
        assert (len(found), tracemalloc.get_traced_memory()[1] < 50 << 20) == (2, True)
    finally:
        tracemalloc.stop()


def card(*lines):
    return "\r\n".join(["BEGIN:VCARD", *lines, "END:VCARD"])


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("NOTE:wal\r\n rus\\, oak\\NC:\\\\new", "NOTE:walrus, oak\nC:\\new"),
        ("URL:https://a.example/?q=\r\n 41=42", "URL:https://a.example/?q=41=42"),
        ("N;quoted-printable:wal= \r\nrus=\r\n tusk", "N;quoted-printable:walrus tusk"),
        ("N;quoted-printable:Zo=C3\r\n =AB", "N;quoted-printable:Zoë"),
    ],
)
def test_the_lines_of_a_card_are_unfolded(line, text):
    assert read("a.vcf", card(line)).text == f"BEGIN:VCARD\n{text}\nEND:VCARD"


def test_each_card_is_unfolded_as_its_version_says():
    old = card("VERSION:2.1", "NOTE:grey\r\n heron", "PHOTO;ENCODING=BASE64:QUJD\r\n REVG")
    text = read("a.vcf", old + "\r\n" + card("VERSION:3.0", "NOTE:wal\r\n rus \r\n tusk")).text
    assert "NOTE:grey heron\n" in text and "QUJD REVG" not in text and "NOTE:walrus tusk\n" in text


def test_a_fold_between_the_bytes_of_a_letter_spoils_nothing():
    data = card("NOTE:Grüße aus Köln").encode().replace("ö".encode(), b"\xc3\r\n \xb6")
    assert "NOTE:Grüße aus Köln" in read("a.vcf", data).text


@pytest.mark.parametrize(("charset", "word"), [("UTF-8", "Zoë"), ("windows-1251", "Морж"), ("SHIFT_JIS", "会議")])
def test_any_quoted_printable_value_comes_back(charset, word):
    chance, name = random.Random(0), f"NOTE;CHARSET={charset};ENCODING=QUOTED-PRINTABLE:"
    for _ in range(100):
        note = "".join(chance.choices([word, "\n", " ", "=", "=41", ":", "oak", "\\n"], k=chance.randrange(60)))
        encoded = binascii.b2a_qp(note.encode(charset), istext=False).decode()
        assert read("a.vcf", card(name + encoded)).text == f"BEGIN:VCARD\n{name}{note}\nEND:VCARD"
        assert read("a.vcf", card(name + encoded[: chance.randrange(99)], "", "TEL:417")).text.count("\nTEL:417") == 1
