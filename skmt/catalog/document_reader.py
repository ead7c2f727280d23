"""Reading documents from the catalog. Whatever a user is told of a document comes through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial

import msgspec
import numpy as np
from numpy.typing import NDArray

from ontology.text.vectors import DIMENSIONS
from skmt.catalog.attachments.correcting import Naming, corrected, corrected_roster
from skmt.catalog.attachments.corrections import Correction, Corrections
from skmt.catalog.database import AMONG, Database, as_json
from skmt.catalog.documents import Body, Copy, Document, Fingerprint, StoredTag, Wording
from skmt.catalog.entities.decisions import Decision, Decisions
from skmt.catalog.entities.name_lists import NameLists
from skmt.catalog.entities.roster import Roster, unpack_roster
from skmt.catalog.long_texts import Contents, LongText
from skmt.catalog.packing import (
    ANNOTATION_COLUMNS,
    Hints,
    PackedAnnotation,
    unpack_labels,
    unpack_subjects,
    unpack_text,
)
from skmt.catalog.passages import FOREIGN, EncodedPassages, read_passages
from skmt.catalog.places.sources import Sources
from skmt.catalog.source_corrections import SourceCorrections
from skmt.catalog.team.remarks import RemarkStore
from skmt.tagger.annotation import Annotation
from skmt.tagger.subjects.joining import joined, restricted


def _with_subjects(tags: tuple[StoredTag, ...], subjects: Annotation) -> tuple[StoredTag, ...]:
    """As `joined` orders them."""
    both = sorted([*tags, *map(StoredTag, subjects.tags, subjects.weights.tolist())], key=lambda tag: -tag.weight)
    heaviest = {tag.id: tag for tag in reversed(both)}
    return tuple(tag for tag in both if heaviest[tag.id] is tag)


_SHORT_PACKED_TEXT, _LONG_PACKED_TEXT = 120, 400


class DocumentReader:
    def __init__(self, database: Database, naming: Naming) -> None:
        self._database, self._naming = database, naming
        self._sources, self._corrections = Sources(database), Corrections(database)
        self.remarks = RemarkStore(database)
        self._source_corrections = SourceCorrections(database)

    def snapshot(self) -> AbstractContextManager[None]:
        """Within this, the calling thread's reads all see the same state."""
        return self._database.transaction(write=False)

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM documents"))

    def id_batches(self, size: int = 1000) -> Iterator[list[int]]:
        """The ids of all the documents that projections should hold, in the order of their addresses."""
        after = ""
        while rows := self._database.run(
            "SELECT id, uri FROM documents WHERE uri > ? AND EXISTS (SELECT 1 FROM changes WHERE document = id)"
            " ORDER BY uri LIMIT ?",
            after,
            size,
        ).fetchall():
            yield [row[0] for row in rows]
            after = rows[-1][1]

    def by_address(self, ids: Sequence[int]) -> list[int]:
        return self._database.column(f"SELECT id FROM documents WHERE id {AMONG} ORDER BY uri", as_json(ids))

    def find(self, uri: str) -> int | None:
        found: int | None = self._database.value("SELECT id FROM documents WHERE uri = ?", uri)
        return found

    def documents(self, ids: Sequence[int]) -> list[Document]:
        """Those of the documents that exist, in the order given."""
        with self.snapshot():
            rows = self._database.run(
                "SELECT id, uri, parent, title, author, date, modified, type, media_type, size, content_hash, failure,"
                " language, item, tag_count, concepts, weights, terms, labels, subjects"
                f" FROM documents JOIN annotations ON document = id WHERE id {AMONG}",
                as_json(ids),
            ).fetchall()
            sources = self._locations([row[13] for row in rows])
            corrections = self._applying(ids)
            bodies = self.contents(list(corrections)) if corrections else {}
        found = {}
        for row in rows:
            item, tag_count, concepts, weights, terms, labels, subjects = row[13:]
            if row[0] in bodies:
                tags = self._corrected_tags(bodies[row[0]], corrections[row[0]])
            else:
                tags = tuple(
                    map(StoredTag, msgspec.json.decode(concepts), np.frombuffer(weights, "<f4", tag_count).tolist())
                )
                tags = _with_subjects(tags, unpack_subjects(subjects)) if subjects else tags
            by_field = unpack_labels(labels)
            found[row[0]] = Document(*row[:13], sources[item], tags, tuple(msgspec.json.decode(terms)), by_field)  # type: ignore[call-arg]
        return [found[id] for id in ids if id in found]

    def bodies(self, ids: Sequence[int]) -> dict[int, Body]:
        with self.snapshot():
            rows = self._database.run(
                f"SELECT document, hints, text, {ANNOTATION_COLUMNS} FROM texts JOIN annotations USING (document)"
                f" WHERE document {AMONG}",
                as_json(ids),
            ).fetchall()
            corrections = self._applying(ids)
        bodies = {}
        for id, hints, text, *columns in rows:
            packed = PackedAnnotation(*columns)
            annotation = packed.annotation()
            if id in corrections:
                annotation = corrected(annotation, unpack_text(text), corrections[id], self._naming)
                annotation = annotation.with_names_of(packed.annotation())
            if packed.subjects:
                found = subjects = unpack_subjects(packed.subjects, packed.language)
                if id in corrections:  # What they add is in the general part already.
                    subjects = corrected(found, unpack_text(text), corrections[id], self._naming)
                    subjects = restricted(subjects, set(found.concepts))
                annotation = joined(annotation, subjects)
            roster = self._roster(packed.roster, corrections.get(id))
            bodies[id] = Body(text, Hints.unpack(hints).pages, annotation, packed.words, roster)
        return bodies

    def contents(self, ids: Sequence[int]) -> dict[int, Contents]:
        """As `bodies`, but a long text is read only where it is asked for."""
        with self.snapshot():
            long = self.long_texts(ids)
            return {**self.bodies([id for id in ids if id not in long]), **long}

    def long_texts(self, ids: Sequence[int]) -> dict[int, LongText]:
        """Not those in which a word's sense was corrected, since what that does depends on the whole text."""
        with self.snapshot():
            rows = self._database.run(
                "SELECT document, piece, hints, language, vector FROM pieces JOIN texts USING (document)"
                f" JOIN annotations USING (document) WHERE document {AMONG} AND number = 0",
                as_json(ids),
            ).fetchall()
            corrections = self._applying([row[0] for row in rows]) if rows else {}
        piece = partial(self._database.value, "SELECT piece FROM pieces WHERE document = ? AND number = ?")
        return {
            id: LongText(
                guide, partial(piece, id), Hints.unpack(hints), language, vector, corrections.get(id, []), self._naming
            )
            for id, guide, hints, language, vector in rows
            if all(each.action != "sense" for each in corrections.get(id, ()))
        }

    def rosters(self, ids: Sequence[int]) -> dict[int, Roster]:
        """As in `Body`, without the cost of the rest."""
        with self.snapshot():
            corrections = self._applying(ids)
            rows = self._database.run(f"SELECT document, roster FROM annotations WHERE document {AMONG}", as_json(ids))
            return {id: self._roster(packed, corrections.get(id)) for id, packed in rows}

    def uris(self, ids: Sequence[int]) -> dict[int, str]:
        return dict(self._database.run(f"SELECT id, uri FROM documents WHERE id {AMONG}", as_json(ids)))

    def entity_decisions(self) -> tuple[Decision, ...]:
        return Decisions(self._database).all()

    def name_list(self, key: str) -> list[str] | None:
        return NameLists(self._database).get(key)

    def _roster(self, packed: bytes, corrections: list[Correction] | None) -> Roster:
        roster = unpack_roster(packed)
        return corrected_roster(roster, corrections, self._naming) if corrections else roster

    def vectors(self, ids: Sequence[int]) -> NDArray[np.float32]:
        """Shape (ids, 256); zeros for a document that is gone or has no words."""
        stored = dict(
            self._database.run(f"SELECT document, vector FROM annotations WHERE document {AMONG}", as_json(ids))
        )
        packed = b"".join(stored.get(id) or bytes(2 * DIMENSIONS) for id in ids)
        return np.frombuffer(packed, "<f2").reshape(-1, DIMENSIONS).astype(np.float32)

    def words(self, ids: Sequence[int]) -> dict[int, bytes]:
        """As in `Body`, without the cost of the rest."""
        return dict(self._database.run(f"SELECT document, words FROM annotations WHERE document {AMONG}", as_json(ids)))

    def tags_and_terms(self, ids: Sequence[int]) -> list[tuple[list[str], list[str]]]:
        """In any order and without corrections, which makes it several times cheaper than `documents`."""
        rows = self._database.run(
            f"SELECT concepts, tag_count, terms FROM annotations WHERE document {AMONG}", as_json(ids)
        )
        return [(msgspec.json.decode(tags)[:count], msgspec.json.decode(terms)) for tags, count, terms in rows]

    def wordings(self, ids: Sequence[int]) -> dict[int, Wording]:
        rows = self._database.run(
            f"SELECT document, text, hints, words FROM texts JOIN annotations USING (document) WHERE document {AMONG}",
            as_json(ids),
        )
        return {id: Wording(text, Hints.unpack(hints), words) for id, text, hints, words in rows}

    def passages(self, ids: Sequence[int]) -> dict[int, EncodedPassages]:
        """Of those that the close reading has come to."""
        return read_passages(self._database, ids)

    def has_other_languages(self) -> bool:
        """Than English. A few short texts among many do not count: a headline is easily mistaken."""
        is_long = "(SELECT length(text) FROM texts WHERE texts.document = annotations.document) > ?"
        if self._database.value(f"SELECT 1 {FOREIGN} AND {is_long} LIMIT 1", _LONG_PACKED_TEXT):
            return True
        foreign = int(self._database.value(f"SELECT count(*) {FOREIGN}"))
        return foreign > 0 and 100 * foreign >= self.count()

    def encoded_among(self, ids: Sequence[int]) -> list[int]:
        query = f"SELECT document FROM encodings WHERE document {AMONG} AND content IS NOT NULL"
        return self._database.column(query, as_json(ids))

    def fingerprints(self, ids: Sequence[int]) -> dict[int, Fingerprint]:
        rows = self._database.run(
            "SELECT id, content_hash, iif(length(text) < ?, json_extract(hints, '$[0]'), ''), type"
            f" FROM documents JOIN texts ON document = id WHERE id {AMONG}",
            _SHORT_PACKED_TEXT,
            as_json(ids),
        )
        return {id: Fingerprint(*rest) for id, *rest in rows}

    def copies(self, content_hashes: Iterable[str]) -> list[Copy]:
        """The documents that have one of these texts, in the order of their addresses."""
        rows = self._database.run(
            f"SELECT id, uri, content_hash FROM documents WHERE content_hash {AMONG} ORDER BY uri",
            as_json(list(filter(None, content_hashes))),
        )
        return list(map(Copy._make, rows))

    def offline(self, ids: Sequence[int]) -> set[int]:
        """Those of the documents whose sources were all out of reach when they were last scanned."""
        select = (
            "SELECT d.id FROM documents d JOIN listings USING (item) JOIN sources ON sources.id = source"
            f" WHERE d.id {AMONG} GROUP BY d.id HAVING min(state = 'offline')"
        )
        return set(self._database.column(select, as_json(ids)))

    def members(self, uri: str) -> list[int]:
        """What an archive, a mailbox or a mail holds directly."""
        # Their addresses start with the container's, so the index on addresses finds them.
        query = "SELECT id FROM documents WHERE uri BETWEEN ? AND ? AND parent = ? ORDER BY id"
        return self._database.column(query, f"{uri}!", f"{uri}$", uri)

    def _applying(self, ids: Sequence[int]) -> dict[int, list[Correction]]:
        """A document's own corrections come last, so that they overrule those of its sources."""
        wide, own = self._source_corrections.of_documents(ids), self._corrections.of_documents(ids)
        return {id: wide.get(id, []) + own.get(id, []) for id in wide | own}

    def _locations(self, items: list[int]) -> dict[int, tuple[str, ...]]:
        rows = self._database.run(f"SELECT item, source FROM listings WHERE item {AMONG}", as_json(items)).fetchall()
        locations = self._sources.locations({source for _, source in rows})
        by_item: dict[int, tuple[str, ...]] = defaultdict(tuple)
        for item, source in rows:
            by_item[item] += (locations[source],)
        return by_item

    def _corrected_tags(self, body: Contents, corrections: list[Correction]) -> tuple[StoredTag, ...]:
        chosen = {self._naming.canonical(each.concept) for each in corrections if each.action != "remove"}
        weights = body.annotation.weights.tolist()
        return tuple(
            StoredTag(id, weight, id in chosen) for id, weight in zip(body.annotation.tags, weights, strict=False)
        )
