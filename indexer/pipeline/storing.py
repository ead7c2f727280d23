"""Put what the workers read into the catalog."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from indexer.pipeline.tasks import Read, Reading
from skmt.collection.items import AwaitingOcr, Items, Stamps


@dataclass(slots=True)
class FileState:
    """What has arrived of a file, which may come in many parts."""

    documents: "array[int]" = field(default_factory=lambda: array("q"))
    failed: bool = False
    needs_ocr: bool = False


class Storer:
    def __init__(self, items: Items, stamps: Stamps) -> None:
        self._items = items
        self._stamps = stamps
        self._open: dict[Read, dict[int, FileState]] = defaultdict(lambda: defaultdict(FileState))

    def store(self, task: Read, readings: Sequence[Reading], items: Mapping[str, int]) -> dict[str, FileState]:
        """Store one part of a task, given the item of each address. Returns the files that it completes."""
        files = self._open[task]
        owners = [(reading, document) for reading in readings for document in reading.documents]
        ids = self._items.documents.store([(items[task.inputs[each.place].uri], packed) for each, packed in owners])
        for (reading, document), id in zip(owners, ids, strict=True):
            state = files[reading.place]
            state.documents.append(id)
            state.failed |= bool(document.description.failure)
            state.needs_ocr |= reading.needs_ocr

        complete = [(task.inputs[each.place], files[each.place]) for each in readings if each.complete]
        if not task.failure:
            kept = {id for _, state in complete for id in state.documents}
            stored = self._items.documents.of_items([items[found.uri] for found, _ in complete])
            if vanished := [id for id in stored if id not in kept]:
                self._items.documents.remove(vanished)
        self._items.mark_read(
            [
                (found.fingerprint, self._stamps.failed if state.failed else self._stamps.read, items[found.uri])
                for found, state in complete
            ]
        )
        for found, state in complete:
            if state.needs_ocr:
                raw = found.raw
                entry = AwaitingOcr(found.uri, found.fingerprint, raw.name, raw.content_type, found.modified, raw.data)
                self._items.await_ocr(items[found.uri], entry)
        return {found.uri: state for found, state in complete}

    def forget(self, task: Read) -> None:
        self._open.pop(task, None)
