"""Tell a file's format from its first bytes, and from its name where they leave it open."""

import re
from typing import IO

from indexer.extraction import formats
from indexer.extraction.content import UnreadableError
from indexer.extraction.formats import Format
from indexer.extraction.reading import PASSWORD

_HEAD = 2048
_SIGNATURES = {
    rb"\s*%PDF-\d": formats.PDF,
    rb"(?:\xef\xbb\xbf)?\s*\{\\rtf": formats.RTF,
    rb"PK(?:\x03\x04|\x05\x06)": formats.ZIP,
    rb"\xd0\xcf\x11\xe0": formats.DOC,
    rb"\x1f\x8b\x08": formats.GZIP,
    rb"BZh[1-9]1AY&SY": formats.BZIP2,
    rb"\xfd7zXZ\x00": formats.XZ,
    rb"\x28\xb5\x2f\xfd": formats.ZSTD,
    rb"7z\xbc\xaf\x27\x1c": formats.SEVEN_ZIP,
    rb"Rar!\x1a\x07": formats.RAR,
    rb"MSCF\x00{4}": formats.CABINET,
    rb"WARC/[01]\.\d+\r?\n": formats.WARC,
    rb"bplist00.{1,40}Web(?:MainResource|Subresources|SubframeArchives)": formats.SAFARI,
    rb"!BDN.{4}S[MO]": formats.PST,
    rb"\x78\x9f\x3e\x22": formats.TNEF,
    rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d": formats.ONENOTE,
    rb"\x09[\x00\x02\x04][\x04\x06]\x00..[\x10\x00][\x00\x01]": formats.XLS,
    rb"%!PS|\xc5\xd0\xd3\xc6|\x01\x00{3}.{36} EMF|SQLite format 3\x00|.{60}BOOKMOBI|\xffWPC": formats.BINARY,
    rb"\x89PNG": formats.PNG,
    rb"\xff\xd8\xff": formats.JPEG,
    rb"II[*+]\x00[^\x00]|II\*\x00\x00|MM\x00[*+]": formats.TIFF,
    rb"GIF8[79]a": formats.GIF,
    rb"BM.{4}\x00{4}": formats.BMP,
    rb"RIFF.{4}WEBP": formats.WEBP,
    rb".{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1)": formats.HEIC,
    rb"AT&TFORM.{4}DJV[UM]": formats.DJVU,
    rb".{257}ustar[\x00 ][0 ]": formats.TAR,
    rb"From (?:[^\n]* [A-Z][a-z]{2} +\d+ \d+:\d\d[^\n]*|\r?)\n[!-9;-~]+:": formats.MBOX,
}
_SIGNATURE = re.compile(b"|".join(b"(%b)" % signature for signature in _SIGNATURES), re.DOTALL)
_SIGNED = list(_SIGNATURES.values())
_TEXTUAL = {formats.MARKDOWN, formats.CSV, formats.JSON, formats.RECORDS, formats.HTML, formats.XML, formats.MAIL}

_PAGE = re.compile(rb"(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_HEADER = re.compile(rb"[!-9;-~]+:")
_APPLE_MAIL = re.compile(rb"\d{1,10} *\n(?=[!-9;-~]+:)")
_TRANSPORT_HEADER = re.compile(rb"(?im)^(?:(?:message-id|mime-version|return-path):|received:\s*(?:from|by|\())")

_COMMON_HEADER = re.compile(rb"^(?:from|to|subject|date):", re.IGNORECASE | re.MULTILINE)
_FLAT_OPENDOCUMENT = re.compile(rb"<office:document[\s>]")
_DECLARED_TYPE = re.compile(rb"office:mimetype=[\"']([\w./-]+)")
_FLAT_OFFICE = re.compile(rb"<(?:w:wordDocument|pkg:package)\s")
_DBASE_VERSIONS = b"\x02\x03\x04\x30\x31\x32\x43\x63\x83\x8b\xcb\xf5\xfb"
_FLAT_HEAD = 8192

_OLE_STREAMS = {
    "__properties_version1.0": formats.MSG,
    "WordDocument": formats.DOC,
    "PowerPoint Document": formats.PPT,
    "Workbook": formats.XLS,
    "Book": formats.XLS,
}


def promised_format(name: str, media_type: str) -> Format | None:
    """What a server or, failing that, the name says the file is."""
    served = formats.BY_MEDIA_TYPE.get(media_type)
    named = formats.BY_SUFFIX.get(formats.suffix_of(name))
    return named or served if served in (None, formats.TEXT) else served


def identify(stream: IO[bytes], promised: Format | None) -> Format:
    """The format of the stream, which is left at its start."""
    head = stream.read(_HEAD)
    stream.seek(0)
    if signature := _SIGNATURE.match(head):
        signed = _SIGNED[(signature.lastindex or 0) - 1]
        if signed is formats.ZIP:
            from indexer.extraction.zip_packages import package_format

            signed = package_format(stream, promised)
        elif signed is formats.DOC:
            signed = _inside_compound_file(stream)
        stream.seek(0)
        return signed
    # Without its NULs and byte-order mark, the markup of a UTF-16 file reads as ASCII.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith(b"<") and promised not in (formats.MARKDOWN, formats.HTML):
        if _PAGE.match(start):
            return formats.HTML
        if start.startswith(b"<?xml") or promised in (formats.ODT, formats.ODS, formats.ODP):
            longer = stream.read(_FLAT_HEAD)
            stream.seek(0)
            return _flat_format(longer)
    if _HEADER.match(start) and _is_mail(start, promised):
        return formats.MAIL
    if (length := _APPLE_MAIL.match(head)) and (promised is formats.APPLE_MAIL or _is_mail(head[length.end() :], None)):
        return formats.APPLE_MAIL
    if promised is formats.DBASE and head and head[0] in _DBASE_VERSIONS and b"\0" in head[:32]:
        return promised
    if promised is None or promised is formats.TEXT:
        return formats.TEXT
    if promised in _TEXTUAL or (promised is formats.PDF and b"%PDF-" in head):
        return promised
    if promised is formats.MBOX and start.startswith(b"From "):
        return promised
    if promised is formats.TAR and b"\0" in head:
        # The oldest tar format has no signature.
        return promised
    # Programs export tables of HTML under the names .xls and .doc.
    return formats.HTML if start[:6].lower() == b"<table" else formats.TEXT


def _flat_format(head: bytes) -> Format:
    """Office and OpenDocument files can also be one XML file."""
    if _FLAT_OPENDOCUMENT.search(head):
        from indexer.extraction.zip_packages import opendocument_format

        declared = _DECLARED_TYPE.search(head)
        return opendocument_format(declared[1].decode() if declared else "")
    if _FLAT_OFFICE.search(head):
        return formats.SLIDES_XML if b"PowerPoint.Show" in head else formats.WORD_XML
    return formats.XML


def _is_mail(start: bytes, promised: Format | None) -> bool:
    """One that never left its writer's machine has only the headers that a memo in a text file has too."""
    headers = re.split(rb"\n\r?\n", start)[0]
    is_draft = promised is None and b"@" in headers and len(_COMMON_HEADER.findall(headers)) >= 4
    return is_draft or bool(_TRANSPORT_HEADER.search(headers))


def _inside_compound_file(stream: IO[bytes]) -> Format:
    from indexer.extraction.compound_files import CompoundFile

    with CompoundFile(stream) as storage:
        if storage.exists("EncryptedPackage") or storage.exists("EncryptedSummary"):
            raise UnreadableError(PASSWORD)
        return next((format for name, format in _OLE_STREAMS.items() if storage.exists(name)), formats.BINARY)
