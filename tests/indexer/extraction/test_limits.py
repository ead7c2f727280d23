"""Input past a limit is refused quickly and in little memory. `test_hard_documents` has PST and OneNote."""

import gzip
import struct
import time
import tracemalloc
import zlib

import pytest
from PIL import Image

from tests.indexer.extraction.samples import read_all, saved, zipped

MEGABYTE = 1 << 20
WORDS = b"walrus " * 1000
FLAT = {
    "a.fodt": b'<?xml version="1.0"?>%b<office:document xmlns:office="o"><body><p>%b</p></body></office:document>',
    "a.xml": b'<?xml version="1.0"?>%b<w:wordDocument xmlns:w="w"><body><t>%b</t></body></w:wordDocument>',
}


def winmail(body):
    return b"\x78\x9f\x3e\x22\0\0" + struct.pack("<BHHI", 1, 0x800C, 2, len(body)) + body + bytes(2)


def xps(text, copies=1):
    parts = {"a.fdseq": '<S><DocumentReference Source="d"/></S>', "p": b'<P><Glyphs UnicodeString="%b"/></P>' % text}
    return zipped(parts | {"d": "<D>" + '<PageContent Source="p"/>' * copies + "</D>"})


def pages(name, data):
    return zipped({"buildVersionHistory.plist": "", name: data})


def rar(data, claimed_size):
    """Version 4, with one stored file."""

    def block(kind, flags, fields):
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    entry = struct.pack("<IIBIIBBHI", len(data), claimed_size, 3, zlib.crc32(data), 0, 20, 0x30, 5, 0o100644)
    return b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6)) + block(0x74, 0x8000, entry + b"a.txt") + data


def refusal(name, data, **limits):
    read_all(name, data, file_bytes=len(data), unpacked_bytes=MEGABYTE)  # Importing the reader is not measured.
    start = time.process_time()
    tracemalloc.start()
    try:
        failure = read_all(name, data, **limits)[-1].failure
        assert tracemalloc.get_traced_memory()[1] < 50 * MEGABYTE
    finally:
        tracemalloc.stop()
    assert time.process_time() - start < 2
    return failure


ORDINARY = {
    "winmail.dat": winmail(WORDS),
    "a.emlx": b"%d\nTo: a\n\n%b" % (len(WORDS) + 7, WORDS),
    "a.xps": xps(WORDS),
    "a.pages": pages("index.xml.gz", gzip.compress(b"<d><p>%b</p></d>" % WORDS)),
    "a.rar": rar(WORDS, len(WORDS)),
} | {name: frame % (b"", WORDS) for name, frame in FLAT.items()}


@pytest.mark.parametrize("name", ORDINARY)
def test_too_large_a_file_and_too_much_text(name):
    assert read_all(name, ORDINARY[name])[-1].text.count("walrus") == 1000
    assert refusal(name, ORDINARY[name], file_bytes=5000).startswith("larger than the limit")
    assert refusal(name, ORDINARY[name], text_characters=500).startswith("more text than the limit")


SWELLING = {
    "one page many times.xps": xps(WORDS, 10_000),
    "a.pages": pages("index.xml.gz", gzip.compress(bytes(MEGABYTE)) * 1000),
    "a.rar": rar(WORDS, 4000 * MEGABYTE),
}


@pytest.mark.parametrize("name", SWELLING)
def test_what_unpacks_to_too_much(name):
    assert refusal(name, SWELLING[name], unpacked_bytes=2 * MEGABYTE) == "unpacks to more than the limit of 2 MB"


def test_an_iwork_archive_that_claims_four_gigabytes():
    assert refusal("a.pages", pages("Index/Document.iwa", b"\0\6\0\0\xff\xff\xff\xff\x0f\0")).startswith("damaged")


def test_apple_mail_that_claims_ten_gigabytes():
    assert refusal("a.emlx", b"9999999999\nTo: a\n\n" + WORDS, text_characters=500).startswith("more text")


@pytest.mark.parametrize("name", FLAT)
def test_flat_xml_that_nests_or_multiplies(name):
    assert "nested deeper than the limit" in refusal(name, FLAT[name] % (b"", b"<a>" * 100_000))
    entities = b"".join(b'<!ENTITY e%d "%b">' % (n + 1, b"&e%d;" % n * 10) for n in range(10))
    assert refusal(name, FLAT[name] % (b'<!DOCTYPE d [<!ENTITY e0 "ha">%b]>' % entities, b"&e10;"))


def test_heic_with_too_many_pixels():
    import pillow_heif

    small, large = (b"ispe" + struct.pack(">III", 0, side, side) for side in (64, 15_000))
    data = saved(pillow_heif.from_pillow(Image.new("RGB", (64, 64)))).replace(small, large)
    assert refusal("a.heic", data, ocr=True).startswith("more pixels than the limit")
