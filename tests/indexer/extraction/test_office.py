"""Office, OpenDocument, EPUB, RTF and XML."""

import datetime

import docx
import openpyxl
import pptx
import pytest

from tests.indexer.extraction.samples import DUBLIN_CORE, main_text, opendocument, page_texts, read, saved, zipped


def test_docx():
    document = docx.Document()
    document.core_properties.author, document.core_properties.created = "Zoë", datetime.datetime(2024, 3, 5)
    document.add_heading("Herons", 0)
    paragraph = document.add_paragraph("They ne")
    document.add_comment(paragraph.add_run("st here."), "Really?")
    document.add_table(1, 1).cell(0, 0).text = "oak"
    document.sections[0].footer.paragraphs[0].text = "Tigers Limited"
    content = read("a.docx", saved(document))
    assert main_text(content) == "Herons\n\nThey nest here.\n\noak\n\nReally?"
    assert content.text.endswith("Tigers Limited")
    assert (content.type, content.title, content.author, content.date) == ("docx", "Herons", "Zoë", "2024-03-05")


def test_slides_are_pages_in_the_order_shown():
    deck = pptx.Presentation()
    for title in ("Otters", "Herons"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    deck.slides[0].notes_slide.notes_text_frame.text = "Speak slowly"
    order = deck.element.sldIdLst
    order.append(order[0])
    content = read("a.pptx", saved(deck))
    assert (page_texts(content), content.title) == (["Herons", "Otters\n\nSpeak slowly"], "Herons")


def test_xlsx():
    workbook = openpyxl.Workbook()
    workbook.active.title = "Birds"
    workbook.active.append(["heron", None, 12, 0.1 + 0.2, datetime.date(2024, 3, 5)])
    workbook.create_sheet("Beasts").append(["otter"])
    assert read("a.xlsx", saved(workbook)).text == "Birds\nheron\t12\t0.3\t2024-03-05\n\nBeasts\notter"


def test_a_stray_cell_in_the_far_corner_costs_nothing():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "heron", "otter"
    assert read("a.xlsx", saved(workbook)).text.split() == ["Sheet", "heron", "otter"]


def test_a_table_of_html_named_xls():
    assert read("export.xls", "<table><tr><td>heron<td>12</table>").text == "heron\t12"


def test_opendocument():
    body = "<text><tracked-changes><p>gone</p></tracked-changes><h>Nests</h><p>o<span>ak</span><s/>ash</p></text>"
    content = read("a.odt", opendocument("text", body))
    assert (content.type, content.text, content.title, content.language) == ("odt", "Nests\n\noak ash", "Herons", "de")
    slides = opendocument("presentation", "<presentation><page><p>one</p></page><page><p>two</p></page></presentation>")
    assert page_texts(read("a.odp", slides)) == ["one", "two"]
    row = '<table-row number-rows-repeated="1048576"><table-cell number-columns-repeated="16384"><p>oak</p>'
    sheet = opendocument("spreadsheet", f"<spreadsheet><table>{row}</table-cell></table-row></table></spreadsheet>")
    assert read("a.ods", sheet).text == "oak"
    locked = opendocument("text", "", manifest="<m><file-entry><encryption-data/></file-entry></m>")
    assert read("a.odt", locked).failure.startswith("password-protected")


def test_epub_follows_its_spine():
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="book/a.opf"/></c>',
        "book/a.opf": DUBLIN_CORE + '<manifest><item id="a" href="the%20end.html"/><item id="b" href="../b.html"/>'
        '</manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></m>',
        "book/the end.html": "<p>last",
        "b.html": "<p>first",
    }
    assert (read("a.epub", zipped(parts)).text, read("a.epub", zipped(parts)).title) == ("first\n\nlast", "Herons")
    torn = read("a.epub", zipped({name: part for name, part in parts.items() if name != "b.html"}))
    assert (torn.text, torn.failure) == ("last", "damaged or incomplete (its part b.html is missing)")
    parts["META-INF/encryption.xml"] = '<e><CipherReference URI="b.html"/></e>'
    assert read("a.epub", zipped(parts)).failure == "copy-protected (DRM)"


def test_rtf():
    content = read(
        "a.doc",
        r"{\rtf1\ansi\ansicpg1252{\info{\title Caf\'e9}{\author Zo\'eb}{\creatim\yr2024\mo3\dy5}}"
        r"Herons{\footnote Grey ones.} \u-10179?\u-8704?{\pict " + "ab12" * 10_000 + "}}",
    )
    assert content.text == "Herons Grey ones. 😀"
    assert (content.type, content.title, content.author, content.date) == ("rtf", "Café", "Zoë", "2024-03-05")


def test_tei():
    content = read(
        "a.xml",
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>Reiher</title><author><forename>Zoë'
        '</forename><surname>Brandt</surname></author></titleStmt><publicationStmt><date when="2024"/>'
        '</publicationStmt><sourceDesc><date when="1851-03-05"/></sourceDesc></teiHeader><text xml:lang="deu"><body>'
        '<p>Sie <hi>n</hi>is<lb break="no"/>ten<lb/>hier.</p><l>eins</l><l>zwei</l></body></text></TEI>',
    )
    assert main_text(content) == "Sie nisten hier.\n\neins\n\nzwei"
    assert (content.title, content.author, content.date, content.language) == (
        "Reiher",
        "Zoë Brandt",
        "1851-03-05",
        "de",
    )


def test_jats():
    content = read(
        "a.nxml",
        "<article><front><article-meta><article-title>Herons</article-title><contrib><name><surname>Brandt</surname>"
        "<given-names>Zoë</given-names></name></contrib><pub-date><month>3</month><year>2024</year></pub-date>"
        "</article-meta></front></article>",
    )
    assert (content.title, content.author, content.date) == ("Herons", "Zoë Brandt", "2024-03-01")


def test_xml_entities_are_spelled_out_but_never_fetched_or_multiplied(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    declared = f'<!ENTITY e0 "ha">{laughs}<!ENTITY mill "The Mill"><!ENTITY file SYSTEM "{tmp_path}/secret">'
    source = f"<!DOCTYPE a [{declared}]><a><b>&mill; Z&uuml;rich R&D &file; &e12;</b><b><![CDATA[Q&A]]></b></a>"
    assert read("a.xml", source).text == "The Mill Zürich R&D\n\nQ&A"


def test_xml_documents_strung_together():
    assert read("a.xml", '<?xml version="1.0"?><doc>oak</doc>\n' * 2 + "<doc>a < b").text.split()[:3] == [
        "oak",
        "oak",
        "a",
    ]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('<record><title><style face="normal">Walrus diets</style></title></record>', "Walrus diets"),
        ('<opml><title>Plan</title><outline text="Feed the walrus" id="7"/></opml>', "Plan\n\nFeed the walrus"),
        ('<map><node TEXT="Tusks"/></map>', "Tusks"),
        (
            "<p>To <persName><forename>Ann</forename> <surname>Lee</surname></persName> in Oban</p>",
            "To Ann Lee in Oban",
        ),
        ("<p>A <choice><sic>hreon</sic><corr>heron</corr></choice> flew</p>", "A hreon heron flew"),
        ("<svg><style>a {fill: red}</style><script>go()</script><text>Tusks</text></svg>", "Tusks"),
    ],
)
def test_xml_gives_its_words_wherever_it_keeps_them(source, text):
    assert read("a.xml", source).text == text


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://www.loc.gov/standards/alto/ns-v4#"'])
def test_the_words_of_a_scan_in_alto(namespace):
    source = f"""<alto{namespace}><Description><MeasurementUnit>pixel</MeasurementUnit></Description><Layout><Page>
        <TextBlock><TextLine><String CONTENT="Grey"/><SP/>
            <String CONTENT="he" SUBS_TYPE="HypPart1" SUBS_CONTENT="herons"/><HYP CONTENT="-"/></TextLine>
            <TextLine><String CONTENT="rons" SUBS_TYPE="HypPart2" SUBS_CONTENT="herons"/><SP/><String CONTENT="nest"/>
        </TextLine></TextBlock>
        <TextBlock><TextLine><String CONTENT="Wal"/><HYP CONTENT="-"/></TextLine>
            <TextLine><String CONTENT="rus"/></TextLine></TextBlock></Page></Layout></alto>"""
    assert read("a.xml", source).text == "Grey herons nest\n\nWalrus"


def test_a_sheets_headers_and_notes():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["A1"].comment = "heron", openpyxl.comments.Comment("A grey one", "Zoë")
    workbook.active.oddFooter.center.text = "Tigers Limited &P"
    content = read("a.xlsx", saved(workbook))
    assert (content.text.count("A grey one"), content.text.count("Tigers Limited")) == (1, 1)


def test_the_cells_of_a_row_stay_together_so_that_passwords_are_seen():
    document = docx.Document()
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Account", "Password", "Bank", "sunflower"], strict=True):
        cell.text = text
    document.add_paragraph("Keep this safe.")
    assert read("a.docx", saved(document)).text.split("\n\n") == ["Account\tPassword", "Keep this safe."]


def test_flat_opendocument():
    flat = (
        '<?xml version="1.0"?><office:document xmlns:office="o" office:mimetype="application/vnd.oasis.opendocument.'
        'spreadsheet"><meta><title>Herons</title></meta><body><spreadsheet><table><table-row>\n '
        '<table-cell value="417">'
        "\n<p>00417</p></table-cell><table-cell><p>oak</p></table-cell></table-row></table></spreadsheet></body>"
    )
    content = read("a", flat + "</office:document>")
    assert (content.type, content.title, content.text) == ("ods", "Herons", "00417\toak\n\n417")


def test_rtf_comments_headers_and_text_boxes():
    shape = r"{\shp{\*\shpinst\shptop1{\sp{\sn shapeType}{\sv 202}}{\shptxt oak}}}"
    source = r"{\rtf1{\header Tigers\par}Herons{\*\annotation Really?\par}" + shape + "}"
    assert read("a.rtf", source).text.split() == ["Tigers", "Herons", "Really?", "oak"]


def test_a_document_without_text_is_listed():
    assert read("a.docx", saved(docx.Document())).failure == "no text was found in it"
