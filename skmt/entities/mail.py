"""Who a mail's names and addresses are, and by what its thread is found."""

import re
from collections.abc import Iterable, Iterator

import xxhash

from skmt.catalog.entities.roster import Envelope
from skmt.entities.keys import ORGANIZATION, PERSON, ParsedKey, address_key, key_of, parsed

_LOCAL_PART = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}$")
_DOMAIN = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[A-Za-z]{2,24}")
_FULL_NAME = re.compile(r"([a-z]{2,})[._]+(?:([a-z])[._]+)?([a-z'-]{2,})")
_ROLES = frozenset(
    """
    all admin administrator alert alerts announcement announcements billing center centre communications contact
    customer daily department desk dl group help helpdesk hr info inc it legal list mail mailer manager marketing
    members news newsletter no noreply notification notifications of office online press reply sales security
    service services staff support system team the update updates via web webmaster com
    """.split()
)
"""Words that show a sender to be no person."""
_ANSWERING = re.compile(r"(?:\s*(?:re|aw|sv|fwd?|wg|tr)\s*(?:\[\d+\])?\s*:)+", re.IGNORECASE)
_PAIRED = 5


def correspondent_key(name: str, address: str) -> ParsedKey:
    """A person or a company if the name or the address shows that it is one, or else the bare address."""
    name = name.strip("'\" ")
    if "@" in name:
        name, address = "", address or name
    if name and (body := key_of(ORGANIZATION, name)) and body.suffix and body.words:
        return body
    spelled = _FULL_NAME.fullmatch(address.lower().partition("@")[0])
    for each in (name, " ".join(filter(None, spelled.groups())) if spelled else ""):
        person = key_of(PERSON, each)
        is_plausible = person and 1 < len(person.words) < 6 and not re.search(r"\d", each)
        if person and is_plausible and _ROLES.isdisjoint(person.words):
            return person
    return parsed(address_key(address or name))


def addresses_in(text: str) -> Iterator[tuple[int, int]]:
    at = text.find("@")
    while at >= 0:
        if (domain := _DOMAIN.match(text, at + 1)) and (local := _LOCAL_PART.search(text, max(at - 64, 0), at)):
            yield local.end() - len(local[0].lstrip("'.")), domain.end()
        at = text.find("@", at + 1)


def local_parts(person: ParsedKey) -> set[str]:
    """How the address of someone so called is likely to start."""
    first, last = person.words[0], person.head
    starts = {first + last, first[0] + last, f"{first[0]}.{last}", last + first[0]} if person.words[1:] else set()
    # An export may drop the first name of "James D. Steffes".
    return starts | {f"{middle[0]}{dots}{last}" for middle in person.words[1:-1] for dots in (".", "..")}


def thread_links(envelope: Envelope, subject: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The marks that a mail has, and those that it seeks.

    Archives often lose the ids of earlier mails. Such a reply joins the mails with its subject between the same two.
    """
    ids = _hashes(filter(None, [envelope.message_id, *envelope.answers]))
    prefix = _ANSWERING.match(subject)
    topic = " ".join(subject[prefix.end() if prefix else 0 :].lower().split())
    pairs = _hashes(
        " ".join([topic, *sorted([(sender[1] or sender[0]).lower(), (recipient[1] or recipient[0]).lower()])])
        for sender in envelope.senders[: bool(topic)]
        for recipient in envelope.recipients[:_PAIRED]
    )
    as_any, as_reply = (tuple(mark + each for each in pairs) for mark in "sr")
    if prefix and not envelope.answers:
        return ids + as_any + as_reply, ids + as_any
    return ids + as_any, ids + as_reply


def _hashes(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(xxhash.xxh3_64_hexdigest(each.encode(errors="replace")) for each in texts))
