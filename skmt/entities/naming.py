"""A document's roster, made in a worker from the names that the tagger found and from a mail's headers."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from skmt.catalog.entities.roster import Envelope, NameGroup, Role, Roster
from skmt.entities import keys as k
from skmt.entities.dates import dates_in
from skmt.entities.mail import addresses_in, correspondent_key, local_parts, thread_links
from skmt.entities.quoting import Span
from skmt.entities.short_forms import Sighting, acronyms_of, fullest_forms, letters_of
from skmt.entities.words import is_given_name, is_ordinary
from skmt.tagger.annotation import NAME_KINDS, UNLINKED, Annotation

_TITLE = re.compile(r"\b([A-Z][a-z]{1,11})\.?\s+$")
_JOINED_BEFORE = re.compile(r"[A-Z]\w*[-/]$")
_HOUSE_NUMBER = re.compile(r"\bat \d+ $")
_JOINED_AFTER = re.compile(r"-[A-Z]|(?<=[a-z]) \n?[A-Z](?:[a-z]|\.? [A-Z])")
_GIVEN_AFTER = re.compile(r",\s{1,2}([A-Z][a-z]+)(?: [A-Z]\.?)?(?=[;\"']| ?\n)")
_CAPITALISED_BEFORE = re.compile(r"\w [A-Z][a-z]+ $")
_COURTESIES = frozenset("mr mrs ms herr frau".split())
_SURE_FORMS = frozenset("inc corp ltd plc llc gmbh".split())
_BODIES = frozenset(
    "assembly association commission committee corporation council institute ministry union university".split()
)
_CIRCULAR = 10
"""A mail to more recipients than this says nothing of who knows whom."""
_MOST_TAGS, _MOST_SPELLINGS = 3, 8
_LEAD_CHARACTERS = 200


@dataclass(slots=True)
class _NamingDraft:
    spellings: dict[str, None] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    roles: set[Role] = field(default_factory=set)
    is_titled: bool = False


Drafts = dict[k.ParsedKey, _NamingDraft]


def roster_of(text: str, title: str, annotation: Annotation, envelope: Envelope | None, own: list[Span]) -> Roster:
    """`own` is what a mail's sender wrote, and for any other document all that was tagged."""
    drafts: Drafts = defaultdict(_NamingDraft)
    addresses = list(addresses_in(text))
    _add_names(drafts, text, annotation, addresses)
    _add_correspondents(drafts, text, envelope or Envelope(), addresses)
    starts = [start for start, _ in own]

    def is_own(position: int) -> bool:
        return (place := bisect_right(starts, position) - 1) >= 0 and position < own[place][1]

    is_circular = envelope is not None and len(envelope.recipients) > _CIRCULAR
    merged = _merged(drafts, text)
    written = {
        key: [start for start, _ in draft.spans if not envelope or is_own(start)] for key, draft in merged.items()
    }
    weights = _tag_weights({key: written[key] for key, draft in merged.items() if not draft.concepts})
    namings = []
    for key, draft in merged.items():
        is_party = "from" in draft.roles or ("to" in draft.roles and not is_circular)
        namings.append(_naming(key, draft, weights.get(key, 0), is_aside=not (written[key] or is_party)))
    dates = {each.value for start, end in own for each in dates_in(text[start:end], annotation.language)}
    dates.update(each.value for each in dates_in(title, annotation.language))
    if envelope is None:
        return Roster(tuple(namings), (), tuple(sorted(dates)))
    mentions = annotation.mentions[["start", "concept"]].tolist()
    aside = {place for _, place in mentions} - {place for start, place in mentions if is_own(start)}
    concepts = tuple(annotation.concepts[place] for place in sorted(aside) if place >= annotation.tag_count)
    return Roster(tuple(namings), concepts, tuple(sorted(dates)), envelope, *thread_links(envelope, title))


def _add_names(drafts: Drafts, text: str, annotation: Annotation, addresses: list[Span]) -> None:
    ends = [end for _, end in addresses]
    for start, end, kind, concept in annotation.names.tolist():
        is_in_address = (place := bisect_right(ends, start)) < len(ends) and addresses[place][0] < end
        # A list of recipients has "Marwick, Helga;", of which the finder may make two names.
        if text.startswith(",", end) and (given := _GIVEN_AFTER.match(text, end)) and is_given_name(given[1].lower()):
            is_listed = text[start:end].isalpha() and text.endswith(('"', "'", "; ", ": "), 0, start)
            end, kind, concept = (
                (given.end(), NAME_KINDS.index("person"), UNLINKED) if is_listed else (end, kind, concept)
            )
        # Lotus Notes writes "Ann Lee@Head Office".
        end = mark if (mark := text.find("@", start + 1, end)) > 0 else end
        spelling = " ".join(text[start:end].split())
        if ")" in spelling and "(" not in spelling:
            continue  # The end of a longer name.
        if concept == UNLINKED and spelling.islower() and spelling.isalpha():
            continue  # As likely the verb jack as a hasty Jack.
        before = _TITLE.search(text, max(start - 14, 0), start) if " " not in spelling else None
        title = before[1].lower() if before else spelling.partition(" ")[0].lower().rstrip(".")
        # The finder may take a rare surname for a company's name, but Mr leaves no doubt.
        taken_for = k.PERSON if title in _COURTESIES and concept == UNLINKED else NAME_KINDS[kind]
        if taken_for == "other" or is_in_address or not (key := k.key_of(taken_for, spelling)):
            continue
        is_doubtful = concept == UNLINKED or is_ordinary(key.head)
        if " " not in spelling and is_doubtful and _is_fragment(text, start, end, key.kind):
            continue
        if key.kind == k.PERSON and len(key.words[0]) == 1 and title not in k.TITLES and _follows_a_name(text, start):
            continue
        if key.kind != k.ORGANIZATION and (firm := k.key_of(k.ORGANIZATION, spelling)) and firm.suffix in _SURE_FORMS:
            key, concept = firm, UNLINKED
        if key.kind == k.PERSON and len(key.words) == 1 and title in k.WOMENS_TITLES:
            key = key._replace(suffix=k.MARRIED)
        draft = drafts[key]
        draft.spellings[spelling] = None
        draft.spans.append((start, end))
        draft.is_titled |= title in _COURTESIES or (title in k.TITLES and not is_given_name(key.head))
        if concept != UNLINKED:
            draft.concepts.append(annotation.concepts[concept])


def _follows_a_name(text: str, start: int) -> bool:
    """As R Brown does in Michael R Brown."""
    before = _TITLE.search(text, max(start - 14, 0), start)
    return before is not None and is_given_name(before[1].lower())


def _is_fragment(text: str, start: int, end: int, kind: str) -> bool:
    """Whether a lone word is a piece of a longer name that the finder missed, and so is short for nothing."""
    before = text[max(start - 24, 0) : start]
    if _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(text, end):
        return True
    if kind == k.PERSON:
        return (text.startswith(";", end) and before.endswith(", ")) or bool(_HOUSE_NUMBER.search(before))
    return bool(_CAPITALISED_BEFORE.search(before))


def _add_correspondents(drafts: Drafts, text: str, envelope: Envelope, addresses: list[Span]) -> None:
    """An address is whose the headers say, or that of the one person in the document whom it fits."""
    parties: list[tuple[Role, str, str]] = [("from", *each) for each in envelope.senders]
    parties += [("to", *each) for each in envelope.recipients]
    owners = {address.lower(): correspondent_key(name, address) for _, name, address in parties}
    fitting = defaultdict(list)
    for person in dict.fromkeys([*drafts, *owners.values()]) if addresses or parties else ():
        for local_part in local_parts(person) if person.kind == k.PERSON else ():
            fitting[local_part].append(person)

    def owner(address: str, key: k.ParsedKey) -> k.ParsedKey:
        people = fitting.get(address.partition("@")[0], [])
        if key.kind != k.ADDRESS or len(people) != 1:
            return key
        drafts[people[0]].aliases.add(str(key))
        return people[0]

    for role, name, address in parties:
        key = owners[address.lower()] = owner(address.lower(), correspondent_key(name, address))
        drafts[key].roles.add(role)
        spellings = (" ".join(each.split())[: k.LONGEST_NAME] for each in (name.strip("'\""), address.lower()))
        drafts[key].spellings.update(dict.fromkeys(filter(None, spellings)))
    for start, end in addresses:
        address = text[start:end].lower()
        unnamed = correspondent_key("", address)
        key = owners.get(address) or (unnamed if unnamed.kind != k.ADDRESS else owner(address, unnamed))
        drafts[key].spellings[address[: k.LONGEST_NAME]] = None
        drafts[key].spans.append((start, end))
        if key != unnamed and unnamed.kind == k.ADDRESS:
            drafts[key].aliases.add(str(unnamed))


def _merged(drafts: Drafts, text: str) -> Drafts:
    """Each short form joins its fullest one."""
    headline = end if (end := text.find("\n", 0, _LEAD_CHARACTERS)) >= 0 and "." not in text[:end] else 0
    seen = {
        key: Sighting(
            next((start for start, _ in draft.spans if start >= headline), len(text) * (len(key.words) == 1)),
            any(map(str.isupper, draft.spellings)),
            bool(draft.concepts),
        )
        for key, draft in drafts.items()
    }
    merged: Drafts = {}
    for key, fullest in fullest_forms(seen).items():
        draft = drafts[key]
        if key == fullest:
            merged[key] = draft
            continue
        whole = merged[fullest]
        whole.spellings |= draft.spellings
        whole.spans += draft.spans
        whole.roles |= draft.roles
        whole.aliases |= draft.aliases
        if letters_of(key) in acronyms_of(fullest):
            whole.aliases.add(str(key._replace(kind=k.ORGANIZATION)))
    return {key: draft for key, draft in merged.items() if draft.concepts or draft.is_titled or not _is_anyone(key)}


def _is_anyone(key: k.ParsedKey) -> bool:
    """A bare Jeff is someone else in each document, and so is the Bank."""
    is_bare = not key.words[1:] and not key.suffix
    return is_bare and (
        key.head in _BODIES or is_ordinary(key.head) or (key.kind == k.PERSON and is_given_name(key.head))
    )


def _tag_weights(places: dict[k.ParsedKey, list[int]]) -> dict[k.ParsedKey, float]:
    """For the few that are named most and earliest."""
    points = {key: len(own) + (min(own) < _LEAD_CHARACTERS) for key, own in places.items() if own}
    best = sorted((key for key in points if points[key] > 1 and key.kind != k.ADDRESS), key=lambda key: -points[key])
    return {key: round(points[key] / (points[key] + 3), 4) for key in best[:_MOST_TAGS]}


def _naming(key: k.ParsedKey, draft: _NamingDraft, weight: float, *, is_aside: bool) -> NameGroup:
    role: Role = "both" if len(draft.roles) > 1 else next(iter(draft.roles), "")
    # The tagger has not read the headers, so it cannot say that a correspondent is the famous one of that name.
    concept = draft.concepts[0] if draft.concepts and not role else ""
    spellings, aliases = tuple(draft.spellings)[:_MOST_SPELLINGS], tuple(sorted(draft.aliases))
    return NameGroup(str(key), concept, spellings, aliases, tuple(sorted(draft.spans)), weight, is_aside, role)
