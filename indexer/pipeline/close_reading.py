"""The close reading: cut the waiting documents into passages, the newest first, and have the workers encode those."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from indexer.pipeline.stamps import text_stamps
from indexer.pipeline.tasks import Recipe
from indexer.pipeline.workers.executor import Finished, Lost
from indexer.pipeline.workers.watchdog import Watchdog
from ontology.errors import SkmtError
from skmt.catalog.jobs import Job, Progress
from skmt.catalog.packing import unpack_text
from skmt.catalog.passages import Unencoded, pack_vectors
from skmt.collection.collection import Collection
from skmt.encoder.models import ENCODER, MULTILINGUAL_ENCODER, Model
from skmt.encoder.passages import PASSAGES_VERSION, Span, in_context, passages_of

_PASSAGES_IN_A_PART = 16
_TASK_CHARACTERS = 20_000
"""A quarter of a second's work, which is the longest that a changed file waits for a worker."""
_DOCUMENTS_IN_A_STEP = 200
_STAMP = f"{ENCODER.version}-{PASSAGES_VERSION}-{_PASSAGES_IN_A_PART}"


class PassageGroup(NamedTuple):
    document: int
    part: int
    spans: tuple[Span, ...]
    texts: tuple[str, ...]
    encoder: Model


@dataclass(frozen=True, slots=True, eq=False)
class Encode:
    """The task for a worker."""

    recipe: Recipe
    groups: tuple[PassageGroup, ...]
    is_retry: bool = False

    def run(self) -> Iterator[list[bytes]]:
        from skmt.encoder.encoding import transformer

        with Watchdog(self.recipe.limits.document_seconds).watching():
            vectors = [pack_vectors(transformer(group.encoder).vectors(group.texts)) for group in self.groups]
        yield vectors


def has_models(collection: Collection) -> bool:
    return all(model.prepared() for model in collection.needed_models())


def has_close_reading_to_do(collection: Collection) -> bool:
    encodings = collection.catalog.encodings
    if not collection.reads_closely:
        return False
    if encodings.any_waiting() or encodings.any_loose():
        return True
    if not encodings.last_number():
        return False
    facts = collection.catalog.facts
    if facts.foreign_stamp != MULTILINGUAL_ENCODER.version and collection.catalog.has_other_languages():
        return True
    return facts.encoding_stamp != _STAMP or not has_models(collection)


@dataclass(slots=True)
class _UnderWay:
    digest: bytes
    content: bytes
    parts: int | None = None
    """Known once the whole text has been cut."""
    outstanding: set[int] = field(default_factory=set)


class CloseReading:
    """The dispatcher drives it as it does an `Activity`, but only with workers that nothing else needs."""

    def __init__(self, collection: Collection, job: Job) -> None:
        self.job, self.progress, self.problem = job, Progress(), ""
        self._recipe = Recipe(collection.home, text_stamps(collection.home), collection.settings.limits)
        self._again: list[Encode] = []
        self._catalog, self._encodings = collection.catalog, collection.catalog.encodings
        self._under_way: dict[int, _UnderWay] = {}
        self._groups: Iterator[PassageGroup] = iter(())
        self._warning = ""
        with self._catalog.transaction():
            if self._catalog.facts.encoding_stamp != _STAMP:
                self._encodings.outdate()
                self._catalog.facts.encoding_stamp = _STAMP
        # A download must not hold up the writer, nor keep the process from ending.
        self._models, self._foreign_encoder = collection.needed_models(), ENCODER
        self._fetching = threading.Thread(target=self._fetch, args=(collection.models_folder,), daemon=True)
        self._fetching.start()
        self._is_ready = self._has_stopped = False

    def _fetch(self, folder: Path | None) -> None:
        try:
            if not all(model.prepared() for model in self._models):
                from skmt.encoder.fetching import fetch_missing

                fetch_missing(self._models, folder)
        except (SkmtError, OSError) as error:
            self._warning = str(error)

    def look(self) -> bool:
        if not (self._is_ready or self._has_stopped or self._fetching.is_alive()):
            self._is_ready = bool(ENCODER.prepared())
            self._has_stopped = not self._is_ready
            if self._is_ready and MULTILINGUAL_ENCODER in self._models and MULTILINGUAL_ENCODER.prepared():
                self._use_multilingual_encoder()
        if self.progress.done >= self.progress.total:
            self.progress.total = self.progress.done + self._encodings.count_waiting()
        return False

    def _use_multilingual_encoder(self) -> None:
        """Until it was there, the English one stood in."""
        self._foreign_encoder = MULTILINGUAL_ENCODER
        with self._catalog.transaction():
            if self._catalog.facts.foreign_stamp != MULTILINGUAL_ENCODER.version:
                self._encodings.outdate_foreign()
                self._catalog.facts.foreign_stamp = MULTILINGUAL_ENCODER.version
        self.progress.total = 0

    @property
    def done(self) -> bool:
        return self._has_stopped or (self._is_ready and not self._under_way and not self._encodings.any_waiting())

    def next_task(self) -> Encode | None:
        if not self._is_ready or self._has_stopped:
            return None
        if self._again:
            return self._again.pop()
        groups: list[PassageGroup] = []
        characters = documents = 0
        with self._catalog.transaction():
            while characters < _TASK_CHARACTERS and documents < _DOCUMENTS_IN_A_STEP:
                if group := next(self._groups, None):
                    groups.append(group)
                    characters += sum(map(len, group.texts))
                elif document := self._encodings.next_waiting(self._under_way):
                    self._groups, documents = self._unencoded_groups(document), documents + 1
                else:
                    break
        return Encode(self._recipe, tuple(groups)) if groups else None

    def _unencoded_groups(self, document: Unencoded) -> Iterator[PassageGroup]:
        """A long text is cut only as fast as it is encoded, so that the writer is never kept long."""
        title, pages = document.hints.title, document.hints.pages
        encoder = self._foreign_encoder if document.is_foreign else ENCODER
        if document.is_foreign and encoder == ENCODER:
            self._catalog.facts.foreign_stamp = ""
        stamp = _STAMP.replace(ENCODER.version, encoder.version)
        content = blake2b(repr((stamp, document.content_hash, title, pages)).encode(), digest_size=16).digest()
        state = self._under_way[document.id] = _UnderWay(document.digest, content)
        text, stored, part = unpack_text(document.text), self._encodings.stored_parts(content), 0
        spans = passages_of(text, pages)
        while some := tuple(islice(spans, _PASSAGES_IN_A_PART)):
            if part not in stored:
                state.outstanding.add(part)
                texts = tuple(in_context(title, text[start:end]) for start, end in some)
                yield PassageGroup(document.id, part, some, texts, encoder)
            part += 1
        state.parts = part
        self._settle(document.id)

    def receive(self, task: Encode, value: Any) -> None:
        if isinstance(value, Lost) and not task.is_retry:
            self._again.append(replace(task, is_retry=True))
        elif isinstance(value, Lost):
            # No text can be to blame. The documents go on waiting.
            self._warning, self._has_stopped = f"A passage {value.reason}. Run `skmt index` to try again.", True
        elif not isinstance(value, Finished):
            with self._catalog.transaction():
                for group, vectors in zip(task.groups, value, strict=True):
                    self._store(group, vectors)

    def _store(self, group: PassageGroup, vectors: bytes) -> None:
        if state := self._under_way.get(group.document):
            self._encodings.store(state.content, group.part, group.spans, vectors)
            state.outstanding.discard(group.part)
            self._settle(group.document)

    def _settle(self, id: int) -> None:
        state = self._under_way[id]
        if state.parts is not None and not state.outstanding:
            del self._under_way[id]
            self.progress.done += self._encodings.complete(id, state.digest, state.content, state.parts)

    def conclude(self) -> str:
        warning = self._warning and f"Answers to questions are less exact for now. {self._warning}"
        # The job fails, which the daemon logs, only the first time.
        if warning != self._catalog.facts.model_warning:
            self._catalog.facts.model_warning = self.problem = warning
        if not self._has_stopped:
            self._encodings.sweep()
        return warning

    def cancel(self) -> None:
        """Nothing to undo: the parts that are stored are not encoded again."""
