"""An engine's reader that knows only the documents, words and sources that one user may see."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from skmt.search import conditions as c
from skmt.search.engines.engine import Counts, Found, Reader
from skmt.search.results import Sort

_SOURCE = "source:"


def source_term(location: str) -> c.Term:
    return c.Term(c.LABEL, _SOURCE + location)


class RestrictedReader(Reader):
    """`scope` matches the visible documents, and `locations` are those of the visible sources."""

    def __init__(self, whole: Reader, scope: c.Condition, locations: Collection[str]) -> None:
        self._whole, self._scope = whole, scope
        self._source_labels = {source_term(each).value for each in locations}
        self._concepts: dict[str, int] | None = None
        """Once suggestions have counted them all, which spares a count for each sense of each word searched for."""
        self._frequency = lru_cache(20_000)(self._find_frequency)
        # The same condition must be asked for in the same way each time, since engines remember their matches.
        self._narrowed = lru_cache(64)(self._narrow)

    def search(self, condition: c.Condition, limit: int, sort: Sort) -> Found:
        return self._whole.search(self._narrowed(condition), limit, sort)

    def count(self, condition: c.Condition) -> int:
        return self._whole.count(self._narrowed(condition))

    def counts(self, conditions: Sequence[c.Condition], within: c.Condition) -> list[int]:
        return self._whole.counts(list(map(self._rewritten, conditions)), self._narrowed(within))

    def pair_counts(
        self, rows: Sequence[c.Condition], columns: Sequence[c.Condition], within: c.Condition
    ) -> list[list[int]]:
        rows, columns = (list(map(self._rewritten, each)) for each in (rows, columns))
        return self._whole.pair_counts(rows, columns, self._narrowed(within))

    def facets(self, condition: c.Condition, limits: Mapping[str, int]) -> dict[str, Counts]:
        counted = self._whole.facets(self._narrowed(condition), limits)
        return {field: self._shown(field, counts) for field, counts in counted.items()}

    def overlaps(self, conditions: Sequence[c.Condition], within: c.Condition) -> dict[int, int]:
        return self._whole.overlaps(conditions, self._narrowed(within))

    def frequency(self, field: str, term: str) -> int:
        return self._frequency(field, term)

    def frequencies(self, field: str, terms: Collection[str]) -> dict[str, int]:
        anywhere = self._whole.frequencies(field, terms)
        return {term: count and self._frequency(field, term) for term, count in anywhere.items()}

    def vocabulary(self, field: str, prefix: str, within: c.Condition = c.EVERYTHING) -> Counts:
        counts = self._shown(field, self._whole.vocabulary(field, prefix, c.all_of(within, self._scope)))
        if (field, prefix, within) == (c.BELOW, "", c.EVERYTHING):
            self._concepts = dict(counts)
        return counts

    def verify(self) -> None:
        self._whole.verify()

    def _shown(self, field: str, counts: Counts) -> Counts:
        """A visible document may be in a hidden source too."""
        return [pair for pair in counts if not self._is_hidden(pair[0])] if field == c.LABEL else counts

    def _is_hidden(self, label: str) -> bool:
        return label.startswith(_SOURCE) and label not in self._source_labels

    def _find_frequency(self, field: str, term: str) -> int:
        if field == c.BELOW and self._concepts is not None:
            return self._concepts.get(term, 0)
        if not self._whole.frequency(field, term) or (field == c.LABEL and self._is_hidden(term)):
            return 0
        having = c.Concepts(field, (term,)) if field in c.CONCEPT_FIELDS else c.Term(field, term)
        return self._whole.count(c.all_of(having, self._scope))

    def _narrow(self, condition: c.Condition) -> c.Condition:
        return c.all_of(self._rewritten(condition), self._scope)

    def _rewritten(self, condition: c.Condition) -> c.Condition:
        match condition:
            case c.AllOf(parts) | c.AnyOf(parts):
                return replace(condition, parts=tuple(map(self._rewritten, parts)))
            case c.Not(part):
                return c.Not(self._rewritten(part))
            case c.Preferring(required, preferred):
                return c.Preferring(self._rewritten(required), tuple(map(self._rewritten, preferred)))
            case c.Term(c.LABEL, label) if self._is_hidden(label):
                return c.NOTHING
            case c.Term(field, value) if field in c.RANKED_FIELDS:
                return replace(condition, boost=condition.boost * self._rarity_ratio(field, [value]))
            case c.Phrase(field, values) if field in c.RANKED_FIELDS:
                return replace(condition, boost=condition.boost * self._rarity_ratio(field, values))
        return condition

    def _rarity_ratio(self, field: str, terms: Sequence[str]) -> float:
        """Engines weigh a word by its rarity in the whole index, so scores would tell how many hidden texts have it."""
        visible, all_ = self._sizes
        wanted = sum(c.rarity(self._frequency(field, term), visible) for term in terms)
        return wanted / sum(c.rarity(self._whole.frequency(field, term), all_) for term in terms)

    @cached_property
    def _sizes(self) -> tuple[int, int]:
        return self._whole.count(self._scope), self._whole.count(c.EVERYTHING)
