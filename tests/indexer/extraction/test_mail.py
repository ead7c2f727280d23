"""What mail programs do to a mail, and the structure that every reader of mail gives."""

import base64
import struct
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.extraction.content import Correspondent, MailHeaders
from indexer.extraction.readers.mail.mapi import OutlookItem, as_mail
from tests.indexer.extraction.samples import by_member, mail, main_text, read, read_all

ZOE = Correspondent("Zoë Brandt", "zoe@example.org")


def test_who_wrote_to_whom():
    message = mail(Cc='"Brandt, Ali" <ali@example.org>, bo@example.org', Bcc="cy@example.org", Message_ID="<3@a>")
    message["In-Reply-To"], message["References"] = "<2@a>", "<1@a> <2@a>"
    message.add_attachment(b"film", "video", "mp4", filename="a.mp4")
    content = read("a.eml", bytes(message))
    assert content.mail == MailHeaders(
        senders=(ZOE,),
        to=(Correspondent("", "mill@example.org"),),
        cc=(Correspondent("Brandt, Ali", "ali@example.org"), Correspondent("", "bo@example.org")),
        bcc=(Correspondent("", "cy@example.org"),),
        message_id="3@a",
        in_reply_to="2@a",
        references=("1@a", "2@a"),
        has_attachments=True,
    )
    assert "cy@example.org" in content.text
    assert not read("a.eml", bytes(mail())).mail.has_attachments


def test_addresses_as_outlook_lists_them():
    content = read("a.eml", "To: Ali <ali@example.org>; bo@example.org;\nTo: cy@example.org\n\nHi")
    assert [each.address for each in content.mail.to] == ["ali@example.org", "bo@example.org", "cy@example.org"]


@pytest.mark.parametrize(
    ("text", "label", "codec"),
    [("สวัสดี", "windows-874", "cp874"), ("שלום", "iso-8859-8-i", "iso8859-8"), ("你好镕", "gb2312", "gbk")],
)
def test_labels_that_python_does_not_know(text, label, codec):
    word = base64.b64encode(text.encode(codec)).decode()
    head = f"Subject: Re: =?{label}?B?{word}?= Zoë\nContent-Type: text/plain; charset={label}\n\n"
    content = read("a.eml", head.encode() + text.encode(codec))
    assert (content.title, content.text) == (f"Re: {text} Zoë", text)


@pytest.mark.parametrize(("options", "text"), [("; delsp=yes", "barley\n> oats\nrye"), ("", "bar ley\n> oa ts\nrye")])
def test_flowed_lines_are_joined(options, text):
    assert (
        read("a.eml", f"Content-Type: text/plain; format=flowed{options}\n\nbar \nley\n> oa \n> ts\nrye").text == text
    )


def test_apple_mail():
    message = bytes(mail())
    content = read("17.emlx", b"%-10d\n%b<?xml version='1.0'?><plist>flags</plist>" % (len(message), message))
    assert (content.title, main_text(content), content.mail.senders) == ("Harvest", "The barley is in.", (ZOE,))


def test_an_attached_mail_in_base64():
    head = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert by_member("a.eml", head + base64.encodebytes(bytes(mail())))["message.eml",].title == "Harvest"


def test_words_that_only_the_html_has():
    message = mail()
    message.add_alternative("<p>The barley is in.<p>Oats too", subtype="html")
    content = read("a.eml", bytes(message))
    assert (content.text.count("barley"), content.text.count("Oats")) == (1, 1)


def test_an_encrypted_mail_says_so():
    content = read("a.eml", "Subject: Plans\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG")
    assert (content.title, content.text, "encrypted" in content.failure) == ("Plans", "", True)


def test_an_outlook_item_in_a_code_page_with_a_mail_attached():
    inner = OutlookItem({0x37: "Forwarded", 0x1000: "Oats"}, [], [])
    own = {0x3FFD: 1251, 0x37: "Да".encode("cp1251"), 0x1000: b"\xed\xe5\xf2", 0x39: datetime(2024, 3, 5)}
    own |= {0x42: ZOE.name, 0x65: "/O=MILL/CN=ZOE", 0x5D02: ZOE.address, 0x1042: "<2@a>"}
    recipients = [{0xC15: 3, 0x3001: "Ali", 0x3003: "ali@example.org"}, {0xC15: 1, 0x3001: "Brandt, Bo"}]
    attachments = [({0x3001: "Fw"}, inner), ({0x3707: "Zoë.txt", 0x3701: b"heron"}, None), ({0x3705: 5}, None)]
    found = by_member("a.eml", as_mail(OutlookItem(own, recipients, attachments)))
    first = found[()]
    assert (first.title, main_text(first), first.date) == ("Да", "нет", "2024-03-05")
    assert (first.mail.senders, first.mail.in_reply_to) == ((ZOE,), "2@a")
    assert first.mail.bcc + first.mail.to == (Correspondent("Ali", "ali@example.org"), Correspondent("Brandt, Bo", ""))
    assert (found["Fw.eml",].text, found["Zoë.txt",].text) == ("Oats", "heron")
    assert "attached to it cannot be read" in first.failure


def test_winmail_that_claims_more_properties_than_it_has():
    def attribute(name, type, data):
        return struct.pack("<BHHI", 1, name, type, len(data)) + data + bytes(2)

    data = b"\x78\x9f\x3e\x22\0\0" + attribute(0x9003, 6, b"\xff" * 4) + attribute(0x800C, 2, b"barley")
    assert read("winmail.dat", data).text == "barley"


PIECES = ["=?utf-8?q?", "=?x?b?", "?=", "=E9", "é", "\\u", "a@b", "\n ", *'<>"(),;:@ \\']


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_header_leaves_the_body_readable(value):
    head = "".join(f"{name}: {value}\n" for name in ("From", "To", "Subject", "References", "Date"))
    assert main_text(read_all("a.eml", f"{head}\nbarley")[0]) == "barley"
    item = OutlookItem(dict.fromkeys((0x37, 0x42, 0x65, 0xE04, 0x1035), value) | {0x1000: "barley"}, [], [])
    assert main_text(read_all("a.eml", as_mail(item))[0]) == "barley"


@pytest.mark.parametrize(
    "note",
    [
        "From 9:00 we meet\nAgenda: tusks\n\nThe rest.",
        "12\nDate: 5 May\nSubject: Budget\n\nThe walrus costs too much.",
        "Received: 3 crates of apples\nSent: 2 crates\n\nThe rest.",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "notes"])
def test_a_note_that_only_starts_like_a_mail_keeps_all_its_text(name, note):
    assert (read(name, note).type, read(name, note).text) == ("text", note)
