"""The layer file: entries in blocks, inside one checksummed Zstandard stream.

A line of JSON holds the `Remarks`. A block is a line of JSON that holds one list for each field, which compresses far
better than a line for each entry, and then its vectors as signed bytes. A line that holds `null` ends the file.
"""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np
import zstandard

from ontology.errors import SkmtError
from ontology.files import replacing
from ontology.layers.block import EntryBlock, blocks
from ontology.layers.entry import Entry, title_of

FORMAT = 2
"""Format 1 had no remarks, languages or statements."""
_MAGIC = b"skmt layer "
_WINDOW_BITS = 26


class Remarks(msgspec.Struct, frozen=True):
    """How a vocabulary came in."""

    notes: tuple[str, ...] = ()
    """What was decided for the user."""
    origin: str = ""
    """A hash of the file's path or address. Empty for an upload."""


NO_REMARKS = Remarks()


def write_layer(
    path: Path, entries: Iterable[Entry], *, level: int = 3, vector_steps: int = 127, remarks: Remarks = NO_REMARKS
) -> int:
    """Write the file atomically and count its entries. A higher level or fewer steps make it smaller."""
    count = 0
    # A wide window finds the vectors and ids that entries far apart share.
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level, window_log=_WINDOW_BITS, enable_ldm=True, write_checksum=True
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters)
    with replacing(path) as draft, compressor.stream_writer(draft.open("wb")) as stream:
        stream.write(b"%s%d\n%s\n" % (_MAGIC, FORMAT, msgspec.json.encode(remarks)))
        for block in blocks(entries, vector_steps):
            for part in _encoded(block):
                stream.write(part)
                stream.flush()  # Text and vectors each get an entropy table of their own.
            count += len(block.ids)
        stream.write(b"null\n")
    return count


def read_layer(path: Path) -> Iterator[Entry]:
    """The entries as they were written, but for their vectors, which come back rounded and of unit length."""
    for block in read_blocks(path):
        yield from block.entries()


def read_blocks(path: Path) -> Iterator[EntryBlock]:
    with _opened(path) as (stream, version, _):
        while (columns := msgspec.json.decode(stream.readline())) is not None:
            ids, labels, *fields, widths = columns
            if version == 1:
                fields += [[""] * len(widths), [()] * len(widths)]
            labels = [title_of(id) if label is None else label for id, label in zip(ids, labels, strict=True)]
            shape = len(widths) - widths.count(0), max(widths)
            vectors = np.frombuffer(stream.read(shape[0] * shape[1]), np.int8).reshape(shape)
            yield EntryBlock._make([ids, labels, *fields, widths, vectors])
        stream.read()  # The checksum is verified at the end.


def read_remarks(path: Path) -> Remarks:
    with _opened(path) as (_, _, remarks):
        return remarks


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, int, Remarks]]:
    """The stream at its first block, its format and its remarks."""
    try:
        with io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(path.open("rb")), 1 << 20) as stream:
            header = stream.readline(100)
            if not header.startswith(_MAGIC):
                raise ValueError("not a layer file")
            if (version := int(header.removeprefix(_MAGIC))) not in (1, FORMAT):
                raise SkmtError(f"The ontology layer {path} was written by another version of SKMT. Upgrade SKMT.")
            yield stream, version, NO_REMARKS if version == 1 else msgspec.json.decode(stream.readline(), type=Remarks)
    except (zstandard.ZstdError, ValueError, TypeError, FileNotFoundError) as error:
        raise SkmtError(
            f"The ontology layer {path} is missing or damaged. Restore it, or remove it with `skmt ontology remove`."
        ) from error


def _encoded(block: EntryBlock) -> tuple[bytes, bytes]:
    # Most labels repeat the id.
    labels = [None if label == title_of(id) else label for id, label in zip(block.ids, block.labels, strict=True)]
    return msgspec.json.encode([block.ids, labels, *block[2:-1]]) + b"\n", block.vectors.tobytes()
