"""Files made in memory, and short ways to read them."""

import io
import tarfile
import zipfile
from email.message import EmailMessage

from PIL import Image, ImageDraw, ImageFont

from indexer.extraction.content import Limits, Raw
from indexer.extraction.extract import extract

DUBLIN_CORE = '<m xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Herons</dc:title><dc:language>de</dc:language>'


def read_all(name, data, **options):
    return [content for content in extracted(name, data, **options) if not content.skipped]


def skips(name, data, **options):
    return {"/".join(each.member): each.failure for each in extracted(name, data, **options) if each.skipped}


def extracted(name, data, *, ocr=False, content_type="", records=False, **limits):
    data = data.encode() if isinstance(data, str) else data
    raw = Raw(name, data=data, content_type=content_type, records=records)
    return list(extract(raw, Limits(**limits), ocr=ocr, with_skipped=True))


def read(name, data, **options):
    (content,) = read_all(name, data, **options)
    return content


def by_member(name, data, **options):
    return {content.member: content for content in read_all(name, data, **options)}


def main_text(content):
    return content.text[: content.main_length]


def page_texts(content):
    ends = [*content.pages[1:], None]
    return [content.text[start:end].strip() for start, end in zip(content.pages, ends, strict=True)]


def saved(document, *arguments, **options):
    stream = io.BytesIO()
    document.save(stream, *arguments, **options)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def opendocument(kind, body, manifest="<m/>"):
    parts = {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "META-INF/manifest.xml": manifest}
    return zipped(parts | {"meta.xml": DUBLIN_CORE + "</m>", "content.xml": f"<d><body>{body}</body></d>"})


def tarred(files, mode="w", **options):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode, **options) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return stream.getvalue()


def mail(subject="Harvest", body="The barley is in.", **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Zoë Brandt <zoe@example.org>", "mill@example.org", subject
    message["Date"] = "Tue, 05 Mar 2024 23:30:00 -0800"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    return message


def mailbox(*messages):
    return b"".join(b"From zoe@example.org Tue Mar  5 23:30:00 2024\n" + bytes(each) + b"\n" for each in messages)


def picture_of(text, mode="L", background="white"):
    picture = Image.new(mode, (700, 200), background)
    ImageDraw.Draw(picture).text((30, 70), text, fill="black", font=ImageFont.load_default(40))
    return picture
