"""A collection: the object behind `skmt.open`, the commands and the web application."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ontology.errors import NotFoundError
from skmt.catalog.attachments.corrections import Action, Correction, Unattached
from skmt.catalog.catalog import Catalog
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.disk import DISK_FULL_WARNING, is_for_lack_of_room
from skmt.catalog.jobs import Job
from skmt.catalog.places.sources import StoredSource
from skmt.catalog.projection import DamagedProjectionError, ProjectionUnavailableError
from skmt.catalog.saved import SavedSearch
from skmt.catalog.source_corrections import SourceCorrection
from skmt.catalog.status import Status, read_status
from skmt.collection.home import open_home

# A command imports only the engines and libraries that it uses.
if TYPE_CHECKING:
    from rdflib import Graph

    from ontology.vocabularies.adding import Added
    from skmt.collection.entity_changes import EntityChanges
    from skmt.collection.source_changes import SourceChange, SourceName
    from skmt.collection.team.accounts import Accounts
    from skmt.collection.team.portion import Portion
    from skmt.collection.team.signing_in import SigningIn
    from skmt.encoder.models import Model, ModelStatus
    from skmt.rdf.sparql import Answer
    from skmt.search.entities.records import BatchRow, Connection, Entity, LineCount, Network, Relation
    from skmt.search.results import Mode, Passages, Results, Sort, Suggestion
    from skmt.search.searcher import Searcher

_PORTIONS_KEPT = 16
"""Each holds files open for every thread that has used it."""


class JobRunner(Protocol):
    """The package `indexer`, which lies above this one, offers it as an entry point, as it does its commands."""

    def __call__(self, collection: "Collection", ids: Sequence[int], workers: int = 0) -> list[Job]: ...


def _from_indexer(name: str) -> Any:
    from importlib.metadata import distribution

    return distribution("skmt").entry_points.select(group="skmt.indexer")[name].load()


class Collection(CollectionData):
    """Opens the collection in `home`. With `create`, one is made if there never was one. Threads may share it."""

    def __init__(self, home: Path, *, create: bool = True) -> None:
        open_home(home, create=create)
        super().__init__(home)

    @cached_property
    def searcher(self) -> "Searcher":
        from skmt.search.searcher import Searcher

        return Searcher(self, self._repair)

    @cached_property
    def users(self) -> "Accounts":
        from skmt.collection.team.accounts import Accounts

        return Accounts(self.catalog)

    @cached_property
    def signing_in(self) -> "SigningIn":
        from skmt.collection.team.signing_in import SigningIn

        return SigningIn(self.catalog)

    @cached_property
    def portion(self) -> "Callable[[tuple[int, ...]], Portion]":
        """What lies in the sources that have these ids."""
        from skmt.collection.team.portion import Portion

        return lru_cache(_PORTIONS_KEPT)(lambda ids: Portion(Catalog(self.home, self.naming, ids), self.searcher))

    def search(
        self, query: str, *, mode: "Mode" = "auto", sort: "Sort" = "relevance", limit: int = 10, offset: int = 0
    ) -> "Results":
        return self.searcher.search(query, mode=mode, sort=sort, limit=limit, offset=offset)

    def passages(self, query: str, *, limit: int = 10) -> "Passages":
        return self.searcher.passages(query, limit=limit)

    def suggest(self, prefix: str, limit: int = 10) -> "list[Suggestion]":
        return self.searcher.suggest(prefix, limit)

    def entities(self, query: str = "", *, kind: str | None = None, limit: int = 20) -> "list[Entity]":
        """The people, organizations and places of the documents that match, the commonest first."""
        from skmt.search.entities.listing import entities

        return self.searcher.read(lambda view: entities(view, query, kind, limit))

    def connections(self, id: str, *, kind: str | None = None, limit: int = 20) -> "list[Connection]":
        """The entities that appear with one, the strongest association first."""
        from skmt.search.entities.listing import connections

        return self.searcher.read(lambda view: connections(view, id, kind, limit))

    def network(
        self, query: str = "", *, relation: "Relation" = "mentions", kind: str | None = None, limit: int = 30
    ) -> "Network":
        from skmt.search.entities.network import network

        return self.searcher.read(lambda view: network(view, query, relation=relation, kind=kind, limit=limit))

    def batch(self, lines: Iterable[str]) -> "Iterator[BatchRow]":
        """Where each name or query of a list is found."""
        from skmt.search.entities.batch import batch_rows

        return self.searcher.read(lambda view: batch_rows(view, lines))

    def batch_counts(self, lines: Sequence[str]) -> "list[LineCount]":
        from skmt.search.entities.batch import line_counts

        return self.searcher.read(lambda view: line_counts(view, lines))

    def save_list(self, name: str, lines: Iterable[str]) -> SavedSearch:
        from skmt.collection.entity_changes import save_list

        return save_list(self.catalog, self.catalog.saved, name, lines)

    @property
    def entity_changes(self) -> "EntityChanges":
        from skmt.collection.entity_changes import EntityChanges

        return EntityChanges(self.catalog, self.searcher, self.settle)

    def export(
        self,
        format: str = "n3",
        *,
        query: str | None = None,
        mode: "Mode" = "auto",
        mentions: bool = False,
        base_iri: str | None = None,
    ) -> Iterator[bytes]:
        """The collection, or the results of a query, as the chunks of one RDF file."""
        from skmt.rdf.export import export

        chosen = set(self.searcher.matching_ids(query, mode=mode)) if query and query.strip() else None
        return export(self, format, chosen=chosen, mentions=mentions, base_iri=base_iri)

    def graph(self, *, query: str | None = None, mentions: bool = False, base_iri: str | None = None) -> "Graph":
        """What `export` writes, as an rdflib graph."""
        from skmt.rdf.export import graph

        return graph(self.export("nt", query=query, mentions=mentions, base_iri=base_iri))

    def sparql(self, query: str) -> "Answer":
        """SELECT and ASK are answered in SPARQL's JSON format, CONSTRUCT and DESCRIBE in Turtle."""
        from skmt.rdf.sparql import sparql

        return sparql(self, query)

    def status(self) -> Status:
        return read_status(self.catalog, self.home, self.searcher.engine_name)

    def add_source(
        self, location: str | os.PathLike[str], *, schedule: str | None = None, **options: Any
    ) -> StoredSource:
        """Add a folder, a file or a web address. For one already there, change the `SourceOptions` that are given.

        Patterns add up; `remove_include` and `remove_exclude` take some back.
        """
        from skmt.collection.source_changes import set_source

        return set_source(self.catalog, os.fspath(location), schedule, options)

    def change_source(self, location: str | os.PathLike[str], **options: Any) -> "SourceChange":
        """As `add_source`, but tells what has changed, and how many files each changed pattern matches."""
        before = self.catalog.sources.find(os.fspath(location))
        change: SourceChange = _from_indexer("report_change")(
            self.catalog, before, self.add_source(location, **options)
        )
        return change

    def move_source(self, source: "SourceName", location: str | os.PathLike[str]) -> list[Job]:
        """Point a source at its folder's new place, and scan it. Returns the finished jobs."""
        from skmt.collection.source_changes import named_source, queue_move

        return self._run(queue_move(self.catalog, named_source(self.catalog, source), os.fspath(location)))

    def forget_missing(self, source: "SourceName") -> list[Job]:
        """Drop the documents that are kept for a disk that seems to be away. Returns the finished scan."""
        from skmt.collection.source_changes import named_source, queue_forgetting

        return self._run([queue_forgetting(self.catalog, named_source(self.catalog, source))])

    def remove_source(self, id: int) -> int:
        """Queue the removal of a source and of the documents that no other source holds; returns the job's id."""
        with self.catalog.transaction():
            self.catalog.sources.set_state(id, "removing")
            return self.catalog.jobs.queue("remove", id)

    def correct(
        self, document: int, action: Action, concept: str, quote: str = "", *, author: str = "owner"
    ) -> Correction:
        """Add a tag to a document, remove one, or make `concept` the sense of `quote` throughout it."""
        from skmt.collection.corrector import correct

        correction = correct(self, document, action, concept, quote, author)
        self.settle()
        return correction

    def undo_correction(self, id: int) -> None:
        if not self.catalog.corrections.undo(id):
            raise NotFoundError(f"There is no correction {id}. It may have been undone already.")
        self.settle()

    def correct_source(self, source: "SourceName", quote: str = "", concept: str = "") -> SourceCorrection:
        """Make `quote` mean `concept` in all of a source. Give one alone to take it out of the tagging."""
        from skmt.collection.corrector import correct_source

        correction = correct_source(self, source, quote, concept)
        self.settle()
        return correction

    def undo_source_correction(self, id: int) -> None:
        if not self.catalog.source_corrections.undo(id):
            raise NotFoundError(f"There is no correction {id} of a source. It may have been undone already.")
        self.settle()

    def unattached(self) -> list[Unattached]:
        """The documents whose text is gone, each with the corrections that it had."""
        return self.catalog.corrections.unattached()

    def attach(self, unattached: int, document: int) -> None:
        """Give all that one of those had to another document."""
        self.catalog.anchors.attach(unattached, document)
        self.settle()

    def add_vocabulary(self, file: str | os.PathLike[str], *, name: str | None = None) -> "Added":
        """Add a SKOS, OWL, OBO or CSV file, and tag the documents again."""
        from ontology.vocabularies.adding import add_vocabulary

        added = add_vocabulary(self.home, Path(file).expanduser(), name=name)
        self._run([self.catalog.jobs.queue("update")])
        return added

    def update(self, *, workers: int = 0, quick: bool = False) -> list[Job]:
        """Bring every source up to date, as `skmt index` does. Returns their finished jobs, failed ones too."""
        scans = self._run(self.queue_scans(self.catalog.sources.all()), workers)
        self._run([self.catalog.jobs.queue("update")], workers)
        if self.reads_closely and not quick:
            self._run([self.catalog.jobs.queue("encode")], workers)
        return scans

    @property
    def reads_closely(self) -> bool:
        return self.settings.indexing.close_reading and os.environ.get("SKMT_QUICK", "0") in ("", "0")

    @property
    def models_folder(self) -> Path | None:
        """Where the user keeps the models' files, if they are not to come from the hub."""
        folder = self.settings.models.folder
        return self.home / Path(folder).expanduser() if folder else None

    def needed_models(self) -> "Sequence[Model]":
        from skmt.encoder.models import ENGLISH_MODELS, MODELS

        is_multilingual = self.catalog.facts.was_asked_in_another_language or self.catalog.has_other_languages()
        return MODELS if is_multilingual else ENGLISH_MODELS

    def models(self) -> "list[ModelStatus]":
        from skmt.encoder.models import model_statuses

        return model_statuses(self.needed_models())

    def fetch_models(self, *, every: bool = False) -> "list[ModelStatus]":
        """Get those that are missing or damaged. With `every`, also one that the collection does not need yet."""
        from skmt.encoder.fetching import fetch_missing
        from skmt.encoder.models import MODELS

        fetch_missing(MODELS if every else self.needed_models(), self.models_folder)
        self.catalog.facts.model_warning = ""
        return self.models()

    def queue_scans(self, sources: Iterable[StoredSource]) -> list[int]:
        """Returns the jobs' ids. A source whose removal was interrupted gets that finished instead."""
        return [self.catalog.jobs.queue("remove" if each.state == "removing" else "scan", each.id) for each in sources]

    def retry(self) -> list[int]:
        """Queue scans that read the failed documents again; returns the jobs' ids."""
        with self.catalog.transaction():
            return [self.catalog.jobs.queue("scan", source) for source in self.catalog.items.outdate_failed()]

    def settle(self, seconds: float = 10) -> bool:
        """Wait until searches see every change made so far, such as a correction; False if time or room ran out."""
        try:
            return self._settle(seconds)
        except Exception as error:
            if not is_for_lack_of_room(error, self.home):
                raise
            # The change itself is stored, so this is no failure of the caller's.
            self.catalog.facts.warning = DISK_FULL_WARNING
            return False

    def _settle(self, seconds: float) -> bool:
        from skmt.collection.writer import writing

        wanted, deadline = self.catalog.last_change(), time.monotonic() + seconds
        self.catalog.facts.awaited = wanted
        while self.catalog.facts.searchable < wanted:
            with writing(self) as writer:
                if writer:
                    writer.publish()
                    return not writer.problem
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def _run(self, jobs: Sequence[int], workers: int = 0) -> list[Job]:
        run: JobRunner = _from_indexer("run_jobs")
        return run(self, jobs, workers)

    def _repair(self, error: DamagedProjectionError) -> None:
        from skmt.collection.writer import writing
        from skmt.search.vectors.segment import DamagedVectorsError

        with writing(self) as writer:
            if writer is None:
                self.catalog.jobs.queue("reindex")
                raise ProjectionUnavailableError(f"{error} It is being rebuilt; try again shortly.") from error
            (writer.vectors if isinstance(error, DamagedVectorsError) else writer.index).rebuild()
