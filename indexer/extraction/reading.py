"""What passes between `extract` and the reader of one format."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO

from indexer.extraction.content import Limits, MailHeaders, OcrMemory, UnreadableError
from indexer.extraction.formats import BY_SUFFIX, Format, suffix_of

PASSWORD = "password-protected: save a copy without the password to index it"
_SMALLEST_PICTURE = 1500
_EXPANSION = 200
_ALWAYS_ALLOWED = 128 * 1024**2
"""Small files may unpack to this much at any ratio: a repetitive log is no attack."""


def size_label(size: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if size < 1024:
            return f"{size:.4g} {unit}"
        size /= 1024
    return f"{size:.4g} GB"


class FileJob:
    """What all the members of one file share."""

    def __init__(
        self,
        limits: Limits,
        size: int,
        ocr: bool = False,
        on_progress: Callable[[], object] = lambda: None,
        is_excluded: Callable[[str], bool] = lambda path: False,
        memory: OcrMemory | None = None,
    ) -> None:
        self.limits = limits
        self.ocr = ocr
        self.memory = memory
        self.on_progress = on_progress
        self.is_excluded = is_excluded
        self._size = size
        self._unpacked = 0

    def expect(self, size: int) -> None:
        """Refuse the file if unpacking `size` more bytes would pass a limit."""
        self.check_unpacked(self._unpacked + size)

    def check_unpacked(self, total: int) -> None:
        if total > self.limits.unpacked_bytes:
            raise UnreadableError(f"unpacks to more than the limit of {size_label(self.limits.unpacked_bytes)}")
        if total > max(_ALWAYS_ALLOWED, _EXPANSION * self._size):
            raise UnreadableError(f"unpacks to more than the limit of {_EXPANSION} times its size")

    def spend(self, size: int) -> None:
        self.expect(size)
        self._unpacked += size

    def check_size(self, size: int) -> None:
        if size > self.limits.file_bytes:
            raise UnreadableError(f"larger than the limit of {size_label(self.limits.file_bytes)} for one file")

    def check_length(self, characters: int) -> None:
        if characters > self.limits.text_characters:
            raise UnreadableError(self.limits.too_much_text())


@dataclass(frozen=True, slots=True)
class File:
    """A file or a member, open at its start. The stream can seek."""

    name: str
    stream: IO[bytes]
    size: int
    charset: str | None
    job: FileJob


@dataclass(frozen=True, slots=True)
class Findings:
    """Text and metadata as the file spells them; `cleaning` tidies them."""

    text: str = ""
    pages: Sequence[str] = ()
    """In place of `text`, for a format that has pages."""
    rest: str = ""
    """Searchable, but not to be tagged: menus, footers, mail headers."""
    asides: Sequence[str] = ()
    """Descriptions, bookmarks and the like. Those with a word that the document lacks join `rest`."""
    title: str = ""
    author: str = ""
    date: str = ""
    language: str = ""
    keywords: Sequence[str] = ()
    outline: str = ""
    needs_ocr: bool = False
    failure: str = ""
    """Why a part of the text is missing. The rest is indexed, and the document is listed with this reason."""
    mail: MailHeaders | None = None
    parts: Sequence["InlinePart"] = ()


@dataclass(frozen=True, slots=True)
class Member:
    """A file inside a file. It can be opened only until the reader is asked for the next one."""

    key: str
    """Its name in addresses, which must not change when other members come or go."""
    open: Callable[[], IO[bytes]]
    size: int
    content_type: str = ""
    format: Format | None = None
    """Given when the container knows it; otherwise the key is taken for a file name."""


@dataclass(frozen=True, slots=True)
class InlinePart:
    """A file whose text belongs to the document that holds it, such as a picture in it."""

    member: Member
    page: int | None = None
    """The index of the page that shows it."""


def is_legible(name: str, size: int) -> bool:
    """Whether it is a picture that OCR can read, and more than a bullet or a rule."""
    format = BY_SUFFIX.get(suffix_of(name))
    return bool(format and format.type == "image") and size >= _SMALLEST_PICTURE


def picture_parts(pictures: Iterable[tuple[str, bytes]]) -> list[InlinePart]:
    legible = (each for each in pictures if is_legible(each[0], len(each[1])))
    return [InlinePart(Member(name, partial(io.BytesIO, data), len(data))) for name, data in legible]


@dataclass(frozen=True, slots=True)
class Omission:
    """A member, or a folder of members, that is left out on purpose."""

    key: str
    reason: str


Reading = Iterator[Findings | Member | Omission]
"""A reader yields one `Findings` for the file itself, then its members."""
