"""What goes into the tagger and what comes out, in the compact form that workers send and the catalog keeps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MENTION = np.dtype([("start", "<u4"), ("end", "<u4"), ("concept", "<u4"), ("score", "<f4")])
"""Character offsets into the text, an index into `Annotation.concepts`, and the probability of that sense."""


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    lemma: str | None = None


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    title: str = ""
    keywords: tuple[str, ...] = ()
    spans: tuple[Span, ...] | None = None
    """If given, exactly these spans are disambiguated, as nouns."""


@dataclass(frozen=True, slots=True, eq=False)
class Annotation:
    language: str
    """An ISO 639-1 code, or `und` where the text gives no clue."""
    concepts: tuple[str, ...]
    """The id of each concept in the text, title or keywords, once. The tags come first, best first."""
    weights: NDArray[np.float32]
    """Shape (concepts,): how much the document is about each, above 0 and up to 1."""
    tag_count: int
    mentions: NDArray[np.void]
    """Records of type `MENTION`, in text order."""
    terms: tuple[str, ...]
    """Significant phrases as written, best first."""
    vector: NDArray[np.float16]
    """Shape (256,): the document's direction in the space of the word vectors; zeros if it has no words."""

    @property
    def tags(self) -> tuple[str, ...]:
        return self.concepts[: self.tag_count]
