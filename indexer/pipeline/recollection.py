"""A worker's access to what OCR has found before, so that a touched, renamed or copied scan is not read again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.extraction.content import Content, Writing
from skmt.catalog.catalog import FILE_NAME
from skmt.catalog.files.recognised import Recognised, RecognisedPicture, opened


class Recollection:
    """Only the writer changes the catalog, so each picture that is met goes back to it with its document."""

    def __init__(self, stored: Recognised) -> None:
        self._stored = stored
        self._met: list[RecognisedPicture] = []

    def recall(self, key: str) -> Writing | None:
        if (picture := self._stored.find(key)) is None:
            return None
        self._met.append(picture)
        return Writing(picture.text, picture.heading, picture.failure)

    def keep(self, key: str, writing: Writing) -> None:
        self._met.append(RecognisedPicture(key, writing.text, writing.heading, writing.failure))

    def pictures_of(self, content: Content) -> tuple[RecognisedPicture, ...]:
        """Those met since the last document; none if they may show a secret, which is never stored."""
        met, self._met = self._met, []
        return () if content.withheld or content.skipped else tuple(met)


@contextmanager
def recollecting(home: Path, *, ocr: bool) -> Iterator[Recollection | None]:
    """None where it is of no use, which spares hashing every picture. A cluster's worker has no catalog."""
    if not (home / FILE_NAME).exists():
        yield None
        return
    with opened(home / FILE_NAME) as stored:
        yield Recollection(stored) if ocr or not stored.is_empty() else None
