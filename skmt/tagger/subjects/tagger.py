"""The tagger that users meet: the general one, and then the subjects of their vocabularies."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ontology.arrays.hashing import phrase_hash
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from skmt.tagger.annotation import Annotation, Text
from skmt.tagger.options import Options
from skmt.tagger.subjects.finder import SubjectFinder, SubjectFindings
from skmt.tagger.subjects.joining import joined, no_subjects
from skmt.tagger.tagger import Tagger, batches_of
from skmt.tagger.text.batch import ParsedBatch
from skmt.tagger.text.sections import Section
from skmt.tagger.text.words import Words

_DEFAULTS = Options()


class _SharingTagger(Tagger):
    """Lends the words of its last batch, so that the second pass seldom has to read them again."""

    _last: tuple[Sequence[Text], Words] | None = None

    def parse(self, texts: Sequence[Text]) -> ParsedBatch:
        batch = super().parse(texts)
        self._last = texts, batch.words
        return batch

    def read(self, sections: Iterable[Section]) -> Iterator[Words]:
        last, self._last = self._last, None
        for texts in batches_of(sections):
            yield last[1] if last and last[0] == texts else self._reader.read(texts)


class CollectionTagger:
    """The general tagger never sees the vocabularies, so they can take nothing from it."""

    def __init__(self, ontology: Ontology, options: Options = _DEFAULTS) -> None:
        self.ontology, self.options = ontology, options
        self.finder: SubjectFinder | None = None
        if isinstance(ontology, Overlay):
            sharing = _SharingTagger(ontology.general, options)
            self.general: Tagger = sharing
            self.finder = SubjectFinder(ontology, sharing.read)
        else:
            self.general = Tagger(ontology, options)
        self._lineage = lru_cache(100_000)(self._lineage_of)
        self.explain, self.words = self.general.explain, self.general.words

    def annotate(self, texts: Sequence[Text]) -> list[Annotation]:
        general = self.general.annotate(texts)
        return list(map(joined, general, self.subjects(texts, general))) if self.finder else general

    def subjects(self, texts: Sequence[Text], general: Sequence[Annotation]) -> list[Annotation]:
        return self.subjects_in(self.findings(texts, general), general)

    def findings(self, texts: Sequence[Text], general: Sequence[Annotation]) -> SubjectFindings | None:
        return self.finder.find(texts, general) if self.finder and texts else None

    def subjects_in(self, found: SubjectFindings | None, general: Sequence[Annotation]) -> list[Annotation]:
        """Of each vocabulary, a text has half as many subjects as it may have general tags."""
        if not self.finder or not found:
            return [no_subjects(each) for each in general]
        return self.finder.annotations(found, general, (self.options.top + 1) // 2)

    def lineage(self, general: Annotation, subjects: Annotation) -> int:
        """Stands for all that the vocabularies put above a text's concepts, and is 0 if that is nothing."""
        moved = general.concepts if isinstance(self.ontology, Overlay) and self.ontology.has_moved else ()
        return sum(map(self._lineage, {*moved, *subjects.concepts})) % 2**64

    def _lineage_of(self, id: str) -> int:
        ontology, number = self.ontology, self.ontology.find(id)
        if number is None:
            return 0
        known = len(ontology.general.ancestors[number]) if number < len(ontology.general) else 0
        added = ontology.ancestors[number][known:]
        return phrase_hash([id, *sorted(ontology.ids(added))]) if len(added) else 0


@lru_cache(maxsize=4)
def collection_tagger(ontology: Ontology, options: Options) -> CollectionTagger:
    """For single texts, which would cost several times as much with a new tagger each."""
    return CollectionTagger(ontology, options)
