"""Public files that are easy to misread. PDFs and pictures have tests of their own."""

import random
import re
import tarfile

import pytest

from tests.indexer.extraction.samples import read_all

PHRASES = {
    "altchunk.docx": "The walrus report.",
    "apple.emlx": "The walrus is here.",
    "audio.epub": "The walrus.",
    "flowed.eml": "Donaudampfschifffahrt and 東京大学",
    "ledger.xlsx": "17 September 2023\n00417",
    "docling-powerpoint_comments.pptx": "\nThis is a sample response",
    "poi-ASCII_UTF-8_CP1252_LCID1031.msg": "Body öäü Body",
    "poi-WithTextBox.xlsx": "Line 1\n\nLine 2",
    "poi-bug52400-winmail-with-attachments.dat": "Scheduled Maintenance Guide",
    "tika-test-documents.7z": "written in NeoOffice",
    "tika-test-documents.rar": "written in NeoOffice",
    "tika-testAltChunkHTML.docx": "emphasized word",
    "tika-testComment.rtf": "Here is a comment",
    "tika-testDBF.dbf": "普林斯顿大学\t3.0\t2016-05-25",
    "tika-testEMLX.emlx": "RFC822 messages not parsed",
    "tika-testEXCEL-formats.xlsx": "At 4:20 AM on Thursday May 17, 2007",
    "tika-testEXCEL_4.xls": "Examination Coverage",
    "tika-testFooter.ods": "Here is a footer",
    "tika-testGroupWiseEml.eml": "test2",
    "tika-testIndesign.idml": "Lorem ipsum",
    "tika-testKeynote2018.key": "Test running",
    "tika-testMSG_Contact.msg": "(123) 456-7890",
    "tika-testMSG_chinese.msg": "中文測試",
    "tika-testMasterFooter.odp": "Master footer is here",
    "tika-testNumbers.numbers": "Credit card payment",
    "tika-testOCR.docx": "This is some text",
    "tika-testODSMacro.fods": "",
    "tika-testODTMacro.fodt": "Hello dear user",
    "tika-testOneNote2016.one": "This is one note 2016",
    "tika-testPPT_comment.pptx": "tps deck",
    "tika-testPST_variousBodyTypes.pst": "This is the original email",
    "tika-testRFC822_date_utf8": "Testemail",
    "tika-testStarOffice-6.0-calc.sxc": "利盛新鮮蔬菜",
    "tika-testStarOffice-6.0-writer.sxw": "Example Text",
    "tika-testVISIO.vsdx": "Nothing fancy.",
    "tika-testWARC_multiple.warc": "Civil War Home Page",
    "tika-testWEBARCHIVE.webarchive": "a content analysis toolkit",
    "tika-testWORD2003.xml": "at war with Eurasia",
    "tika-testWORD_2006ml.xml": "an engaging title page",
    "tika-testWORD_embedded_pdf.docx": "Eliahu",
    "tika-testWORD_embeded.docx": "The\tquick\tbrown",
    "tika-testZSTD.zst": "qwertyuiop",
    "tika-testZipEntryNameCharsetShiftSJIS.zip": "文章1.txt",
    "upath_ru.zip": "Отчёт.txt",
}
LISTED = {
    "tika-gbk.zip": ("集团邮件审计系统", "the file is empty"),
    "encrypted.odt": ("", "password-protected"),
    "tika-testComment.ppt": ("Here is some text", "its comments are not read"),
    "tika-testEXCEL_headers_footers.xls": ("John Smith1", "its headers or footers are not read"),
    "tika-testEXCEL_textbox.xls": ("Sheet1", "its text boxes are not read"),
    "tika-testNumbers2013.numbers": ("Beginning Balance", "only the words of its tables"),
    "tika-testPages2013.pages": ("Some plain text to parse.", "only the words of its tables"),
    "tika-testOneNoteFromOffice365.one": ("Section1Page2", "read only in part"),
}


@pytest.fixture(scope="module")
def files(data):
    found = {}
    for name in ("files", "made"):
        with tarfile.open(data / f"evaluation/documents-hard/{name}.tar.xz") as archive:
            found |= {
                each.name.rpartition("/")[2]: archive.extractfile(each).read() for each in archive if each.isfile()
            }
    return found


@pytest.mark.parametrize("name", [*PHRASES, *LISTED])
def test_each_is_read_or_listed_with_its_reason(files, name):
    phrase, reason = LISTED.get(name) or (PHRASES[name], "")
    contents = read_all(name, files[name])
    found = "\n".join(f"{each.member}\n{each.title}\n{each.text}" for each in contents)
    assert phrase in found
    assert not re.search(r"[A-Za-z0-9+/]{70}", found)
    assert [reason in each.failure for each in contents if each.failure] == [True] * bool(reason)


@pytest.mark.parametrize("name", ["tika-testOCR.docx", "tika-testOCR.pptx"])
def test_pictures_in_a_document_are_read_later(files, name):
    (before,), (after,) = read_all(name, files[name]), read_all(name, files[name], ocr=True)
    assert (before.needs_ocr, after.needs_ocr) == (True, False)
    assert "HappyNewYear2003" in after.text.replace(" ", "")


def test_a_header_of_an_old_workbook_is_listed_without_its_codes_too(files):
    plain = re.sub(rb"&[LCR](?=Header|Footer)", b"My", files["tika-testEXCEL_headers_footers.xls"])
    assert "headers or footers" in read_all("a.xls", plain)[0].failure


def test_outlook_gives_the_structure_of_its_mails(files):
    forwarded = read_all("a.pst", files["tika-testPST_variousBodyTypes.pst"])[2]
    assert (forwarded.date, forwarded.mail.to[0].address) == ("2017-08-30", "tallison@mitre.org")
    assert forwarded.member == (forwarded.mail.message_id,)
    assert forwarded.mail.in_reply_to in forwarded.mail.references
    assert read_all("a.dat", files["poi-bug52400-winmail-with-attachments.dat"])[0].mail.has_attachments


def test_a_section_of_onenote_or_a_mailbox_past_a_limit_is_refused(files):
    for name in ("tika-testOneNote2016.one", "tika-testPages2013.pages", "tika-testDBF.dbf", "tika-testVISIO.vsdx"):
        assert "larger than the limit" in read_all(name, files[name], file_bytes=500)[0].failure
        assert "more text than the limit" in read_all(name, files[name], text_characters=20)[0].failure
    name = "tika-testPST_variousBodyTypes.pst"
    assert "larger than the limit" in read_all(name, files[name], unpacked_bytes=5000)[0].failure
    for limit, reason in [("file_bytes", "larger than the limit"), ("text_characters", "more text than the limit")]:
        assert {reason in each.failure for each in read_all(name, files[name], **{limit: 20})[1:]} == {True}


@pytest.mark.parametrize("name", [name for name in PHRASES | LISTED if not name.endswith((".docx", ".dat", ".xml"))])
def test_a_damaged_copy_gives_text_or_a_reason(files, name):
    chance = random.Random(name)
    for _ in range(2):
        data = bytearray(files[name])
        for _ in range(4):
            data[chance.randrange(16, len(data))] = chance.randrange(256)
        first = read_all(name, bytes(data))[0]
        assert first.text or first.failure or first.needs_ocr or first.type in ("archive", "mailbox", "email")
