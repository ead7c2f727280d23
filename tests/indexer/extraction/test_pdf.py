"""The typed text of PDF files, and what people add to them."""

import random
import textwrap
import zlib

import pytest

from tests.indexer.extraction.pdfs import pdf, stream, typed
from tests.indexer.extraction.samples import by_member, page_texts, read, read_all

PROSE = (
    "The herons came back to the river in March. They built their nests in the old willows by the mill, and Anna "
    "Brandt counted them every week. Nobody in Marlow had seen so many since the flood, which took the bridge."
)
LINES = textwrap.wrap(PROSE, 70)


def text_of(content, **options):
    return read("a.pdf", pdf(content, **options)).text


def test_pages_start_where_the_offsets_say():
    content = read("a.pdf", pdf(typed(*LINES), "", typed("Last page")))
    assert page_texts(content) == [PROSE, "", "Last page"]
    assert (content.needs_ocr, content.failure) == (False, "")


def test_lines_are_joined_into_paragraphs_but_lists_and_addresses_are_not():
    items = [
        "1. Count the nests on the island before the leaves",
        "2. Count the young birds on the island in early June",
    ]
    address = ["The Society for the Study of Herons", "Mill Lane", "Marlow"]
    page = typed(*LINES) + typed(*LINES, top=690) + typed(*items, top=600) + typed(*address, top=550)
    assert text_of(page).split("\n\n") == [PROSE, PROSE, "\n".join(items), "\n".join(address)]


def test_line_end_hyphens_are_mended():
    text = text_of(typed("A well-known dis-", "covery by a well-", "known Anglo-", "Saxon scholar"))
    assert text == "A well-known discovery by a well-known Anglo-Saxon scholar"


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (r"(T)-83(\310)416(ubingen)", "Tübingen"),
        (r"(cafe)388(\302)-55( noir)", "café noir"),
        (r"(Lu)27(\302)305(\365s)", "Luís"),
        (r"(it\302s x^y ~z)", "it´s x^y ~z"),
    ],
)
def test_an_accent_belongs_to_the_letter_under_it(shown, text):
    assert text_of(f"BT /F 12 Tf 60 760 Td [{shown}] TJ ET") == text


@pytest.mark.parametrize("character", ["\0", "\ufffd", "\u21b5", "\x0e", "\ue001"])
def test_a_ligature_without_a_character_is_the_one_that_makes_a_word(character):
    page = typed("It is di#cult to #nd the e#ort", font="Odd")
    assert text_of(page, characters={"#": character}) == "It is difficult to find the effort"


def test_arabic_lam_alef_keeps_its_order():
    letters = {"a": "\u0633", "b": "\u0644\u0627", "c": "\u0645", "d": "\u0627", "e": "\u0644"}
    assert text_of(typed("cbaed", font="Odd"), characters=letters) == "السلام"


@pytest.mark.parametrize(
    "title", ["", "untitled", "Microsoft Word - doc1", "Spring leaflet v2.indd", "leaflet 3.qxp_Layout 1", "a.pmd"]
)
def test_without_a_usable_title_the_first_heading_is_one(title):
    page = typed("Leaflet 7", size=9, top=800) + typed("Herons of the", "Thames", size=20) + typed(*LINES, top=690)
    assert read("a.pdf", pdf("", page, typed("Larger", size=40), title=title)).title == "Herons of the Thames"
    assert read("a.pdf", pdf(typed("Herons", font="Bold") + typed(*LINES, top=730), title=title)).title == "Herons"
    assert read("a.pdf", pdf(typed(*LINES), title=title)).title == ""
    assert read("a.pdf", pdf(page, title="Our birds")).title == "Our birds"


def test_notes_and_form_entries_are_on_their_page():
    objects = [
        "<</FT/Tx/T(boat)/V(Quillfeather)/Kids[11 0 R]>>",
        "<</Subtype/Widget/Parent 10 0 R/Rect[0 0 9 9]>>",
        "<</Subtype/Widget/FT/Ch/Ff 131072/T(port)/Opt[[(1)(Leith)][(2)(Oban)]]/V(2)/Rect[0 0 9 9]>>",
        "<</Subtype/Widget/FT/Btn/T(a)/TU(Needs power)/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>/Rect[0 0 9 9]>>",
        "<</Subtype/Widget/FT/Btn/T(b)/TU(Needs water)/V/Off/AS/Off/AP<</N<</Yes 5 0 R>>>>/Rect[0 0 9 9]>>",
        "<</Subtype/Widget/FT/Tx/Ff 8192/T(pin)/V(hunter2)/Rect[0 0 9 9]>>",
    ]
    notes = "<</Subtype/Text/Contents<FEFF005A006F00EB>>> <</Subtype/FreeText/RC(<body><p>Too late</p></body>)>>"
    fields = "12 0 R 13 0 R 14 0 R 15 0 R"
    options = {"catalog": f"/AcroForm<</Fields[10 0 R {fields}]>>", "annotations": f"11 0 R {fields} {notes}"}
    first, second = page_texts(read("a.pdf", pdf(typed("One"), typed("Two"), objects=objects, **options)))
    assert first == "One"
    assert second.split("\n\n") == ["Two", "Quillfeather", "Oban", "Needs power: Yes", "password: ", "Zoë", "Too late"]


@pytest.mark.parametrize("catalog", ["", "/AcroForm<</Fields[]>>"])
def test_a_password_field_stays_unread_when_the_form_has_lost_it(catalog):
    fields = (
        "<</Subtype/Widget/FT/Tx/T(a)/V(Quillfeather)/Rect[0 0 9 9]>>"
        "<</Subtype/Widget/FT/Tx/Ff 8194/T(b)/V(hunter2)/Rect[0 0 9 9]>>"
    )
    assert text_of(typed("One"), catalog=catalog, annotations=fields).split() == ["One", "Quillfeather", "password:"]


def test_an_xml_form_gives_its_wording_and_entries():
    form = (
        "<xdp><template><draw><value><text>Name of the boat</text></value></draw></template>"
        f"<datasets><data><boat>Quillfeather</boat><photo>{80 * 'A'}</photo></data></datasets></xdp>"
    )
    catalog = "/NeedsRendering true/AcroForm<</Fields[]/XFA 10 0 R>>"
    text = text_of(typed("Please wait"), catalog=catalog, objects=[stream(form)])
    assert text.split("\n\n") == ["Please wait", "Name of the boat", "Quillfeather"]


def test_broken_markup_in_a_form_or_a_note_does_not_cost_the_pages():
    options = {"catalog": "/AcroForm<</Fields[]/XFA 10 0 R>>", "annotations": "<</Subtype/Text/RC(<)>>"}
    assert text_of(typed("Herons"), objects=[stream("no XML")], **options) == "Herons"


def with_attachments(content):
    return pdf(
        typed("Cover"),
        typed("Minutes"),
        catalog="/Names<</EmbeddedFiles<</Names[(a)<</F(inner.pdf)/EF<</F 10 0 R>>>> (b)<</F(lost.txt)>>]>>>>",
        annotations="<</Subtype/FileAttachment/FS<</F(pinned.txt)/EF<</F 11 0 R>>>>>>",
        objects=[
            stream(pdf(typed("Herons")).hex(), "/Filter/ASCIIHexDecode"),
            stream(zlib.compress(content), "/Filter/FlateDecode"),
        ],
    )


def test_attached_files_are_members():
    found = by_member("a.pdf", with_attachments(b"Otters"))
    assert page_texts(found[()]) == ["Cover", "Minutes\n\npinned.txt"]
    assert (found["inner.pdf",].text, found["pinned.txt",].text) == ("Herons", "Otters")
    assert found["lost.txt",].failure
    assert "limit" in by_member("a.pdf", with_attachments(b"a " * 10**5), file_bytes=10**4)["pinned.txt",].failure


@pytest.mark.parametrize("damaged", [None, stream("not what Flate makes", "/Filter/FlateDecode")])
def test_a_damaged_page_is_listed_and_the_rest_is_read(damaged):
    content = read("a.pdf", pdf(typed("One"), damaged, typed("Three")))
    assert page_texts(content) == ["One", "", "Three"]
    assert content.failure == "page 2 is damaged and could not be read"


def test_any_damage_gives_text_or_a_reason():
    chance, whole = random.Random(0), with_attachments(b"Otters")
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 8)):
            data[chance.randrange(8, len(data))] = chance.choice(b"0 9<>[]()/\xff\0-")
        content = read_all("a.pdf", bytes(data))[0]
        assert not content.failure or "damaged" in content.failure
        assert all(start <= len(content.text) for start in content.pages)
