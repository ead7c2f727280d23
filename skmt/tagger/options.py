"""The tagger's settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

Algorithm = Literal["learned", "rank"]


@dataclass(frozen=True, slots=True)
class Options:
    algorithm: Annotated[Algorithm, Meta(title="Algorithm", description="How a word's sense is chosen.")] = "learned"
    top: Annotated[int, Meta(ge=0, le=1000, title="Tags", description="The most tags and terms to give.")] = 10
