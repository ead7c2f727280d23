"""What the analyses are given of a document. All of it is in the catalog, so labelling again reads no source."""

from dataclasses import dataclass

from skmt.tagger.annotation import Annotation, Text


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    text: Text
    annotation: Annotation
    outline: str = ""
    """For a web page, its segments and markup as `cue=count` pairs between spaces."""

    @property
    def has_text(self) -> bool:
        return any(part and not part.isspace() for part in (self.text.text, self.text.title))
