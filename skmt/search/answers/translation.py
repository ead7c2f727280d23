"""Shows an answer's concepts by their labels in the reader's language, where they have one."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, TypeVar, cast

import msgspec

from ontology.languages.bundle import bundled_languages, load_bundle
from ontology.store.ontology import Ontology
from ontology.store.overlay import Overlay
from ontology.text.language import ENGLISH
from skmt.search.view import View

_T = TypeVar("_T")


class Translator:
    """The language is the collection's setting, or else the first that the reader prefers and some document has."""

    def __init__(self, view: Callable[[], View], setting: str, preferred: Sequence[str] = ()) -> None:
        self._open, self._setting = view, setting
        self._wanted = list(takewhile(ENGLISH.__ne__, [setting] if setting else preferred))

    def __call__(self, answer: _T) -> _T:
        """A concept is any record that has its id as `id` or `value`, and its English `label`."""
        return cast(_T, self._translated(answer)) if self._wanted else answer

    @cached_property
    def _view(self) -> View:
        """Many answers have no concepts, and must be given even when the index cannot be opened."""
        return self._open()

    @cached_property
    def _labels(self) -> dict[int, str]:
        usable = (code for code in self._wanted if self._setting or code in self._view.index.labels("lang"))
        return _labels_in(language, self._view.ontology) if (language := next(usable, "")) else {}

    def _translated(self, value: Any) -> Any:
        if type(value) in (tuple, list):
            return type(value)(map(self._translated, value))
        if type(value) is dict:
            return {key: self._translated(each) for key, each in value.items()}
        if isinstance(value, msgspec.Struct):
            changes = self._changes(msgspec.structs.asdict(value))
            return msgspec.structs.replace(value, **changes) if changes else value
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            changes = self._changes({each.name: getattr(value, each.name) for each in dataclasses.fields(value)})
            return dataclasses.replace(value, **changes) if changes else value
        return value

    def _changes(self, fields: dict[str, Any]) -> dict[str, Any]:
        changed = {name: self._translated(each) for name, each in fields.items()}
        if "label" in fields and isinstance(id := fields.get("id", fields.get("value")), str) and self._labels:
            ontology = self._view.ontology
            if (number := ontology.find(id)) is not None:
                for name, concept in zip(("label", "parent"), (number, *ontology.parents[number][:1]), strict=False):
                    if fields.get(name) == ontology.label(concept):
                        changed[name] = self._labels.get(int(concept), fields[name])
        return {name: each for name, each in changed.items() if each is not fields[name] and each != fields[name]}


@lru_cache(4)
def _labels_in(language: str, ontology: Ontology) -> dict[int, str]:
    """A vocabulary's own come before the bundle's."""
    labels = load_bundle(language).labels() if language in bundled_languages() else {}
    if isinstance(ontology, Overlay):
        stated = reversed(ontology.wordings(language))
        labels |= {int(ontology.numbers[each.concept]): each.text for each in stated if each.preferred}
    return labels
