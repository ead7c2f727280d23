"""One mail, with its attachments."""

import email
import email.policy
import io
import json
import mimetypes
import re
from dataclasses import dataclass, field
from email.message import Message
from email.utils import parsedate
from functools import partial

from indexer.extraction.formats import is_supported
from indexer.extraction.html.blocks import labels, parse, visible_text
from indexer.extraction.readers.mail.headers import POLICY, address_lines, mail_headers, spelled_out
from indexer.extraction.reading import File, Findings, Member, Reading
from ontology.text.decoding import decode

UNREAD = "X-SKMT-Unread"
"""The header in which a mail that was made here, from another format, says what it lacks."""
_LOGO_BYTES = 40_000
_WITHOUT_TEXT = (
    *("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"),
    *("application/pgp-encrypted", "text/css"),
)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_WORD = re.compile(r"\w+")


@dataclass(slots=True)
class _Parts:
    """What a mail has besides the text that is shown."""

    attachments: list[Member] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)


def read_mail(file: File) -> Reading:
    return read_message(file.stream.read())


def read_apple_mail(file: File) -> Reading:
    """A line with the mail's length, the mail, and a list of Apple's flags."""
    length = int(file.stream.readline(100))
    return read_message(file.stream.read(min(length, file.size)))


def read_message(data: bytes) -> Reading:
    # Like JSON, a mail starts in ASCII, so the same test finds one that an editor has saved as UTF-16.
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, "replace").encode()
    message, parts = email.message_from_bytes(data, policy=POLICY), _Parts()
    is_sealed = message.get_content_type() in _ENCRYPTED
    text = "" if is_sealed else _body(message, parts)
    headers, sent = mail_headers(message, has_attachments=bool(parts.attachments)), parsedate(message.get("date", ""))
    yield Findings(
        text=text,
        rest="\n\n".join(filter(None, [address_lines(message), *_unshown(text, parts.alternatives)])),
        asides=parts.asides + [each.key for each in parts.attachments if not is_supported(each.key)],
        title=spelled_out(message.get("subject", "")),
        author="; ".join(each.name or each.address for each in headers.senders),
        date="{}-{}-{}".format(*sent) if sent else message.get("date", ""),
        language=message.get("content-language", ""),
        failure="its body is encrypted, or sealed by S/MIME" if is_sealed else message.get(UNREAD, "")[:200],
        mail=headers,
    )
    yield from parts.attachments


def _body(part: Message, parts: _Parts) -> str:
    """The text that a mail program would show. Everything else is added to `parts`."""
    media_type = part.get_content_type()
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        texts = [_body(each, parts) for each in _children(part)]
        if media_type == "multipart/alternative" and texts:
            # The plain version comes first, but may be a mere note that the mail is in HTML.
            shown = texts[0] if 2 * len(texts[0]) > max(map(len, texts)) else max(texts, key=len)
            parts.alternatives += (text for text in texts if text is not shown)
            return shown
        return "\n\n".join(filter(None, texts))
    if media_type == "message/delivery-status" and part.is_multipart():
        parts.asides += (value for report in _children(part) for value in report.values())
        return ""
    is_text = media_type in ("text/plain", "text/html", "text/enriched") or media_type.startswith("multipart/")
    if is_text and not part.get_filename() and part.get_content_disposition() != "attachment":
        text = decode(_payload(part), part.get_content_charset())
        if media_type == "text/html":
            parts.asides += labels(page := parse(text))
            return visible_text(page)
        is_flowed = str(part.get_param("format")).lower() == "flowed"
        return (_unflowed(text, str(part.get_param("delsp")).lower() == "yes") if is_flowed else text).strip()
    if media_type not in _WITHOUT_TEXT and (member := _attachment(part)):
        parts.attachments.append(member)
    return ""


def _unshown(text: str, alternatives: list[str]) -> list[str]:
    """The paragraphs of the other versions that have a word which the shown one lacks."""
    known = set(_WORD.findall(text.lower())) if alternatives else set()
    paragraphs = (paragraph for each in alternatives for paragraph in each.split("\n\n"))
    return [paragraph for paragraph in paragraphs if not known.issuperset(_WORD.findall(paragraph.lower()))]


def _unflowed(text: str, drop_spaces: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces, open_depth = [], None
    for quoted in text.split("\n"):
        unquoted = quoted.lstrip(">")
        marks, line = quoted[: len(quoted) - len(unquoted)], unquoted.removeprefix(" ")
        if marks != open_depth:
            pieces.append("\n" * (open_depth is not None) + marks + " " * bool(marks))
        open_depth = marks if line.endswith(" ") and line != "-- " else None
        pieces.append(line + "\n" if open_depth is None else line[: -1 if drop_spaces else None])
    return "".join(pieces)


def _attachment(part: Message) -> Member | None:
    """None for a logo in the mail's layout."""
    name, media_type = spelled_out(part.get_filename("")), part.get_content_type()
    if part.is_multipart():
        name, content = name or "message.eml", _enclosed(part)
    else:
        name, content = name or "attachment" + (mimetypes.guess_extension(media_type) or ""), _payload(part)
    inline = "content-id" in part and part.get_content_disposition() != "attachment"
    if not content or (inline and media_type.startswith("image/") and len(content) < _LOGO_BYTES):
        return None
    return Member(name, partial(io.BytesIO, content), len(content), part.get("content-type", ""))


def _enclosed(part: Message) -> bytes:
    content = next(iter(_children(part)), part).as_bytes(policy=email.policy.compat32.clone(max_line_length=0))
    # The standard forbids encoding an attached mail, so the parser has not undone it.
    encoded = Message()
    encoded["Content-Transfer-Encoding"] = part.get("content-transfer-encoding", "").strip()
    encoded.set_payload(content.lstrip().decode("ascii", "surrogateescape"))
    return _payload(encoded)


def _children(part: Message) -> list[Message]:
    return [each for each in part.get_payload() if isinstance(each, Message)]


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
