"""Texts and annotations as the catalog stores them. Workers pack, so that the single writer only inserts."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
import numpy as np
import zstandard

from ontology.text.vectors import DIMENSIONS
from skmt.catalog.entities.roster import Envelope
from skmt.tagger.annotation import MENTION, NAME, Annotation


class _Codecs(threading.local):
    """Costly to make, and not to be shared between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


codecs = _Codecs()


def pack_text(text: str) -> bytes:
    return codecs.compressor.compress(text.encode())


def unpack_text(packed: bytes) -> str:
    return codecs.decompressor.decompress(packed).decode()


class Hints(NamedTuple):
    """What extraction knew about a text besides its characters, kept so that it can be tagged again."""

    title: str = ""
    """The document's own title: empty where the one shown is only the file's name."""
    keywords: tuple[str, ...] = ()
    language: str = ""
    main_length: int | None = None
    pages: tuple[int, ...] = ()
    outline: str = ""
    envelope: Envelope | None = None

    def pack(self) -> str:
        return msgspec.json.encode(self if self.envelope else self[:-1]).decode()

    @staticmethod
    def unpack(packed: str) -> "Hints":
        title, keywords, language, main_length, pages, outline, *mail = msgspec.json.decode(packed)
        envelope = msgspec.convert(mail[0], Envelope) if mail else None
        return Hints(title, tuple(keywords), language, main_length, tuple(pages), outline, envelope)


class TextStamps(NamedTuple):
    """For each pass over a text, what stands for its code and models. A pass runs again when its stamp is another."""

    tags_stamp: str = ""
    words_stamp: str = ""
    labels_stamp: str = ""
    subjects_stamp: str = ""


def unpack_labels(packed: str) -> dict[str, tuple[str, ...]]:
    return msgspec.json.decode(packed, type=dict[str, tuple[str, ...]])


def pack_subjects(subjects: Annotation, lineage: int) -> bytes:
    """Empty for a text that the vocabularies do not touch. `lineage` is kept only to tell when that has changed."""
    if not subjects.concepts and not lineage:
        return b""
    arrays = subjects.weights.astype("<f4").tobytes(), subjects.mentions.tobytes()
    return msgspec.msgpack.encode([subjects.concepts, subjects.tag_count, *arrays, lineage])


def unpack_subjects(packed: bytes, language: str = "und") -> Annotation:
    concepts, tag_count, weights, mentions, _ = msgspec.msgpack.decode(packed) if packed else ((), 0, b"", b"", 0)
    arrays = np.frombuffer(weights, "<f4"), np.frombuffer(mentions, MENTION)
    return Annotation(language, tuple(concepts), arrays[0], tag_count, arrays[1], (), np.zeros(DIMENSIONS, np.float16))


class PackedAnnotation(NamedTuple):
    """A row of the table `annotations`: all that was computed from a text."""

    tags_stamp: str
    words_stamp: str
    labels_stamp: str
    subjects_stamp: str
    language: str
    tag_count: int
    terms: str
    labels: str
    vector: bytes
    concepts: str
    weights: bytes
    mentions: bytes
    names: bytes
    words: bytes
    subjects: bytes
    """What the user's vocabularies add. The other fields know nothing of those."""
    roster: bytes
    pieces: tuple[bytes, ...] = ()
    """Of a long text. They have a table of their own, and are not read back with the rest."""

    @staticmethod
    def of(
        stamps: TextStamps,
        annotation: Annotation,
        labels: Mapping[str, tuple[str, ...]],
        words: bytes,
        subjects: bytes = b"",
        roster: bytes = b"",
        pieces: tuple[bytes, ...] = (),
    ) -> "PackedAnnotation":
        return PackedAnnotation(
            *stamps,
            annotation.language,
            int(annotation.tag_count),
            msgspec.json.encode(annotation.terms).decode(),
            msgspec.json.encode(labels).decode(),
            annotation.vector.astype("<f2", copy=False).tobytes(),
            msgspec.json.encode(annotation.concepts).decode(),
            annotation.weights.astype("<f4", copy=False).tobytes(),
            annotation.mentions.tobytes(),
            annotation.names.tobytes(),
            words,
            subjects,
            roster,
            pieces,
        )

    def annotation(self) -> Annotation:
        return Annotation(
            language=self.language,
            concepts=tuple(msgspec.json.decode(self.concepts)),
            weights=np.frombuffer(self.weights, "<f4"),
            tag_count=self.tag_count,
            mentions=np.frombuffer(self.mentions, MENTION),
            terms=tuple(msgspec.json.decode(self.terms)),
            vector=np.frombuffer(self.vector or bytes(2 * DIMENSIONS), "<f2"),
            names=np.frombuffer(self.names, NAME),
        )


ANNOTATION_COLUMNS = ", ".join(PackedAnnotation._fields[:-1])
