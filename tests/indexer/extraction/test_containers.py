"""Archives, mail and JSON Lines."""

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.extraction.content import Raw, UnreadableError
from indexer.extraction.extract import extract, member_bytes
from indexer.extraction.formats import holds_records
from tests.indexer.extraction.samples import by_member, mail, mailbox, main_text, read, read_all, tarred, zipped

FILES = {"./notes/Zoë.txt": b"heron", "bad.pdf": b"%PDF-1.4 broken", "last.txt": b"otter"}
CLUTTER = dict.fromkeys([".env", "a/.git/config", "__MACOSX/x.txt", "film.mp4"], b"clutter")
PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.tgz": lambda files: tarred(files, "w:gz", format=tarfile.GNU_FORMAT),
    "a.tar.bz2": lambda files: tarred(files, "w:bz2"),
    "nameless": lambda files: tarred(files, "w:xz"),
}


@pytest.mark.parametrize("name", PACKERS)
def test_one_bad_member_spoils_no_other(name):
    data = PACKERS[name](CLUTTER | FILES)
    found = by_member(name, data)
    assert list(found) == [(), ("notes/Zoë.txt",), ("bad.pdf",), ("last.txt",)]
    assert [content.text for content in found.values()] == ["", "heron", "", "otter"]
    assert [bool(content.failure) for content in found.values()] == [False, False, True, False]
    assert member_bytes(Raw(name, data=data), ("bad.pdf",)) == FILES["bad.pdf"]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_the_file_inside(suffix, module):
    content = read(f"a.md.{suffix}", module.compress(b"# Herons"))
    assert (content.type, content.title) == ("markdown", "Herons")
    name, data = f"a.jsonl.{suffix}", module.compress(b'{"id": 1, "text": "oak"}')
    assert read(name, data, records=holds_records(name)).text == "oak"


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_that_do_not_state_their_encoding(encoding):
    name = "Zürich.txt".encode(encoding)
    data = zipped({"x" * len(name): "heron"}).replace(b"x" * len(name), name)
    assert read_all("a.zip", data)[1].member == ("Zürich.txt",)


def test_an_encrypted_member_says_so():
    data = bytearray(zipped({"a.txt": "heron"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert read_all("a.zip", bytes(data))[1].failure.startswith("password-protected")


def test_a_cut_off_archive_keeps_what_came_before():
    data = tarred({"a.txt": b"heron", "b.txt": random.Random(0).randbytes(200_000)}, "w:gz")
    found = by_member("a.tgz", data[:100_000])
    assert found["a.txt",].text == "heron"
    assert found["(the rest)",].failure.startswith("damaged or incomplete")


def test_archives_that_unpack_to_far_more_than_their_size():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("word/a.txt", "w") as member:
        for _ in range(130):
            member.write(bytes(2**20))
    as_zip = stream.getvalue()
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("[Content_Types].xml", "")
    header = tarfile.TarInfo("a.txt")
    header.size = 2**30
    zeros = gzip.compress(bytes(2**20)) * 1024
    bombs = {
        "a.zip": as_zip,
        "a.docx": stream.getvalue(),
        "a.gz": zeros,
        "a.tgz": gzip.compress(header.tobuf()) + zeros,
    }
    for name, data in bombs.items():
        assert "unpacks to more than the limit of 200 times its size" in read_all(name, data)[-1].failure, name


def test_the_limits_on_members():
    data = zipped({"big.txt": "heron " * 1000, "small.txt": "otter"})
    assert read("a.zip", data, unpacked_bytes=2048).failure == "unpacks to more than the limit of 2 kB"
    _, big, small = read_all("a.zip", data, file_bytes=100)
    assert (big.failure, small.text) == ("larger than the limit of 100 bytes for one file", "otter")
    nested = zipped({"b.zip": zipped({"c.zip": data})})
    assert read_all("a.zip", nested, archive_depth=2)[-1].failure == "nested deeper than the limit of 2 archives"
    assert read_all("a.zip", nested, archive_depth=3)[-1].text == "otter"


def test_a_mail_and_its_attachments():
    message = mail("Größe der Ernte")
    message.add_alternative("<p>The <b>barley</b> is in.</p>", subtype="html")
    message.add_attachment("heron", filename="Zoë.txt")
    message.add_attachment("да", filename="Zoë.txt", charset="koi8-r")
    message.add_attachment(b"\x89PNG", "image", "png", cid="<logo>", disposition="inline")
    message.add_attachment(mail("Forwarded", "Crème brûlée"))
    found = by_member("saved", bytes(message))
    first = found[()]
    assert (first.type, first.title, first.author, first.date) == (
        "email",
        "Größe der Ernte",
        "Zoë Brandt",
        "2024-03-05",
    )
    assert main_text(first) == "The barley is in."
    assert "mill@example.org" in first.text
    texts = {member: main_text(content) for member, content in found.items() if member}
    assert texts == {("Zoë.txt",): "heron", ("Zoë (2).txt",): "да", ("message.eml",): "Crème brûlée"}


def test_a_stub_of_plain_text_gives_way_to_the_html():
    message = mail(body="See HTML.")
    message.add_alternative("<p>The barley is in, and the oats will follow.</p>", subtype="html")
    assert main_text(read("a.eml", bytes(message))) == "The barley is in, and the oats will follow."


def test_a_mails_name_does_not_depend_on_its_place():
    old = [mail(Message_ID="<1@example.org>"), mail(body="Well.\n\nFrom here on, oats.\n>From there")]
    deleted = mail(body="Regretted", X_Mozilla_Status="0009")
    before = by_member("Inbox", mailbox(*old))
    after = by_member("Inbox", mailbox(mail("New"), *old, deleted).replace(b"\n", b"\r\n"))
    assert (len(before), len(after)) == (3, 4)
    assert all(after[member].text == content.text for member, content in before.items())
    assert ("1@example.org",) in before
    assert main_text(list(before.values())[2]) == "Well.\n\nFrom here on, oats.\nFrom there"


def test_the_original_of_a_deep_member():
    message = mail(Message_ID="<1@example.org>")
    message.add_attachment(zipped({"a.txt": b"caf\xe9"}), "application", "zip", filename="b.zip")
    raw = Raw("Inbox.gz", data=gzip.compress(mailbox(mail(), message)))
    assert member_bytes(raw, list(extract(raw))[-1].member) == b"caf\xe9"
    with pytest.raises(UnreadableError, match=r"gone\.txt is no longer in b\.zip"):
        member_bytes(raw, ("1@example.org", "b.zip", "gone.txt"))


def test_a_mailbox_is_never_in_memory_as_a_whole(tmp_path):
    (tmp_path / "Inbox").write_bytes(mailbox(mail(body=("barley " * 10 + "\n") * 150)) * 400)
    read_all("Inbox", mailbox(mail()))
    tracemalloc.start()
    count = sum(1 for _ in extract(Raw("Inbox", path=str(tmp_path / "Inbox"))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 401
    assert peak < (tmp_path / "Inbox").stat().st_size / 4


@pytest.mark.parametrize(
    "record",
    [
        {"id": 7, "title": "Herons", "text": "Café", "author": "Zoë", "date": "2024-03-05"},
        {"_id": "7", "Headline": "Herons", "Body": ["Café"], "authors": [{"name": "Zoë"}], "created_at": 1709640000},
        {"ID": 7.0, "content": "Café", "metadata": {"title": "Herons", "author": "Zoë", "date": "March 5, 2024"}},
        {"doc_id": 7, "title": "Herons", "story": "Café", "creator": "Zoë", "date": float("nan"), "issued": "5.3.2024"},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_records_as_people_write_them(record, encoding):
    content = read("a.jsonl", (json.dumps(record, ensure_ascii=False) + "\r\n\r\n").encode(encoding), records=True)
    assert (content.member, content.title, content.text) == (("7",), "Herons", "Café")
    assert (content.author, content.date) == ("Zoë", "2024-03-05")


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"content": {"rendered": "Herons", "protected": False}}, "Herons"),
        ({"story": "Herons", "meta": {"title": "Birds", "river": "Ouse"}}, "Ouse\n\nHerons"),
        ({"content": [{"type": "text", "text": "Herons"}]}, "Herons"),
        ({"messages": [{"role": "user", "content": "Herons"}], "n": [[3]]}, "user\n\nHerons\n\n3"),
    ],
)
def test_a_record_gives_its_text_however_deep(record, text):
    assert read("a.jsonl", json.dumps(record), records=True).text == text


@pytest.mark.parametrize("secret", [{"password": "Xy7!abcdef"}, {"login": {"api_key": "Xy7!abcdef"}}])
def test_a_password_in_a_record_is_withheld(secret):
    content = read("a.jsonl", json.dumps({"user": "Ann Lee", "town": "Leeds"} | secret), records=True)
    assert ("Ann Lee" in content.text, "Xy7" in content.text, content.withheld) == (True, False, True)


def test_a_bad_line_is_listed_by_its_number():
    lines = '{"id": "a", "text": "oak"}\n{"id": \n[1]\n{"id": "a", "text": "ash"}\n'
    found = by_member("a.jsonl", lines, records=True)
    assert {member: each.text for member, each in found.items() if not each.failure} == {
        ("a",): "oak",
        ("a (2)",): "ash",
    }
    assert [member for member, each in found.items() if each.failure] == [("line 2",), ("line 3",)]
    assert read("a.jsonl", lines).text == lines.strip()
    assert read("a.jsonl", '```json\n# Trees\n{"text": "oak"}\n```', records=True).text == "oak"


@given(st.lists(st.sampled_from(["a", "a (2)", "a.txt", "a (2).txt", "", " a", "(the rest)", "\ud800", None])))
def test_every_record_has_a_name_of_its_own_that_leads_back_to_it(ids):
    lines = [json.dumps({"id": id, "text": f"text {number}"}) for number, id in enumerate(ids)]
    raw = Raw("a.jsonl", data="\n".join(lines).encode(), records=True)
    assert [member_bytes(raw, content.member).decode() for content in extract(raw)] == lines


@pytest.mark.parametrize(
    "envelope", [b"From - Tue Mar 05 23:30:00 2024", b"From 17@xxx Tue Mar 05 23:30:00 +0000 2024", b"From "]
)
def test_the_line_between_mails_as_programs_write_it(envelope):
    data = (envelope + b"\n" + bytes(mail(body="From 10:00 until the end of 2024")) + b"\n") * 2
    assert [main_text(each) for each in read_all("Inbox", data)[1:]] == ["From 10:00 until the end of 2024"] * 2
