"""The tagger's settings."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal

from msgspec import Meta, ValidationError, convert, defstruct

from ontology.errors import SkmtError
from skmt.validation import plain_words

Algorithm = Literal["learned", "hypernym", "domain", "holonym", "category", "rank", "sum", "sum-plus"]
Weighting = Literal["fitted", "paper"]

MOST_TAGS = 100_000
LONGEST_DISTANCE = 20
"""WordNet's hierarchy is no deeper."""


@dataclass(frozen=True, slots=True)
class Options:
    algorithm: Annotated[
        Algorithm,
        Meta(
            title="Algorithm",
            description="How a word's sense is chosen: by the trained ranker, by one kind of lexical chain, by the "
            "dictionary's order (rank), or by a sum of chains without that order (sum) or with it (sum-plus).",
        ),
    ] = "learned"
    weighting: Annotated[
        Weighting,
        Meta(
            title="Weighting",
            description="How tags are ranked: by the fitted model, or by the formula of Kalender's thesis.",
        ),
    ] = "fitted"
    top: Annotated[int, Meta(ge=0, le=MOST_TAGS, title="Tags", description="The most tags and terms to give.")] = 10
    ancestor_distance: Annotated[
        int,
        Meta(
            ge=1,
            le=LONGEST_DISTANCE,
            title="Ancestor distance",
            description="How many levels a hypernym or domain chain spans, the sense itself being the first.",
        ),
    ] = 3
    min_frequency: (
        Annotated[
            int,
            Meta(
                ge=1,
                le=1_000_000,
                title="Minimum frequency",
                description="How often a tag or term must occur. When automatic, it grows with the text's length.",
            ),
        ]
        | None
    ) = 1
    privilege: Annotated[
        bool,
        Meta(
            title="Favour title and keywords",
            description="What the title or a keyword names weighs more, and is exempt from the minimum frequency.",
        ),
    ] = True

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) != field.default:
                alone = defstruct("Option", [(field.name, field.type)])
                try:
                    convert({field.name: value}, alone)
                except ValidationError as error:
                    raise SkmtError(f"The tagger's {plain_words(error, alone)}") from None
