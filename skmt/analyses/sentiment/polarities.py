"""The three polarities, and how people spell them in their files."""

from typing import Literal

Polarity = Literal["negative", "neutral", "positive"]

SIGNS: dict[Polarity, int] = {"negative": -1, "neutral": 0, "positive": 1}
_SPELLINGS = {name[:size]: name for name in SIGNS for size in (3, 4, 7, 8)}


def polarity_of(label: str) -> Polarity | None:
    """`pos`, `Positive` and German `positiv` are one."""
    return _SPELLINGS.get(label.strip().lower().removesuffix("."))
