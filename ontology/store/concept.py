"""A concept as people see it, and the kinds of things known about one."""

from dataclasses import dataclass
from enum import IntEnum


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    label: str
    parent: str | None
    """The label of the parent to show beside it; None at the top of a hierarchy."""

    @property
    def shown(self) -> str:
        """Such as `capital (seat)`."""
        return f"{self.label} ({self.parent})" if self.parent else self.label


class Origin(IntEnum):
    WORDNET = 0
    GENERAL = 1
    """The starter pack, Wikipedia, Wikidata and the like."""
    USER = 2


class Case(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    """Some letters are capitals, as in `Paris` or `iPhone`."""
    ALL_CAPITALS = 2
