"""A long text is stored a second time, in pieces, so that whoever wants one place in it reads only that place.

Piece 0 is the guide to the others. Then come the parts of the text, and the pages of two tables of postings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, Self

import msgspec
import numpy as np
import xxhash
from msgspec import structs

from ontology.arrays.types import Integers
from ontology.errors import NotFoundError
from skmt.catalog.attachments.correcting import Naming, corrected, corrected_roster
from skmt.catalog.attachments.corrections import Correction
from skmt.catalog.documents import Body
from skmt.catalog.entities.roster import NameGroup, Roster
from skmt.catalog.packing import Hints, codecs, pack_text
from skmt.catalog.postings import Pages, Postings, append_pages
from skmt.tagger.annotation import MENTION, Annotation
from skmt.tagger.subjects.joining import restricted

_LONG = 500_000
"""In characters. A shorter text is read whole."""
PART_LENGTH = 32_768
_MARGIN = 4000
"""Enough to finish the phrase, the snippet or the passage at either end of a stretch."""
_PARTS_KEPT = 16
_DIGEST = 8
"""Each piece starts with so many bytes of a hash of all, so that none of a later text is taken for one of this."""

Table = tuple[Sequence[str], Integers, Integers]
"""As `append_pages` takes it."""


class _Guide(NamedTuple):
    length: int
    first_words: list[int]
    concepts: tuple[str, ...]
    weights: bytes
    tag_count: int
    roster: Roster
    words: Pages
    meanings: Pages


class _Part(NamedTuple):
    text: str
    mentions: bytes
    namings: list[NameGroup]


def is_long(text: str) -> bool:
    return len(text) >= _LONG


def pack_pieces(
    text: str, annotation: Annotation, roster: Roster, first_words: list[int], words: Table, meanings: Table
) -> tuple[bytes, ...]:
    namings = defaultdict(list)
    for group in roster.namings:
        for number, spans in groupby(group.spans, lambda span: span[0] // PART_LENGTH):
            namings[number].append(structs.replace(group, spans=tuple(spans)))
    starts = range(0, len(text), PART_LENGTH)
    mentions = np.split(annotation.mentions, annotation.mentions["start"].searchsorted(starts[1:]))
    pieces = [b""]
    for number, start in enumerate(starts):
        pieces.append(_packed(_Part(text[start : start + PART_LENGTH], mentions[number].tobytes(), namings[number])))
    tables = append_pages(pieces, *words), append_pages(pieces, *meanings)
    tags = tuple(structs.replace(each, spans=()) for each in roster.namings if each.weight or not each.spans)
    concepts = annotation.concepts, annotation.weights.astype("<f4").tobytes(), int(annotation.tag_count)
    pieces[0] = _packed(_Guide(len(text), first_words, *concepts, structs.replace(roster, namings=tags), *tables))
    digest = xxhash.xxh3_64_digest(b"".join(map(xxhash.xxh3_64_digest, pieces)))
    return tuple(digest + piece for piece in pieces)


def unpack_piece(piece: bytes) -> bytes:
    return codecs.decompressor.decompress(piece[_DIGEST:])


def _packed(piece: object) -> bytes:
    return codecs.compressor.compress(msgspec.msgpack.encode(piece))


class LongText:
    """Has a length, and gives slices, as a `str` does. `piece` fetches one by its number, or None if it is gone."""

    def __init__(
        self,
        guide: bytes,
        piece: Callable[[int], bytes | None],
        hints: Hints,
        language: str,
        vector: bytes,
        corrections: Sequence[Correction],
        naming: Naming,
    ) -> None:
        def unpacked(number: int) -> bytes:
            if (packed := piece(number)) is None or packed[:_DIGEST] != guide[:_DIGEST]:
                raise NotFoundError("The document has just been changed or removed. Try again.")
            return unpack_piece(packed)

        self._guide = msgspec.msgpack.decode(unpack_piece(guide), type=_Guide)
        self._part = lru_cache(_PARTS_KEPT)(lambda number: msgspec.msgpack.decode(unpacked(number + 1), type=_Part))
        self._corrections, self._naming = corrections, naming
        concepts = self._guide.concepts, np.frombuffer(self._guide.weights, "<f4"), self._guide.tag_count
        self._found = Annotation(language, *concepts, np.empty(0, MENTION), (), np.frombuffer(vector, "<f2"))
        self.hints, self.pages = hints, hints.pages
        self.annotation, self.roster = self._corrected(self._found, self._guide.roster)
        """Neither has any place in the text, and the roster has little more than the tags."""
        self.first_words = self._guide.first_words
        """For each part, how many words start before it."""
        self.words, self.meanings = Postings(self._guide.words, unpacked), Postings(self._guide.meanings, unpacked)

    def __len__(self) -> int:
        return self._guide.length

    def __getitem__(self, place: slice) -> str:
        start, end, _ = place.indices(len(self))
        return "".join(part.text for part in self._parts(start, end))[start % PART_LENGTH :][: max(end - start, 0)]

    def text(self) -> Self:
        return self

    def without_removed(self, ids: Iterable[str]) -> list[str]:
        """`meanings` still has the concepts and entities that users have removed."""
        canonical = self._naming.canonical
        removed = {canonical(each.concept) for each in self._corrections if each.action == "remove"}
        return [id for id in ids if canonical(id) not in removed]

    def stretch(self, start: int, end: int) -> Body:
        """Those characters and some around them, as if they were all of the text."""
        start, end = min(max(start - _MARGIN, 0), len(self)), min(end + _MARGIN, len(self))
        parts = self._parts(start, end)
        mentions = np.frombuffer(b"".join(part.mentions for part in parts), MENTION)
        mentions = mentions[(mentions["start"] >= start) & (mentions["end"] <= end)]
        mentions["start"] -= start
        mentions["end"] -= start
        namings = [
            structs.replace(group, spans=spans)
            for part in parts
            for group in part.namings
            if (spans := tuple((a - start, b - start) for a, b in group.spans if start <= a and b <= end))
        ]
        roster = structs.replace(self._guide.roster, namings=(*namings, *self._guide.roster.namings))
        annotation, roster = self._corrected(replace(self._found, mentions=mentions), roster)
        meant = map(annotation.concepts.__getitem__, annotation.mentions["concept"].tolist())
        annotation = restricted(annotation, {*annotation.tags, *meant})
        pages = tuple(np.clip(np.array(self.pages, np.int64) - start, 0, end - start).tolist())
        return Body(pack_text(self[start:end]), pages, annotation, b"", roster, start)

    def _corrected(self, annotation: Annotation, roster: Roster) -> tuple[Annotation, Roster]:
        if not self._corrections:
            return annotation, roster
        corrections = self._corrections, self._naming
        return corrected(annotation, "", *corrections), corrected_roster(roster, *corrections)

    def _parts(self, start: int, end: int) -> list[_Part]:
        return list(map(self._part, range(start // PART_LENGTH, -(-end // PART_LENGTH))))


Contents = Body | LongText
