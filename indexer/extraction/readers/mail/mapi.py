"""An Outlook item, which is a set of numbered properties in any of its three formats, as an ordinary mail."""

import email
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr

from indexer.extraction.readers.mail.headers import POLICY
from indexer.extraction.readers.mail.message import UNREAD
from ontology.text.decoding import decode

Properties = Mapping[int, object]
"""By the ids of [MS-OXPROPS]. A string in a code page is still bytes."""

CLASS, SUBJECT, SENT, BODY, RTF_BODY, HTML_BODY, MESSAGE_ID = 0x1A, 0x37, 0x39, 0x1000, 0x1009, 0x1013, 0x1035
ATTACHMENT_DATA, ATTACHMENT_METHOD, ATTACHMENT_NAME = 0x3701, 0x3705, 0x3707
_TRANSPORT_HEADERS, _RECIPIENT_KIND, _INTERNET_CODE_PAGE, _CODE_PAGE = 0x7D, 0xC15, 0x3FDE, 0x3FFD
_LOCALE = 0x3FF1
_LANGUAGES = {
    874: [0x1E], 932: [0x11], 936: [0x04], 949: [0x12], 950: [0x404, 0xC04, 0x1404], 1253: [0x08], 1254: [0x1F],
    1250: [0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x24], 1251: [0x02, 0x19, 0x22, 0x23, 0x2F, 0xC1A], 1255: [0x0D],
    1256: [0x01, 0x20, 0x29], 1257: [0x25, 0x26, 0x27], 1258: [0x2A],
}  # fmt: skip
_CODE_PAGES = {language: code_page for code_page, languages in _LANGUAGES.items() for language in languages}
"""By the id of a Windows locale or language, where it is not 1252."""
_DATES = (SENT, 0xE06, 0x3007)
_IDS = {"Message-ID": MESSAGE_ID, "In-Reply-To": 0x1042, "References": 0x1039}
_SENDER_NAMES, _SENDER_ADDRESSES = (0x42, 0xC1A), (0x5D02, 0x65, 0x5D01, 0xC1F)
_NAME, _ADDRESSES = 0x3001, (0x39FE, 0x3003)
_RECIPIENTS = {"To": (1, 0xE04), "Cc": (2, 0xE03), "Bcc": (3, 0xE02)}
"""The kind of recipient, and the property that lists their names."""
_FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = (ATTACHMENT_NAME, 0x3704, _NAME), 0x370E, 0x3712
ATTACHED_ITEM = 5
_CONTACT_FIELDS, _NAMED_FIELDS = range(0x3A00, 0x3B00), range(0x8000, 0xFFFF)


@dataclass(frozen=True, slots=True)
class OutlookItem:
    properties: Properties
    recipients: Sequence[Properties]
    attachments: Iterable[tuple[Properties, "OutlookItem | None"]]
    """Each with the item that it is, if it is one."""


def as_mail(item: OutlookItem) -> bytes:
    own, mail = item.properties, MIMEMultipart()
    strings = _ItemStrings(own)
    for name, value in _headers(item, strings).items():
        if value := " ".join(value.split()):
            mail[name] = value if value.isascii() else Header(value, "utf-8").encode()
    versions = MIMEMultipart("alternative")
    for text, kind in _bodies(own, strings):
        versions.attach(MIMEText(text, kind, "utf-8"))
    mail.attach(versions)
    if details := _details(own, strings):
        mail.attach(MIMEText(details, "plain", "utf-8"))
    for properties, enclosed in item.attachments:
        if part := _attachment(properties, enclosed, strings):
            mail.attach(part)
        elif properties.get(ATTACHMENT_METHOD) == ATTACHED_ITEM and UNREAD not in mail:
            mail[UNREAD] = "something that is attached to it cannot be read: save that from Outlook"
    return mail.as_bytes()


class _ItemStrings:
    """Reads strings in the code page of one item, which holds for its recipients and attachments too."""

    def __init__(self, own: Properties) -> None:
        self.internet_charset = f"cp{own.get(_INTERNET_CODE_PAGE)}"
        locale, sent_in = own.get(_LOCALE), own.get(_INTERNET_CODE_PAGE)
        of_locale = isinstance(locale, int) and _CODE_PAGES.get(locale, _CODE_PAGES.get(locale & 0xFF, 1252))
        self._charset = f"cp{own.get(_CODE_PAGE) or of_locale or sent_in}"

    def all(self, properties: Properties, *ids: int) -> list[str]:
        values = (properties.get(id) for id in ids)
        texts = (decode(value.rstrip(b"\0"), self._charset) if isinstance(value, bytes) else value for value in values)
        return [stripped for text in texts if isinstance(text, str) and (stripped := text.strip("\0 "))]

    def first(self, properties: Properties, *ids: int) -> str:
        return next(iter(self.all(properties, *ids)), "")


def _headers(item: OutlookItem, strings: _ItemStrings) -> dict[str, str]:
    own = item.properties
    received = strings.first(own, _TRANSPORT_HEADERS).encode(errors="replace")
    transport = email.message_from_bytes(received, policy=POLICY)
    subject, dates = strings.first(own, SUBJECT), (own.get(id) for id in _DATES)
    headers = {
        # A leading control character comes with the length of a prefix such as "RE: ".
        "Subject": subject[2:] if subject.startswith("\x01") else subject,
        "Date": next((format_datetime(each) for each in dates if isinstance(each, datetime)), ""),
        "From": _correspondent(strings.first(own, *_SENDER_NAMES), strings.all(own, *_SENDER_ADDRESSES)),
    } | {name: strings.first(own, id) for name, id in _IDS.items()}
    for name, (kind, listed) in _RECIPIENTS.items():
        chosen = (each for each in item.recipients if each.get(_RECIPIENT_KIND) == kind)
        people = [_correspondent(strings.first(each, _NAME), strings.all(each, *_ADDRESSES)) for each in chosen]
        named = [_correspondent(each.strip(), []) for each in strings.first(own, listed).split(";")]
        headers[name] = ", ".join(filter(None, people or named))
    for name, value in headers.items():
        # Within Exchange, people have no internet address.
        lacks_address = name in ("From", *_RECIPIENTS) and "<>" in value
        if (not value or lacks_address) and transport[name]:
            headers[name] = transport[name]
    return headers


def _correspondent(name: str, addresses: list[str]) -> str:
    address = next((each for each in addresses if "@" in each and each.isascii()), "")
    return formataddr((name, address)) if name or address else ""


def _bodies(own: Properties, strings: _ItemStrings) -> list[tuple[str, str]]:
    html, rtf = own.get(HTML_BODY), own.get(RTF_BODY)
    page = decode(html, strings.internet_charset) if isinstance(html, bytes) else strings.first(own, HTML_BODY)
    text = strings.first(own, BODY)
    if not (text.strip() or page) and isinstance(rtf, bytes):
        from compressed_rtf import decompress

        from indexer.extraction.readers.office.rtf import rtf_findings

        text = rtf_findings(decompress(rtf)).text
    return [(body, kind) for body, kind in [(text, "plain"), (page, "html")] if body]


def _details(own: Properties, strings: _ItemStrings) -> str:
    """The fields of a contact, an appointment or a task."""
    if not strings.first(own, CLASS).startswith(("IPM.Contact", "IPM.Appointment", "IPM.Task", "IPM.Schedule")):
        return ""
    ids = filter(_is_field, sorted(own))
    return "\n".join(each for each in dict.fromkeys(strings.all(own, *ids)) if not each.lower().startswith("/o="))


def _attachment(properties: Properties, enclosed: OutlookItem | None, strings: _ItemStrings) -> Message | None:
    name, data = strings.first(properties, *_FILE_NAMES), properties.get(ATTACHMENT_DATA)
    if enclosed:
        name, data = f"{name or 'message'}.eml", as_mail(enclosed)
    if not isinstance(data, bytes) or (not enclosed and properties.get(ATTACHMENT_METHOD) == ATTACHED_ITEM):
        return None
    part = MIMEApplication(data)
    is_picture = strings.first(properties, _MEDIA_TYPE).startswith("image/")
    if is_inline := is_picture and _CONTENT_ID in properties:
        part.set_type("image/unknown")
        part["Content-ID"] = "<picture>"
    part.add_header("Content-Disposition", "inline" if is_inline else "attachment", filename=" ".join(name.split()))
    return part


def _is_field(id: int) -> bool:
    return id in _CONTACT_FIELDS or id in _NAMED_FIELDS
