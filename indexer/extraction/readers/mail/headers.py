"""The headers of a mail, as its reader would see them."""

import email.policy
import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses

from indexer.extraction.cleaning import clean
from indexer.extraction.content import Correspondent, MailHeaders
from ontology.text.decoding import decode

_LONGEST_HEADER = 50_000
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>|^\s*([^<>\s]+)\s*$")
_GROUP_END = re.compile(r'("[^"]*+")|;')
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w.-]+")


class _Policy(email.policy.Compat32):
    """The lenient, fast parser, but with headers unfolded and those in raw 8-bit text decoded."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value[:_LONGEST_HEADER].replace("\r", "").replace("\n", "").strip(" \t")
        return value if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))


POLICY = _Policy()


def spelled_out(header: str) -> str:
    """A header with its encoded words (`=?utf-8?q?…?=`) spelled out."""
    try:
        words = decode_header(header) if "=?" in header else [(header, None)]
    except HeaderParseError:
        return header
    return "".join(word if isinstance(word, str) else _decoded(word, charset) for word, charset in words)


def _decoded(word: bytes, charset: str | None) -> str:
    return decode(word, charset.partition("*")[0]) if charset else word.decode("raw-unicode-escape", "replace")


def mail_headers(message: Message, *, has_attachments: bool) -> MailHeaders:
    return MailHeaders(
        senders=_correspondents(message, "from"),
        to=_correspondents(message, "to"),
        cc=_correspondents(message, "cc"),
        bcc=_correspondents(message, "bcc"),
        message_id="".join(_ids(message, "message-id")[:1]),
        in_reply_to="".join(_ids(message, "in-reply-to")[:1]),
        references=_ids(message, "references"),
        has_attachments=has_attachments,
    )


def address_lines(message: Message) -> str:
    names = ("From", "To", "Cc", "Bcc", "Reply-To")
    values = {name: spelled_out(_joined(message, name)).replace(" <>", "") for name in names}
    return "\n".join(f"{name}: {value}" for name, value in values.items() if value)


def _joined(message: Message, name: str) -> str:
    return ", ".join(message.get_all(name, []))[:_LONGEST_HEADER]


def _correspondents(message: Message, name: str) -> tuple[Correspondent, ...]:
    # Outlook sets addresses apart by semicolons, and the parser gives up on a list that ends in a separator.
    header = _GROUP_END.sub(lambda found: found[1] or ",", _joined(message, name)).strip(", ")
    try:
        # The parser goes letter by letter, and a long list of bare addresses has no need of it.
        is_bare = not _ADDRESS.sub("", header).strip(", \t")
        pairs = [] if is_bare else [pair for pair in getaddresses([header]) if any(pair)]
    except RecursionError:
        pairs = []
    pairs = pairs or [("", address) for address in _ADDRESS.findall(header)]
    return tuple(Correspondent(clean(spelled_out(name)), clean(address)) for name, address in pairs)


def _ids(message: Message, name: str) -> tuple[str, ...]:
    return tuple(clean(bracketed or bare) for bracketed, bare in _MESSAGE_ID.findall(message.get(name, "")))
