"""A long text cut down to the stretches that may answer a question, so that it can be ranked as a short one is."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontology.arrays.types import Floats, Integers
from skmt.catalog.documents import Wording
from skmt.catalog.long_texts import PART_LENGTH, LongText
from skmt.catalog.packing import pack_text
from skmt.catalog.passages import EncodedPassages
from skmt.search import conditions as c
from skmt.search.index.concordance import Concordance
from skmt.search.index.terms import encode_words

_STRETCHES = 12
"""So many are chosen by their words, and as many by their vectors."""
_BLOCK = 200
"""In words. A stretch is a block with its two neighbours."""
_VECTORS_AT_ONCE = 1024


class Seams(NamedTuple):
    """Where each stretch starts in an abridged text, and in the whole."""

    abridged: Sequence[int] = (0,)
    whole: Sequence[int] = (0,)

    def placed(self, start: int, end: int) -> tuple[int, int]:
        """A span of the abridged text as one of the whole."""
        stretch = bisect_right(self.abridged, start) - 1
        shift = self.whole[stretch] - self.abridged[stretch]
        return start + shift, end + shift


def abridged(
    text: LongText, passages: EncodedPassages | None, words: Sequence[Sequence[str]], vector: Floats | None
) -> tuple[Wording, EncodedPassages | None, Seams]:
    """`words` has the forms of each of the question's words. With none, the stretches are a sample of the text."""
    spans = _by_words(text, words)
    if passages:
        spans = _in_whole_passages(spans, passages.spans)
    if passages and vector is not None:
        spans = np.concatenate([spans, passages.spans[np.argsort(-_cosines(passages, vector))[:_STRETCHES]]])
    starts, ends = np.sort(spans, axis=0).T
    opens = np.append(True, starts[1:] > ends[:-1])
    starts, ends = starts[opens], ends[np.roll(opens, -1)]
    shifts = starts - np.append(0, (ends - starts + 1).cumsum()[:-1])

    def kept(spans: Integers) -> tuple[Integers, Integers]:
        """Which of them lie within a stretch, and where in the abridged text."""
        stretches = starts.searchsorted(spans[:, 0], "right") - 1
        which = np.flatnonzero((stretches >= 0) & (spans[:, 1] <= ends[stretches]))
        return which, spans[which] - shifts[stretches[which], None]

    if passages:
        which, own = kept(passages.spans)
        passages = EncodedPassages(own, passages.levels[which]) if len(which) else None
    seams = Seams((starts - shifts).tolist(), starts.tolist())
    # No passage runs from one page into the next, so a seam counts as a page.
    pages = kept(np.array(text.pages, np.int64).repeat(2).reshape(-1, 2))[1][:, 0].tolist()
    hints = text.hints._replace(pages=tuple(sorted({*pages, *seams.abridged})))
    running = "\n".join(text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
    stored = encode_words(hints.title, running, text.annotation.language)
    return Wording(pack_text(running), hints, stored), passages, seams


def _by_words(text: LongText, words: Sequence[Sequence[str]]) -> Integers:
    """Shape (stretches, 2): those with the most, and the rarest, of the words."""
    concordance, blocks = Concordance(text), text.first_words[-1] // _BLOCK + 1
    merits = np.zeros(blocks + PART_LENGTH // _BLOCK + 1)
    for forms in words:
        having = np.flatnonzero(np.bincount(concordance.words(forms) // _BLOCK))
        merits[having] += c.rarity(min(len(having), blocks), blocks)
    best = np.argsort(-merits, kind="stable")[:_STRETCHES]
    best = best[merits[best] > 0] if merits.any() else np.arange(_STRETCHES) * blocks // _STRETCHES
    edges = ((max(block - 1, 0) * _BLOCK, (block + 2) * _BLOCK) for block in sorted(best.tolist()))
    spans = np.array([[concordance.offset(first) if first else 0, concordance.offset(last)] for first, last in edges])
    return np.column_stack([spans[:, 0], np.minimum(spans[:, 1], spans[:, 0] + PART_LENGTH)])


def _in_whole_passages(spans: Integers, passages: Integers) -> Integers:
    """Each becomes the passages that it touches, since words outside any would count for a neighbour."""
    firsts = passages[:-1, 1].searchsorted(spans[:, 0], "right")
    lasts = np.maximum(passages[:, 0].searchsorted(spans[:, 1]) - 1, firsts)
    return np.column_stack([passages[firsts, 0], passages[lasts, 1]])


def _cosines(passages: EncodedPassages, vector: Floats) -> Floats:
    some = np.split(passages.levels, range(_VECTORS_AT_ONCE, len(passages.levels), _VECTORS_AT_ONCE))
    rows = (each.astype(np.float32) for each in some)
    return np.concatenate([each @ vector / np.sqrt(np.einsum("ij,ij->i", each, each)) for each in rows])
