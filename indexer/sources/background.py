"""Run a source that blocks, such as a crawl, beside the writer."""

import queue
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress

from indexer.sources.listing import Event, Source, Waiting

_AHEAD = 8


class InBackground:
    def __init__(self, source: Source) -> None:
        self._source = source

    def scan(self, known: Mapping[str, str]) -> Iterator[Event]:
        events: queue.Queue[Event | Exception | None] = queue.Queue(_AHEAD)
        abandoned = threading.Event()

        def hand_over(event: Event | Exception | None) -> bool:
            while not abandoned.is_set():
                with suppress(queue.Full):
                    events.put(event, timeout=0.2)
                    return True
            return False

        def produce() -> None:
            try:
                listing = self._source.scan(known)
                if all(map(hand_over, listing)):
                    hand_over(None)
                elif isinstance(listing, Generator):
                    listing.close()
            except Exception as error:
                hand_over(error)

        threading.Thread(target=produce, daemon=True).start()
        try:
            while (event := Waiting() if events.empty() else events.get()) is not None:
                if isinstance(event, Exception):
                    raise event
                yield event
        finally:
            abandoned.set()
