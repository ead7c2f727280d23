"""Plain text, Markdown, tables, and the cleaning that all formats share."""

import base64
import binascii
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.extraction.cleaning import clean
from indexer.extraction.content import Raw
from indexer.extraction.extract import extract
from indexer.extraction.formats import is_supported
from tests.indexer.extraction.samples import main_text, read, read_all


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Zoë’s café\n\nCrème brûlée costs £5.\n"),
        ("a.md", "---\ntitle: Café\n---\nCrème *brûlée*\n"),
        ("a.csv", 'dish,price\n"Crème\nbrûlée",£5\n'),
        ("a.html", "<title>Café</title>\n<p>Crème brûlée</p>\n"),
        ("a.xml", '<?xml version="1.0" encoding="UTF-8"?>\n<dish>Crème brûlée</dish>\n'),
        ("a.json", '{"dish":\n"Crème brûlée"}\n'),
        ("a.eml", "Subject: Café\nContent-Type: text/plain\n\nCrème brûlée\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_how_it_was_saved_makes_no_difference(name, text, encoding, line_end):
    clean_copy, other = read(name, text), read(name, text.replace("\n", line_end).encode(encoding))
    assert "brûlée" in other.text
    assert (other.text, other.title, other.type) == (clean_copy.text, clean_copy.title, clean_copy.type)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Notes on tides\n\nThe moon pulls.", "Notes on tides"),
        ("\n\nNotes on tides\n==============\nThe moon pulls.", "Notes on tides"),
        ("MILL RAISES PRICES <MLL>\n  Flour is dearer.", "MILL RAISES PRICES <MLL>"),
        ("The moon pulls the sea.\n\nTwice a day.", "The moon pulls the sea."),
        ("The moon pulls the sea.\nTwice a day.", ""),
        ("The moon pulls the sea and\nthe sea follows.", ""),
        ("Dear Zoë,\n\nThanks.", ""),
        ("#!/bin/sh\n\nls", ""),
        ("2024-03-05 12:00:01 ok\n2024-03-05 12:00:02 ok", ""),
        ("One line alone\n", ""),
    ],
)
def test_a_first_line_is_the_title_only_if_it_looks_like_one(text, title):
    assert read("a.txt", text).title == title


def test_stray_characters_are_cleaned_once():
    assert (
        read("a.txt", "The ﬁrst of\0fice co\xadoperates in a cafe\u0301").text
        == "The first office cooperates in a café"
    )
    assert read("a.json", r'{"a": "x\ud800y Z\u00fcrich\nBern"}').text == '{"a": "x\ufffdy Zürich\nBern"}'
    assert read("a.log", "\x1b[31mÉchec\x1b[0m \x1b[1mnow\x1b[0m").text == "Échec now"


@given(st.text(st.characters(exclude_categories=())))
def test_clean_text_can_be_stored_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert b"\0" not in cleaned.encode()
    assert clean(cleaned) == cleaned


@given(st.sampled_from(["a", "a.pdf", "a.html", "a.xml", "a.eml", "a.csv", "a.md", "a.mbox", "a.tar"]), st.binary())
def test_any_bytes_give_a_document(name, data):
    first = read_all(name, data)[0]
    assert (first.member, first.size) == ((), len(data))


def test_binary_junk_is_refused_with_a_reason():
    junk = random.Random(0).randbytes(5000)
    assert read("a.txt", junk).failure == read("a", bytes(5000)).failure == "binary data in no format that SKMT reads"
    assert "not the PDF file" in read("a.pdf", junk).failure
    assert read("a.pdf", junk).type == "pdf"


def test_an_empty_file_is_an_empty_document():
    assert (read("a.txt", "").text, read("a.txt", "").failure) == ("", "")


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.zip", "a.png", "a.eml"])
def test_an_empty_file_that_cannot_be_so_is_listed(name):
    assert read(name, b"").failure == "the file is empty"


def test_the_folded_lines_of_a_calendar_are_joined():
    text = read("a.ics", "BEGIN:VCALENDAR\r\nSUMMARY:Count the kooka\r\n burras\\nthen rest\r\nEND:VCALENDAR").text
    assert "kookaburras\nthen" in text


def test_a_missing_file_is_a_failure(tmp_path):
    (content,) = extract(Raw("a.pdf", path=str(tmp_path / "a.pdf")))
    assert content.failure == "cannot be read: No such file or directory"


def test_limits_on_size_and_text():
    assert read("a.txt", "word " * 1000, file_bytes=2048).failure == "larger than the limit of 2 kB for one file"
    assert read("a.txt", "word " * 300, text_characters=1000).failure.startswith("more text than the limit of 1,000")


def test_markdown_loses_its_markup_and_keeps_its_front_matter():
    source = "---\nAuthor: [Zoë, Ali]\ndate: 5 March 2024\nlang: no\ntags: sea, moon\n---\n"
    content = read("a.md", source + "# Tides\n\nA [**big**](x.html) one")
    assert (main_text(content), content.title, content.author) == ("Tides\n\nA big one", "Tides", "Zoë; Ali")
    assert (content.date, content.language, content.keywords) == ("2024-03-05", "no", ("sea", "moon"))


def test_the_title_and_date_of_front_matter_do_not_trail_the_text():
    content = read("a.md", '---\ntitle: "Tides"\ndate: 2024-03-05\nship: Beagle\n---\nA big one')
    assert (content.title, content.date, content.text) == ("Tides", "2024-03-05", "A big one\n\nBeagle")


def test_markdown_keeps_words_in_angle_brackets():
    assert read("a.md", "Set the <title> tag\n\nand the <script> tag\n\nlast").text.endswith("last")
    assert read("a.md", "Give <a file name> to List<Tusk>,<br>in <b>bold</b>").text == (
        "Give <a file name> to List<Tusk>,\nin bold"
    )


@pytest.mark.parametrize("edge", ["|", ""])
def test_markdown_keeps_the_cells_that_a_row_has_too_many(edge):
    table = "\n".join(f"{edge}{row}{edge}" for row in ["a | b", ":-- | --", "[[Zoo|zoo]] | walrus", r"c \| d | e"])
    assert read("a.md", table).text == "a\tb\n\n[[Zoo\tzoo]] walrus\n\nc | d\te"


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_reads_the_same_with_any_separator(separator):
    table = f'Prices\n\ndish{separator}note\n"soup"{separator}"hot, ""very"""\n{separator}\n'
    assert read("a.csv", table).text == 'Prices\ndish\tnote\nsoup\thot, "very"'


def test_only_names_that_promise_no_text_are_passed_over():
    assert all(map(is_supported, ["README", "main.rs", "a.LOG", "scan.JPG", "x.tar.gz"]))
    assert not any(map(is_supported, ["film.MP4", "setup.exe", "store.p12"]))


def test_plain_text_loads_no_other_formats_library():
    script = (
        "import sys; from indexer.extraction.extract import Raw, extract; list(extract(Raw('a.txt', data=b'hi')));"
        "print([name for name in ('numpy', 'lxml', 'pypdfium2', 'selectolax', 'PIL') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("opening", ["Use <template> here", "<template>", "<!-- unfinished", "<audio>", "<select>"])
def test_markup_that_is_never_closed_hides_nothing(opening):
    assert read("a.md", f"First\n\n{opening}\n\nthe *last* words").text.endswith("the last words")


def test_what_a_note_does_not_show_is_searchable():
    source = (
        "---\naliases: [Moonpull]\ntags:\n  - seaside\nproject: Orca\n---\n![A heron](a.png) [it](https://x.example/y)"
    )
    content = read("a.md", f"{source} <!-- ask Zoë -->")
    assert main_text(content) == "it" and content.text.count("ask Zoë") == 1
    assert all(each in content.text for each in ("Moonpull", "seaside", "Orca", "A heron", "https://x.example/y"))
    assert "aliases" not in content.text


def test_encoded_data_is_no_text():
    data = random.Random(0).randbytes(900)
    uuencoded = "begin 644 a\n" + "".join(binascii.b2a_uu(data[at : at + 45]).decode() for at in range(0, 900, 45))
    for encoded in (base64.encodebytes(data).decode(), base64.b64encode(data).decode(), f"{uuencoded}`\nend"):
        words = read("a.txt", f"Before:\n{encoded}\nAfter.").text.split()
        assert (words[0], words[-1], max(map(len, words))) == ("Before:", "After.", 7)
    assert "uuencoded" in read("a.txt", f"Before:\n{uuencoded}`\nend\nAfter.").failure
    hashes = "\n".join(data[at : at + 32].hex() for at in range(5))
    assert read("a.txt", hashes).text == hashes


@pytest.mark.parametrize(
    ("name", "start", "kind"),
    [("a.mdb", b"", "a database"), ("a.ps", b"%!PS-Adobe-3.0\n", "PostScript"), ("a.psd", b"8BPS", "picture")],
)
def test_a_document_that_no_reader_takes_is_listed_for_what_it_is(name, start, kind):
    assert is_supported(name)
    assert kind in read(name, start + random.Random(0).randbytes(2000)).failure
