"""What search and RDF are given of a collection: its folder, settings, catalog and ontology."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from skmt.catalog.attachments.blocking import Blocked, blocked_in
from skmt.catalog.catalog import Catalog
from skmt.settings import Settings, read_settings

if TYPE_CHECKING:
    from ontology.store.ontology import Ontology


class _OntologyNaming:
    """Opens the ontology only when a corrected document is read."""

    def __init__(self, ontology: Callable[[], "Ontology"]) -> None:
        self._ontology = ontology

    def canonical(self, concept: str) -> str:
        ontology = self._ontology()
        return concept if (number := ontology.find(concept)) is None else ontology.id(number)

    def names(self, concept: str) -> Sequence[str]:
        ontology = self._ontology()
        return (
            () if (number := ontology.find(concept)) is None else [ontology.label(number), *ontology.synonyms(number)]
        )

    def irregular_plurals(self) -> Mapping[str, Sequence[str]]:
        return self._ontology().lexicon.irregular_plurals


class CollectionData:
    """Threads may share it."""

    def __init__(self, home: Path, settings: Settings | None = None) -> None:
        self.home = home
        self.settings = settings or read_settings(home)
        self.naming = _OntologyNaming(lambda: self.ontology)
        self.catalog = Catalog(home, self.naming)

    @property
    def ontology(self) -> "Ontology":
        """The base ontology with this collection's layers, as they are now."""
        from ontology.store.loading import open_ontology

        return open_ontology(self.home)

    @property
    def blocked(self) -> Blocked:
        return blocked_in(self.ontology, self.catalog.corrections.blocks())

    def close(self) -> None:
        self.catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
