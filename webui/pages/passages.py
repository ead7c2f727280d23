"""Passages on the pages: the excerpt that a hit shows, and the address by which a passage is opened and cited."""

import re
import zlib
from dataclasses import dataclass
from itertools import chain

from flask import url_for
from markupsafe import Markup

from skmt.catalog.long_texts import LongText
from skmt.encoder.passages import LONGEST_PASSAGE, passages_of, sentences_of
from skmt.search.results import Passage, Range
from webui.formatting import marked

_EXCERPT, _LEADING_EXCERPT = 340, 640
_LONGEST_LEAD = 160
_SHORTEST_CONTEXT = 40
_ADDRESS = re.compile(r"(\d{1,12})-(\d{1,12})(?:-([0-9a-f]{8}))?")


@dataclass(frozen=True, slots=True)
class Cited:
    span: Range
    answer: Range | None
    """Both count characters of the document's text."""


def excerpt(passage: Passage, leads: bool = False) -> Markup:
    """The answering sentence, whole and marked, with as much of its surroundings as is quickly read."""
    text, (first, last) = passage.text, passage.answer or (0, 0)
    # The title stands above the hit already.
    top = min(text.index("\n"), first) if text.lstrip("# ").startswith(f"{passage.title}\n") else 0
    room = max((_LEADING_EXCERPT if leads else _EXCERPT) - (last - first), 0)
    # What follows an answer usually completes it. What comes before is shown only in whole sentences.
    lead = min(room // 2, _LONGEST_LEAD)
    start = next((each for each, _ in sentences_of(text, top, first) if first - each <= lead), first)
    end = last + room - (first - start)
    if end < len(text):
        end = max(text.rfind(" ", last, end), last) if end - last >= _SHORTEST_CONTEXT else last

    def piece(low: int, high: int) -> Markup:
        inside = ((max(a, low) - low, min(b, high) - low) for a, b in passage.marks if a < high and b > low)
        return marked(text[low:high], inside)

    pattern = Markup('{}<span class="answering">{}</span>{}' + "\N{NO-BREAK SPACE}…" * (end < len(text)))
    return pattern.format(piece(start, first), piece(first, last), piece(last, end))


def passage_url(passage: Passage, query_string: str) -> str:
    """With the search that found it, for the matches and the way back."""
    answer = "{}-{}".format(*passage.answer) if passage.answer else None
    place = url_for("pages.document", id=passage.document, passage=address(passage.start, passage.text), answer=answer)
    return f"{place}&{query_string}#passage" if query_string else f"{place}#passage"


def address(start: int, text: str) -> str:
    """The checksum keeps a citation from pointing at other words once the document has changed."""
    return f"{start}-{start + len(text)}-{_checksum(text)}"


def cited(text: str | LongText, pages: tuple[int, ...], given: str, answer: str) -> Cited | None:
    """The passage with that address, even if it has moved within the text. None if its words are gone."""
    if not (found := _ADDRESS.fullmatch(given)):
        return None
    start, length = int(found[1]), int(found[2]) - int(found[1])
    if not 0 < length <= LONGEST_PASSAGE:
        return None
    if found[3] and _checksum(text[start : start + length]) != found[3]:
        text = text[:]
        openings = (each for each, _ in chain(passages_of(text, pages), sentences_of(text, 0, len(text))))
        start = next((each for each in openings if _checksum(text[each : each + length]) == found[3]), len(text))
    if start + length > len(text):
        return None
    inner = _ADDRESS.fullmatch(answer)
    sentence = (start + int(inner[1]), start + int(inner[2])) if inner else None
    fits = sentence and sentence[0] < sentence[1] <= start + length
    return Cited((start, start + length), sentence if fits else None)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
