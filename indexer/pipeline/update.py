"""An update: tag the stale documents from their stored text, and then read the scans."""

from typing import Any

from indexer.extraction.content import Raw
from indexer.pipeline.activity import Activity
from indexer.pipeline.stamps import text_stamps
from indexer.pipeline.tasks import TASK_PACKED_BYTES, Read, Retag
from indexer.sources.listing import FoundItem
from skmt.catalog.jobs import Job
from skmt.catalog.places.addresses import file_path
from skmt.collection.collection import Collection


class Update(Activity):
    def __init__(self, collection: Collection, job: Job) -> None:
        super().__init__(collection, job)
        self._ocr = collection.settings.indexing.ocr

    def look(self) -> bool:
        if self.progress.done >= self.progress.total:
            self.progress.total = self.progress.done + self._remaining()
        return False

    def _remaining(self) -> int:
        stale = self._items.documents.count_stale(text_stamps(self._collection.home))
        return stale + (self._items.count_awaiting_ocr() if self._ocr else 0)

    def _new_task(self, workers: int, *, alone: bool) -> Read | Retag | None:
        recipe = self._recipe()
        retagging = {each.id for task in self._out if isinstance(task, Retag) for each in task.inputs}
        if stale := self._items.documents.stale(recipe.stamps, retagging, TASK_PACKED_BYTES):
            return Retag(recipe, tuple(stale))
        reading = {each.uri for task in self._out if isinstance(task, Read) for each in task.inputs}
        # OCR takes minutes, so a worker is kept free for whatever changes meanwhile.
        if not self._ocr or not alone or retagging or len(reading) >= max(1, workers - 1):
            return None
        if (scan := self._items.next_for_ocr(reading)) is None:
            return None
        raw = Raw(scan.name, file_path(scan.uri), scan.data, scan.content_type)
        return Read(recipe, (FoundItem(scan.uri, scan.fingerprint, raw, scan.modified),), ocr=True)

    def _store(self, task: Read | Retag, part: Any) -> None:
        if isinstance(task, Retag):
            self.progress.changed += self._items.documents.annotate(part)
            if task.failure:
                self._items.documents.fail(task.inputs[0].id, task.failure)
            self.progress.done += len(part)
            return
        [found] = task.inputs
        if not self._items.awaits_ocr(found.uri, found.fingerprint):
            return  # It was changed or removed meanwhile.
        items = self._items.ids([found.uri])
        if task.failure:
            # The text that was found without OCR stays.
            for outermost in self._items.documents.of_items(items.values())[:1]:
                self._items.documents.fail(outermost, f"OCR: {task.failure}")
            self._items.mark_read([(found.fingerprint, self._stamps.failed, items[found.uri])])
            self.progress.done += 1
            return
        completed = len(self._storer.store(task, part, items))
        self.progress.done += completed
        self.progress.changed += completed

    def _exhausted(self) -> bool:
        stale = self._items.documents.stale(text_stamps(self._collection.home), (), 1)
        return not stale and not (self._ocr and self._items.count_awaiting_ocr())

    def conclude(self) -> str:
        if self.progress.done:  # OCR changes texts.
            self._collection.catalog.anchors.follow()
        return ""

    def cancel(self) -> None:
        """Nothing to undo: whatever is still stale is found again."""
