"""The headings that a model can suggest: the labels that it was shown, and the rest of their vocabularies."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays.segments import sums_of
from ontology.arrays.types import ConceptNumbers, Floats, Integers
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from ontology.text.normal_forms import normalize
from ontology.text.vectors import word_vectors
from skmt.analyses.classification.records import Label
from skmt.analyses.classification.subjects.memory import RecordMatrix
from skmt.analyses.classification.subjects.profiles import UNITS, matrix_of, units_of
from skmt.analyses.classification.views import Bag
from skmt.tagger.subjects.labels import QUALIFIER


def concepts_meant(labels: Sequence[Label], ontology: Ontology) -> list[str]:
    """For each label the id of a vocabulary's concept that has it as its id or, alone, as a name; or ""."""
    if not isinstance(ontology, Overlay):
        return [""] * len(labels)
    names: dict[tuple[bool, str], set[int]] = {}
    for number in np.flatnonzero(ontology.layers >= 0).tolist():
        for place, name in enumerate(ontology.own.synonyms(number)):
            names.setdefault((place == 0, _key(name)), set()).add(number)
    for language in ontology.stated_languages():
        for number, name, preferred in ontology.wordings(language):
            names.setdefault((preferred, _key(name)), set()).add(number)

    def meant(label: str) -> str:
        if (number := ontology.own.find(label.strip("<>"))) is not None:
            return ontology.own.id(number)
        found = names.get((True, _key(label))) or names.get((False, _key(label)), set())
        return ontology.own.id(min(found)) if len(found) == 1 else ""

    return [meant(str(label)) for label in labels]


def _key(name: str) -> str:
    return normalize("NFKC", name).casefold().strip()


class Headings:
    """The model's labels come first, in its order."""

    def __init__(
        self,
        labels: Sequence[Label],
        ids: Sequence[str],
        language: str,
        units: Mapping[str, RecordMatrix],
        ontology: Ontology,
    ) -> None:
        known = ontology.find_all(ids)
        others, translated = np.zeros(0, np.int32), {}
        self.vocabularies = sorted({name for number in known[known >= 0] if (name := ontology.vocabulary(number))})
        if isinstance(ontology, Overlay):
            others = np.setdiff1d(np.concatenate([others, *map(ontology.concepts_of, self.vocabularies)]), known)
            stated = ontology.wordings(language)
            translated = {int(ontology.numbers[number]): text for number, text, preferred in stated if preferred}
        self.concepts: ConceptNumbers = np.concatenate([known, others])
        """-1 for a label that is no concept."""
        self.texts = [
            str(labels[place]) if number < 0 else translated.get(number) or ontology.label(number)
            for place, number in enumerate(self.concepts.tolist())
        ]
        # A concept that no record had is named as the records name theirs.
        by_id = (
            sum(str(label).strip("<>") == id for label, id in zip(labels, ids, strict=True)) > (known >= 0).sum() / 2
        )
        self.labels = [*labels, *(ontology.ids(others) if by_id else self.texts[len(labels) :])]
        self._order = np.argsort(self.concepts, kind="stable")
        bare = [QUALIFIER.sub("", text) for text in self.texts]
        self.vectors = word_vectors().texts(bare)
        spelled = [units_of(text, language) for text in bare]
        self.spellings = {unit: Spellings([each[unit] for each in spelled], units[unit]) for unit in UNITS}

    def __len__(self) -> int:
        return len(self.labels)

    def of_concepts(self, concepts: ConceptNumbers) -> Integers:
        """The heading of each, or -1."""
        headings = self._order.take(self.concepts.searchsorted(concepts, sorter=self._order), mode="clip")
        return np.where(self.concepts[headings] == concepts, headings, -1)


class Spellings:
    """The headings in one kind of unit. That finds them in any word order, and by letters inside compounds."""

    def __init__(self, bags: Sequence[Bag], records: RecordMatrix) -> None:
        self._keys = np.unique(np.concatenate([bag.keys for bag in bags]))
        rows = matrix_of(bags, self._keys)
        owners, rarities = np.arange(len(bags)).repeat(np.diff(rows.indptr)), records.rarity(self._keys)[rows.indices]
        self.substance: Floats = sums_of(rarities, owners, len(bags))
        """The sum of each heading's rarities."""
        self.sizes: Integers = np.diff(rows.indptr)
        shares = (rarities / self.substance[owners]).astype(np.float32)
        self._by_key = csr_array((shares, rows.indices, rows.indptr), rows.shape).T.tocsr()

    def found_in(self, bags: Sequence[Bag], *, counted: bool = False) -> Floats:
        """Shape (bags, headings): the share of each heading that is there, or its units' mean log frequency."""
        rows = matrix_of(bags, self._keys)
        shares: Floats = ((rows if counted else rows.sign()) @ self._by_key).toarray()
        return shares
