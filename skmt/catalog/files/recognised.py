"""What OCR has found in pictures, kept by their content for as long as some item holds them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from skmt.catalog.database import AMONG, Database, as_json


class RecognisedPicture(NamedTuple):
    key: str
    text: str
    heading: str
    failure: str


class Recognised:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_empty(self) -> bool:
        return not self._database.value("SELECT 1 FROM recognised LIMIT 1")

    def find(self, key: str) -> RecognisedPicture | None:
        rows = self._database.run("SELECT key, text, heading, failure FROM recognised WHERE key = ? LIMIT 1", key)
        return next((RecognisedPicture(*row) for row in rows.fetchall()), None)

    def replace(self, pictures: Mapping[int, Sequence[RecognisedPicture]]) -> None:
        """For the writer: these are now all the pictures of these items."""
        self._database.run(f"DELETE FROM recognised WHERE item {AMONG}", as_json(list(pictures)))
        self._database.run_many(
            "INSERT OR IGNORE INTO recognised VALUES (?, ?, ?, ?, ?)",
            ((item, *picture) for item, of_item in pictures.items() for picture in of_item),
        )


@contextmanager
def opened(catalog_file: Path) -> Iterator[Recognised]:
    """For a worker, which needs no other part of the catalog."""
    with closing(Database(catalog_file)) as database:
        yield Recognised(database)
