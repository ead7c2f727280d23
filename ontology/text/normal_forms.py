"""Unicode's normal forms, in time that grows only with the length of the text."""

import re
import unicodedata
from typing import Literal

_MOST_MARKS = 30
"""On one letter: Unicode's own bound for stream-safe text, far above what any script needs."""
# The two half-width voicing marks count as letters, but decompose to combining marks.
_MAY_BE_MARKS = re.compile(rf"(?:[^\w\s\0-\u02ff]|[\uff9e\uff9f]){{{_MOST_MARKS + 1},}}+")


def normalize(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """As `unicodedata.normalize`, which sorts a run of combining marks in quadratic time, so a long one is cut."""
    if len(text) > _MOST_MARKS:
        if unicodedata.is_normalized(form, text):
            return text
        text = _MAY_BE_MARKS.sub(_thinned, text)
    return unicodedata.normalize(form, text)


def _thinned(run: re.Match[str]) -> str:
    kept, marks = [], 0
    for character in run[0]:
        marks = marks + 1 if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) else 0
        if marks <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)
