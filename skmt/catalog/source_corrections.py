"""Corrections that hold for every document of a source, including those that come later."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from skmt.catalog.attachments.corrections import Correction
from skmt.catalog.changes import record_change
from skmt.catalog.database import AMONG, Database, as_json

CORRECTED_BY_SOURCE = "SELECT d.id FROM documents d JOIN listings USING (item) JOIN source_corrections USING (source)"


class SourceCorrection(Struct, frozen=True):
    """`quote`, in all its forms, means `concept`. Without a concept it means nothing, and without a quote nothing
    means the concept."""

    id: int
    source: int
    quote: str
    concept: str


class SourceCorrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, source: int, quote: str, concept: str) -> SourceCorrection:
        """It replaces an earlier one about the same words."""
        saying = (source, " ".join(quote.split()), concept)
        with self._database.transaction():
            self._database.run(
                "DELETE FROM source_corrections WHERE source = ? AND quote = ? AND (quote != '' OR concept = ?)",
                *saying,
            )
            id = self._database.value(
                "INSERT INTO source_corrections (source, quote, concept) VALUES (?, ?, ?) RETURNING id", *saying
            )
            self._record_change(source)
        return SourceCorrection(id, *saying)

    def undo(self, id: int) -> bool:
        with self._database.transaction():
            sources = self._database.column("DELETE FROM source_corrections WHERE id = ? RETURNING source", id)
            for source in sources:
                self._record_change(source)
        return bool(sources)

    def all(self) -> list[SourceCorrection]:
        rows = self._database.run("SELECT id, source, quote, concept FROM source_corrections ORDER BY id")
        return [SourceCorrection(*row) for row in rows]

    def of_documents(self, ids: Sequence[int]) -> dict[int, list[Correction]]:
        """For each of the documents that has any, those of its sources as if they were its own."""
        if not self._database.value("SELECT 1 FROM source_corrections"):
            return {}
        found = defaultdict(list)
        for id, document, concept, quote in self._database.run(
            "SELECT s.id, d.id, concept, quote FROM documents d JOIN listings USING (item)"
            f" JOIN source_corrections s USING (source) WHERE d.id {AMONG} ORDER BY s.id",
            as_json(ids),
        ):
            found[document].append(Correction(id, document, "sense" if quote else "remove", concept, quote))
        return dict(found)

    def _record_change(self, source: int) -> None:
        """Only for the documents that the projections know already."""
        query = "SELECT id FROM documents JOIN listings USING (item) JOIN changes ON document = id WHERE source = ?"
        record_change(self._database, self._database.column(query, source))
