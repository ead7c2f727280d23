"""The words beside a document's body: descriptions, bookmarks, links, glosses and the entries of forms."""

import random
import time
from xml.sax.saxutils import escape, quoteattr

import docx
import openpyxl
import pptx
import pytest
from openpyxl.worksheet.datavalidation import DataValidation
from PIL import ExifTags, Image

from indexer.extraction.readers.office.open_xml import _sheet_margins
from tests.indexer.extraction.pdfs import pdf, typed
from tests.indexer.extraction.samples import mail, main_text, opendocument, read, read_all, saved, zipped

RUBY = "<ruby>Her<rp>(</rp><rt>walrus</rt><rp>)</rp></ruby>ons"
WORD_RUBY = "<ruby><rt><r><t>walrus</t></r></rt><rubyBase><r><t>Her</t></r></rubyBase></ruby><r><t>ons</t></r>"
HERONS = "<r><t>Herons</t></r>"


def word(paragraph, header="", core=""):
    link = '<R><r Id="1" Type="/{}" Target="{}"/></R>'.format
    parts = {"[Content_Types].xml": "<T/>", "_rels/.rels": link("officeDocument", "word/a.xml")}
    parts |= {"word/a.xml": f"<d><body><p>{paragraph}</p></body></d>", "docProps/core.xml": f"<c>{core}</c>"}
    return zipped(parts | {"word/_rels/a.xml.rels": link("header", "h.xml"), "word/h.xml": f"<h>{header}</h>"})


def word_2003(paragraph, properties=""):
    body = f"{properties}<body><p>{paragraph}</p></body>"
    return f'<?xml version="1.0"?><w:wordDocument xmlns:w="w">{body}</w:wordDocument>'


def odt(beside):
    return opendocument("text", f"<text>{beside}<p>Herons</p></text>")


def epub(chapter, description=""):
    book = f'<m><description>{escape(description)}</description><manifest><item id="a" href="a.html"/></manifest>'
    parts = {"META-INF/container.xml": '<c><rootfile full-path="a.opf"/></c>', "a.html": chapter}
    return zipped(parts | {"a.opf": book + '<spine><itemref idref="a"/></spine></m>'})


def linked_pdf(action):
    return pdf(typed("Herons"), annotations=f"<</Subtype/Link/Rect[0 0 9 9]{action}>>")


def bookmarked_pdf(*titles):
    """The last bookmark leads back to the first."""
    marks = [f"<</Title({title})/Next {10 + (place + 1) % len(titles)} 0 R>>" for place, title in enumerate(titles)]
    return pdf(typed("Herons"), catalog="/Outlines<</First 10 0 R>>", objects=marks)


def described_pdf(page):
    return pdf(page, title="Birds").replace(b"/Title(Birds)", b"/Subject(walrus)")


def drawio(value):
    return f"<mxfile><t>Herons</t><mxCell value={quoteattr(value)}/></mxfile>"


def rtf(beside):
    return rf"{{\rtf1\ansi\ansicpg1251 Herons{beside}}}"


def with_attachment(*content, **options):
    message = mail(body="Herons")
    message.add_attachment(*content, **options)
    return bytes(message)


ASIDES = {
    "gloss.html": f"<p>{RUBY}",
    "abbreviation.html": '<p><abbr title="walrus">Herons</abbr>',
    "form.html": '<p>Herons<input name="beast" value="walrus"><input type="hidden" value="unseen">',
    "drawing.html": "<p>Herons<svg><foreignObject><style>unseen {}</style><p>walrus</p></foreignObject></svg>",
    "gloss.md": RUBY,
    "unused link.md": "Herons\n\n[beast]: https://a.example/%77alrus\n[logo]: data:image/png,unseen",
    "used link.md": "[Herons][1]\n\n[1]: https://a.example/walrus",
    "comments.md": "Herons\n\n[//]: # (oak)\n[//]: # (walrus)",
    "listing.md": '```python title="walrus.py"\nHerons\n```',
    "gloss.epub": epub(RUBY),
    "description.epub": epub("Herons", '<p class="unseen">A&nbsp;&#119;alrus</p>'),
    "link.pdf": linked_pdf("/A<</S/URI/URI(https://a.example/%77alrus)>>"),
    "bookmarks.pdf": bookmarked_pdf("HERONS:", "walrus"),
    "subject.pdf": described_pdf(typed("Herons")),
    "gloss.docx": word(WORD_RUBY),
    "description.docx": word(HERONS, core="<description>Ask &lt;walrus&gt;</description>"),
    "watermark.docx": word(HERONS, header='<shape><textpath string="walrus"/></shape>'),
    "choice.docx": word(HERONS + '<ddList><listEntry val="walrus"/></ddList>'),
    "link.docx": word(HERONS + '<instrText>HYPERLINK "https://a.example/wal</instrText><instrText>rus"</instrText>'),
    "field.docx": word(f"<fldSimple instr='HYPERLINK \"https://a.example/walrus\"'>\n{HERONS}</fldSimple>"),
    "gloss of Word 2003.xml": word_2003(WORD_RUBY),
    "subject of Word 2003.xml": word_2003(HERONS, "<Subject>walrus</Subject>"),
    "form.odt": odt('<forms><form><text current-value="walrus"/><password current-value="unseen"/></form></forms>'),
    "choice.odt": odt('<param name="Dropdown_ListEntry" value="walrus"/><param name="Id" value="unseen"/>'),
    "gloss.odt": opendocument("text", "<text><p><ruby>Her<ruby-text>walrus</ruby-text></ruby>ons</p></text>"),
    "sheet.ods": opendocument("spreadsheet", '<spreadsheet><table name="walrus"><p>Herons</p></table></spreadsheet>'),
    "shape.xml": drawio('<font color="unseen">walrus</font>'),
    "sheet.xml": '<Workbook xmlns:s="s"><Worksheet s:Name="walrus"><Data>Herons</Data></Worksheet></Workbook>',
    "comment.rtf": rtf(r"{\info{\doccomm walrus}}"),
    "picture.rtf": rtf(r"{\*\picprop{\sp{\sn wzDescription}{\sv walrus}}}"),
    "choice.rtf": rtf(r"{\*\formfield{\*\ffl walrus}}"),
    "link.rtf": rtf(r'{\field{\*\fldinst HYPERLINK "https://a.example/walrus"}{\fldrslt}}'),
    "picture.eml": 'Content-Type: text/html\n\nHerons<img alt="walrus">',
    "reply.eml": bytes(mail(body="Herons", Reply_To="walrus@example.org")),
    "film.eml": with_attachment(b"film", "video", "mp4", filename="walrus.mp4"),
    "bounce.eml": "Content-Type: multipart/report; boundary=b\n\n--b\n\nHerons\n--b\n"
    "Content-Type: message/delivery-status\n\nReporting-MTA: dns; a\n\nDiagnostic-Code: smtp; no walrus\n--b--",
}


@pytest.mark.parametrize("name", ASIDES)
def test_an_aside_is_searchable_once_but_not_tagged(name):
    content = read(name, ASIDES[name])
    assert (main_text(content), content.failure) == ("Herons", "")
    assert [content.text.lower().count(each) for each in ("herons", "walrus", "unseen")] == [1, 1, 0]


def test_what_slides_show_of_their_template():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Herons"
    for template, text in [(slide.slide_layout, "oak"), (deck.slide_master, "ash"), (deck.slide_layouts[0], "unused")]:
        box = slide.shapes.add_textbox(0, 0, 9, 9)
        box.text = text
        template.shapes.element.append(box.element)
    assert read("a.pptx", saved(deck)).text.split() == ["Herons", "oak", "ash"]


def test_the_hints_of_a_sheet():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active.sheet_properties.codeName = "heron", "sheetData"
    workbook.active.add_data_validation(DataValidation(sqref="A1", promptTitle="oak", prompt="ash"))
    workbook.active.oddHeader.left.text, workbook.active.evenHeader.left.text = "elm", "R&&D"
    assert read("a.xlsx", saved(workbook)).text.split() == ["Sheet", "elm", "heron", "R&D", "oak", "ash"]


def test_the_margins_of_a_sheet_however_it_is_written_or_cut_off():
    chance = random.Random(0)
    for _ in range(300):
        cells = "<@row><@c><@t>sheetData> unseen</@t></@c></@row>" * chance.randrange(3)
        table = chance.choice([f"<@sheetData>{cells}</@sheetData>", f"<@sheetData >{cells}</@sheetData >"])
        table = chance.choice([table, table, "<@sheetData/>", ""])
        footer = '<@headerFooter><@oddFooter>&amp;C&amp;"Arial"oak</@oddFooter></@headerFooter>'
        sheet = f'<@w xmlns:x="x"><@sheetPr codeName="sheetData"/>{table}{footer}</@w>'
        data = sheet.replace("@", chance.choice(["", "x:"])).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        assert _sheet_margins(data) == ["oak"], data
        assert "unseen" not in "".join(_sheet_margins(data[: chance.randrange(50, len(data))]))


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
@pytest.mark.parametrize(
    ("tag", "value", "text"),
    [
        ("ImageDescription", "Zoë".encode(), "Zoë"),
        ("XPComment", "Морж\0".encode("utf-16-le"), "Морж"),
        ("ImageDescription", "OLYMPUS DIGITAL CAMERA  ", ""),
    ],
)
def test_the_caption_of_a_photograph(format, tag, value, text):
    exif = Image.Exif()
    exif[ExifTags.Base[tag]] = value
    assert read("a", saved(Image.new("L", (9, 9)), format, exif=exif)).text == text


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.svg", '<svg><text y="1"><tspan>o</tspan><tspan>ak</tspan><tspan y="9">ash</tspan></text></svg>', "oak ash"),
        ("a.docx", word("<t>oak</t><sym/><t>ash</t><f><num><t>1</t></num><den><t>2</t></den></f>"), "oak ash 1 2"),
        ("a.pdf", linked_pdf("/Dest[100 0 R/Fit]"), "Herons"),
        ("a.rtf", rtf(r"{\rtlch\fcs1 \af0 \deleted\revauthdel1 gone\}} nest"), "Herons nest"),
        ("a.rtf", rtf(r"{\deleted\deleted0  nest}{\deleted\plain  here}"), "Herons nest here"),
    ],
    ids=["lines of a drawing", "formula", "link within", "deleted", "no longer deleted"],
)
def test_the_body_is_as_it_is_shown(name, data, text):
    assert read(name, data).text == text


SECRETS = {
    "link.pdf": linked_pdf("/A<</S/URI/URI(ftp://ann:a%2FXy7abcdef@a.example/)>>"),
    "link.docx": word(HERONS + '<instrText>HYPERLINK "ftp://ann:a%2FXy7abcdef@a.example/"</instrText>'),
    "link.md": "[Herons](ftp://ann:a%2FXy7abcdef@a.example/)",
    "definition.md": "Herons with a password nest\n\n[password]: Xy7abcdef",
    "bookmark.pdf": bookmarked_pdf("Password: Xy7abcdef"),
    "form.html": '<p>Herons<input type="text" id="api_key" value="Xy7abcdef">',
    "form.odt": odt('<forms><form><text name="Password" current-value="Xy7abcdef"/></form></forms>'),
    "shape.xml": drawio("<b>Password:</b>&nbsp;Xy7abcdef"),
}


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_in_an_aside_is_withheld(name):
    content = read(name, SECRETS[name])
    assert ("Herons" in content.text, "Xy7" in content.text, content.withheld) == (True, False, True)


def test_a_description_does_not_hide_that_the_body_is_missing():
    document = docx.Document()
    document.core_properties.subject = "walrus"
    for name, data in [("a.docx", saved(document)), ("a.pdf", described_pdf(""))]:
        assert (read(name, data).text, read(name, data).failure) == ("walrus", "no text was found in it")


def test_asides_count_towards_the_limit_on_text():
    assert "more text than the limit" in read("a.pdf", bookmarked_pdf("walrus " * 20), text_characters=99).failure


NESTED = {
    "a.html": "<svg>" + "<text>" * 1000 + "<tspan>oak</tspan>" * 2000,
    "a.odt": odt("<forms>" + "<form>" * 2000 + '<a label="oak"/>' * 2000 + "</form>" * 2000 + "</forms>"),
}


@pytest.mark.parametrize("name", NESTED)
def test_asides_inside_each_other_are_read_once(name):
    start = time.process_time()
    assert 0 < read_all(name, NESTED[name])[0].text.count("oak") <= 2000
    assert time.process_time() - start < 2


def test_a_form_gives_its_entries_of_any_type_but_no_password():
    form = (
        '<p>Herons<input type="email" value="ann@a.example"><input type="tel" value="417">'
        '<input type="radio" value="on">'
        '<input type="PASSWORD" value="oak"><input type="text" autocomplete="current-password" value="elm">'
    )
    content = read("a.html", form)
    assert (content.text.split(), content.withheld) == (["Herons", "ann@a.example", "417", "password:"], True)
    assert not read("a.html", '<p>Herons<input type="password" value=""><input type="password">').withheld
