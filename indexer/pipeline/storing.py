"""Put what the workers read into the catalog."""

import os
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from indexer.pipeline.tasks import Read, Reading
from indexer.sources.listing import FoundItem
from skmt.catalog.files.items import AwaitingOcr, Items, Stamps
from skmt.catalog.files.recognised import RecognisedPicture


@dataclass(slots=True)
class FileState:
    """What has arrived of a file, which may come in many parts."""

    documents: "array[int]" = field(default_factory=lambda: array("q"))
    pictures: list[RecognisedPicture] = field(default_factory=list)
    withheld: dict[str, str] = field(default_factory=dict)
    failed: bool = False
    needs_ocr: bool = False
    out_of_reach: bool = False
    """It failed and is no longer there, as when its disk is unplugged. What is stored stays until the next scan."""


class Storer:
    def __init__(self, items: Items, stamps: Stamps) -> None:
        self._items = items
        self._stamps = stamps
        self._open: dict[Read, dict[int, FileState]] = defaultdict(lambda: defaultdict(FileState))

    def store(self, task: Read, readings: Sequence[Reading], items: Mapping[str, int]) -> dict[str, FileState]:
        """Store one part of a task, given the item of each address. Returns the files that it completes."""
        files = self._open[task]
        for reading in readings:
            files[reading.place].withheld |= reading.withheld
            files[reading.place].pictures += reading.pictures
            if any(document.description.failure for document in reading.documents):
                files[reading.place].out_of_reach |= _is_out_of_reach(task.inputs[reading.place])
        owners = [
            (each, packed) for each in readings if not files[each.place].out_of_reach for packed in each.documents
        ]
        ids = self._items.documents.store([(items[task.inputs[each.place].uri], packed) for each, packed in owners])
        for (reading, document), id in zip(owners, ids, strict=True):
            state = files[reading.place]
            state.documents.append(id)
            state.failed |= bool(document.description.failure)
            state.needs_ocr |= reading.needs_ocr

        complete = [(task.inputs[each.place], files[each.place]) for each in readings if each.complete]
        if not task.failure:
            kept = {id for _, state in complete for id in state.documents}
            stored = self._items.documents.of_items(
                [items[found.uri] for found, state in complete if not state.out_of_reach]
            )
            if vanished := [id for id in stored if id not in kept]:
                self._items.documents.remove(vanished)
            # A file that is left for OCR, as a cluster leaves each scan, still has use for its old pictures.
            settled = [(found, state) for found, state in complete if not (state.out_of_reach or state.needs_ocr)]
            self._items.recognised.replace({items[found.uri]: state.pictures for found, state in settled})
        self._store_withheld(task, readings, items)
        self._items.mark_read([(found.fingerprint, self._stamp(state), items[found.uri]) for found, state in complete])
        for found, state in complete:
            if state.needs_ocr and not state.out_of_reach:
                raw = found.raw
                entry = AwaitingOcr(found.uri, found.fingerprint, raw.name, raw.content_type, found.modified, raw.data)
                self._items.await_ocr(items[found.uri], entry)
        return {found.uri: state for found, state in complete}

    def _store_withheld(self, task: Read, readings: Sequence[Reading], items: Mapping[str, int]) -> None:
        """What was withheld before stays so until the whole file has been read again."""
        read_again, entries = [], []
        for reading in readings:
            item, state = items[task.inputs[reading.place].uri], self._open[task][reading.place]
            if task.failure:
                self._items.withheld.add_all_of(item)
            elif not state.out_of_reach:
                read_again += [item] * reading.complete
                entries += [(item, *each) for each in (state if reading.complete else reading).withheld.items()]
        self._items.withheld.clear(read_again)
        self._items.withheld.add(entries)

    def forget(self, task: Read) -> None:
        self._open.pop(task, None)

    def _stamp(self, state: FileState) -> str:
        return "" if state.out_of_reach else self._stamps.failed if state.failed else self._stamps.read


def _is_out_of_reach(found: FoundItem) -> bool:
    return found.raw.path is not None and not os.access(found.raw.path, os.R_OK)
