"""The work that is sent to workers: read some files, or tag some stored texts again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, TypeVar

from indexer.extraction.content import Content, Limits, MailHeaders, Raw
from indexer.extraction.formats import SHEET_TYPES
from indexer.pipeline.annotator import Subject, annotator_for
from indexer.pipeline.recollection import Recollection, recollecting
from indexer.pipeline.workers.executor import Lost, WarmUp
from indexer.pipeline.workers.watchdog import Watchdog
from indexer.sources.listing import FoundItem
from indexer.sources.patterns import Patterns
from ontology.errors import SkmtError
from skmt.catalog.document_writer import Description, PackedDocument, StaleDocument
from skmt.catalog.entities.roster import Envelope
from skmt.catalog.files.recognised import RecognisedPicture
from skmt.catalog.packing import Hints, PackedAnnotation, TextStamps, pack_text, unpack_text
from skmt.catalog.places.addresses import member_uri
from skmt.entities.dates import dateline
from skmt.settings import LimitSettings

TASK_PACKED_BYTES = 100_000
"""So much packed text is a fifth of a second's work, and enough for the tagger to reach its pace."""

_BATCH_CHARACTERS = 700_000
_BATCH_DOCUMENTS = 1000
_TAGGED_AT_ONCE = 1_000_000
"""Past this many characters, the members of one file are stored untagged, for all the workers to share."""
_TAGGING_CHARACTERS_A_SECOND = 100_000
"""Far below the real pace; it stretches the time limit for a long text."""

_WITHOUT_DATELINE = (*SHEET_TYPES, "xml")
"""A date in a cell is one of the data."""

_WORTH_WARMING_UP = 30_000
"""Bytes. Less is read sooner than all is loaded that a long run needs."""
_SAMPLE = b"On 3 May 2020 Mr John Smith of Acme Inc said that the bank in Paris was good. Smith's prices rose.\n" * 310

_patterns = cache(Patterns)


@dataclass(frozen=True, slots=True)
class Recipe:
    home: Path
    stamps: TextStamps
    limits: LimitSettings
    excludes: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Exclude patterns, each set with the address below which it holds."""

    def excludes_member(self, uri: str, path: str) -> bool:
        """Only a pattern for any depth reaches into a file. Of overlapping sources, any one may exclude."""
        chosen = (each for root, each in self.excludes if f"{uri}/".startswith(f"{root.rstrip('/')}/"))
        return any(_patterns(each).match(f"…/{path}") for each in chosen)

    def rehearsal(self) -> WarmUp:
        """Reading and tagging a sample loads what ordinary documents need."""
        sample = FoundItem("sample:", "", Raw("sample.txt", None, _SAMPLE))
        return partial(_run, Read(replace(self, excludes=()), (sample,)))

    def annotate(self, subjects: list[Subject]) -> list[PackedAnnotation]:
        annotator = annotator_for(self.home)
        characters = sum(len(subject.text) for subject in subjects)
        with Watchdog(self.limits.document_seconds + characters / _TAGGING_CHARACTERS_A_SECOND).watching():
            return annotator.annotate(subjects, self.stamps)


class Reading(NamedTuple):
    """Some or all of the documents of one file."""

    place: int
    """Which of the task's files."""
    documents: list[PackedDocument]
    complete: bool
    needs_ocr: bool
    withheld: dict[str, str]
    """The addresses from which something was withheld, with the reason for those that are left out altogether."""
    pictures: list[RecognisedPicture]


class _Extracted(NamedTuple):
    place: int
    content: Content | None
    """None marks the end of a file."""
    tagged_later: bool = False
    pictures: tuple[RecognisedPicture, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Read:
    recipe: Recipe
    inputs: tuple[FoundItem, ...]
    ocr: bool = False
    tries: int = 0
    failure: str = ""
    """If set, the file is not opened: it is only recorded, under its name, as having failed for this reason."""

    def run(self) -> Iterator[list[Reading]]:
        watchdog = Watchdog(self.recipe.limits.document_seconds)
        with recollecting(self.recipe.home, ocr=self.ocr) as memory:
            extracted = self._extract(watchdog, memory)
            while True:
                # Time spent waiting for the writer to take a part is not the document's fault.
                with watchdog.watching():
                    batch = _take_batch(extracted)
                if not batch:
                    return
                yield self._pack(batch)

    def warm_up(self) -> WarmUp | None:
        return self.recipe.rehearsal() if sum(each.size for each in self.inputs) > _WORTH_WARMING_UP else None

    def _extract(self, watchdog: Watchdog, memory: Recollection | None) -> Iterator[_Extracted]:
        from indexer.extraction.extract import extract

        limits = Limits.of(self.recipe.limits)
        for place, found in enumerate(self.inputs):
            contents: Iterable[Content]
            if self.failure:
                contents = [Content("other", "application/octet-stream", failure=self.failure)]
            else:
                contents = extract(
                    found.raw,
                    limits,
                    ocr=self.ocr,
                    on_progress=watchdog.feed,
                    is_excluded=partial(self.recipe.excludes_member, found.uri),
                    with_skipped=True,
                    memory=memory,
                )
            characters = 0
            for content in contents:
                watchdog.feed()
                pictures = memory.pictures_of(content) if memory else ()
                yield _Extracted(place, content, characters > _TAGGED_AT_ONCE, pictures)
                characters += len(content.text)
            yield _Extracted(place, None)

    def _pack(self, batch: list[_Extracted]) -> list[Reading]:
        described = [
            (each, content, *self._describe(each.place, content))
            for each in batch
            if (content := each.content) and not content.skipped
        ]
        annotations = iter(
            self.recipe.annotate(
                [
                    Subject(description.title, content.text, content.type, hints)
                    for each, content, description, hints in described
                    if not each.tagged_later
                ]
            )
        )
        documents: dict[int, list[PackedDocument]] = {each.place: [] for each in batch}
        pictures: dict[int, list[RecognisedPicture]] = {place: [] for place in documents}
        for each, content, description, hints in described:
            pictures[each.place] += each.pictures
            annotation = None if each.tagged_later else next(annotations)
            documents[each.place].append(PackedDocument(description, hints.pack(), pack_text(content.text), annotation))
        complete = {each.place for each in batch if each.content is None}
        scans = {each.place for each, content, _, _ in described if content.needs_ocr and not self.ocr}
        withheld = self._withheld(batch)
        return [
            Reading(place, packed, place in complete, place in scans, withheld[place], pictures[place])
            for place, packed in documents.items()
        ]

    def _withheld(self, batch: list[_Extracted]) -> dict[int, dict[str, str]]:
        withheld: dict[int, dict[str, str]] = {each.place: {} for each in batch}
        for each in batch:
            if (content := each.content) and content.withheld:
                uri, member = self.inputs[each.place].uri, content.member
                withheld[each.place] |= {member_uri(uri, member[:depth]): "" for depth in range(len(member))}
                withheld[each.place][member_uri(uri, member)] = content.failure * content.skipped
        return withheld

    def _describe(self, place: int, content: Content) -> tuple[Description, Hints]:
        found, member = self.inputs[place], content.member
        hints = Hints(
            *(content.title, content.keywords, content.language, content.main_length, content.pages, content.outline),
            _envelope(content.mail) if content.mail else None,
        )
        name = member[-1].rpartition("/")[2] if member else found.raw.name
        title = content.title or (_opening(content.text) if content.mail and member else "") or name or found.uri
        content_hash = hash_of(content.text)
        facts = (content.type, content.media_type, content.size, content_hash, content.failure)
        date = content.date or (dateline(content.text) if content.type not in _WITHOUT_DATELINE else "")
        digest = blake2b(repr((title, content.author, date, facts, hints)).encode(), digest_size=16).digest()
        parent = member_uri(found.uri, member[:-1]) if member else None
        uri = member_uri(found.uri, member)
        return Description(uri, parent, title, content.author, date, found.modified, *facts, digest), hints


def _run(task: Read) -> object:
    return list(task.run())


def hash_of(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest() if text.strip() else ""


def _opening(text: str) -> str:
    """The title of a mail without a subject, whose name in its mailbox is only an id."""
    return shorten(re.sub(r"[-_=*]{3,}", " ", text[:500]), 60, placeholder=" …").removeprefix("…")


def _envelope(mail: MailHeaders) -> Envelope:
    senders, recipients = (
        tuple(dict.fromkeys((each.name, each.address) for each in side if each.name or each.address))
        for side in (mail.senders, (*mail.to, *mail.cc, *mail.bcc))
    )
    answers = tuple(dict.fromkeys(filter(None, [*mail.references, mail.in_reply_to])))
    return Envelope(senders, recipients, mail.message_id, answers, mail.has_attachments)


def _take_batch(extracted: Iterator[_Extracted]) -> list[_Extracted]:
    batch, characters = [], 0
    for each in extracted:
        batch.append(each)
        characters += len(each.content.text) if each.content else 0
        if characters >= _BATCH_CHARACTERS or len(batch) >= 2 * _BATCH_DOCUMENTS:
            break
    return batch


@dataclass(frozen=True, slots=True, eq=False)
class Retag:
    recipe: Recipe
    inputs: tuple[StaleDocument, ...]
    tries: int = 0
    failure: str = ""
    """If set, the text is left out, and the document is findable by its title alone."""

    def run(self) -> Iterator[list[tuple[int, bytes, PackedAnnotation]]]:
        annotations = self.recipe.annotate(list(map(self._subject, self.inputs)))
        yield [(each.id, each.digest, annotation) for each, annotation in zip(self.inputs, annotations, strict=True)]

    def warm_up(self) -> WarmUp | None:
        return self.recipe.rehearsal() if sum(len(each.text) for each in self.inputs) > _WORTH_WARMING_UP else None

    def _subject(self, document: StaleDocument) -> Subject:
        text, former = ("", None) if self.failure else (unpack_text(document.text), document.annotation)
        return Subject(document.title, text, document.type, Hints.unpack(document.hints), former)


Work = TypeVar("Work", Read, Retag)


def after_loss(task: Work, lost: Lost) -> list[Work]:
    """What to run in place of a lost task, so that only the input to blame ends up as a failure."""
    if task.failure:
        raise SkmtError(f"The workers fail even on an empty text: {lost.reason}. Check the installation and limits.")
    if not lost.certain and not task.tries:
        return [replace(task, tries=1)]
    if len(task.inputs) > 1:
        return [replace(task, inputs=(each,), tries=0) for each in task.inputs]
    return [replace(task, failure=lost.reason)]
