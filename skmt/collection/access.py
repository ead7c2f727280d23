"""One user's access to a collection. Every answer to a user is read through it, so rights are enforced here alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, get_args

from msgspec.structs import replace

from ontology.errors import ForbiddenError, NotFoundError
from ontology.store.ontology import Ontology
from skmt.catalog.attachments.blocking import Blocked
from skmt.catalog.attachments.corrections import Action, Block, Correction, Unattached
from skmt.catalog.document_reader import DocumentReader
from skmt.catalog.documents import no_such_document
from skmt.catalog.files.items import Notice, Stamps
from skmt.catalog.jobs import Job
from skmt.catalog.places.sources import StoredSource
from skmt.catalog.saved import SavedSearch, SavedSearches
from skmt.catalog.source_corrections import SourceCorrection
from skmt.catalog.status import Status, read_status, read_warning
from skmt.catalog.team.users import User
from skmt.collection.collection import Collection
from skmt.collection.entity_changes import save_list
from skmt.collection.team.own_account import OwnAccount
from skmt.collection.team.remarking import Remarker
from skmt.rdf.export import export
from skmt.rdf.sparql import Answer, sparql
from skmt.search.answers.translation import Translator
from skmt.search.results import Mode
from skmt.search.searcher import Searcher

Caller = User | Literal["owner", "guest"]
"""A guest has the read-only token."""
Standing = Literal["guest", "reader", "editor", "admin", "owner"]
"""Each may do all that those before it may."""
_NEEDS: dict[Standing, str] = {
    "reader": "That needs an account.",
    "editor": "Only an editor may do that. Ask an admin of this collection.",
    "admin": "Only an admin may do that.",
    "owner": "Only the collection's owner may do that.",
}


class Access:
    """For one request. Only the owner learns anything of the files that were left out, even a pattern or a name.

    For a user who has only some sources, `_catalog` and `searcher` hold nothing else. `_collection` holds everything.
    """

    def __init__(self, collection: Collection, caller: Caller, languages: Sequence[str] = ()) -> None:
        """`languages` are those that the user reads, the preferred one first."""
        self._collection, self.home, self.settings = collection, collection.home, collection.settings
        self.user = caller if isinstance(caller, User) else None
        self.is_owner = caller == "owner"
        self.role: Standing = self.user.role if self.user else "owner" if self.is_owner else "guest"
        self.name = self.user.name if self.user else self.role
        sources = self.user.sources if self.user else None
        self.sees_all = sources is None
        self._portion = None if sources is None else collection.portion(sources)
        self._catalog = (self._portion or collection).catalog
        self.translated = Translator(lambda: self.searcher.view(), self.settings.display.language, languages)

    def require(self, least: Standing) -> None:
        ranks = get_args(Standing)
        if ranks.index(self.role) < ranks.index(least):
            shared = "This collection is shared with you read-only. Ask its owner to do that."
            raise ForbiddenError(_NEEDS[least] if self.user else shared)

    def require_all_sources(self) -> None:
        if self._portion:
            raise ForbiddenError("That concerns the whole collection, so it needs an account with all sources.")

    def managed(self, least: Standing) -> Collection:
        """The collection itself, to change it as a whole."""
        self.require(least)
        self.require_all_sources()
        return self._collection

    def owned(self) -> Collection:
        return self.managed("owner")

    def account(self) -> OwnAccount:
        if self.user is None:
            raise ForbiddenError("This token stands for no account. `skmt user add` makes one.")
        collection = self._collection
        return OwnAccount(self.user, collection.users, collection.catalog.credentials, collection.signing_in)

    def remarker(self) -> Remarker:
        self.require("editor")
        return Remarker(self.name, self._catalog, self._collection.catalog)

    def release(self) -> None:
        self._catalog.release()

    @property
    def searcher(self) -> Searcher:
        return (self._portion or self._collection).searcher

    @property
    def catalog(self) -> DocumentReader:
        return self._catalog

    def count(self) -> int:
        return (self._portion or self._catalog).count()

    @property
    def ontology(self) -> Ontology:
        return self._collection.ontology

    @property
    def blocked(self) -> Blocked:
        return self._collection.blocked

    @property
    def identity(self) -> str:
        return self._catalog.facts.identity

    @property
    def published(self) -> int:
        """Changes whenever searches begin to see a change."""
        return self._portion.published() if self._portion else self._catalog.facts.searchable

    @property
    def warning(self) -> str:
        return read_warning(self._catalog, self.home)

    def export(self, format: str, query: str, mode: Mode) -> Iterator[bytes]:
        chosen = set(self.searcher.matching_ids(query, mode=mode)) if query.strip() else None
        return export(self._collection, format, chosen=chosen, only=self.user.sources if self.user else None)

    def sparql(self, query: str, table_type: str, graph_type: str) -> Answer:
        self.require_all_sources()
        seconds = self.settings.sparql.seconds
        return sparql(self._collection, query, table_type=table_type, graph_type=graph_type, wait=seconds)

    def corrections(self, documents: Sequence[int] | None = None) -> list[Correction]:
        """Those of these documents, or all."""
        stored = self._catalog.corrections
        if documents is None:
            return stored.all()
        return [each for own in stored.of_documents(documents).values() for each in own]

    def correct(self, document: int, action: Action, concept: str, quote: str) -> Correction:
        self.require("editor")
        if not self._catalog.fingerprints([document]):
            raise no_such_document(document)
        return self._collection.correct(document, action, concept, quote, author=self.name)

    def undo_correction(self, id: int) -> None:
        self.require("editor")
        if not (self.is_owner or any(each.id == id for each in self.corrections())):
            raise NotFoundError(f"There is no correction {id}. It may have been undone already.")
        self._collection.undo_correction(id)

    def source_corrections(self) -> list[SourceCorrection]:
        return self._catalog.source_corrections.all()

    def unattached(self) -> list[Unattached]:
        """A document may be gone because the owner has left it out."""
        return self._collection.unattached() if self.is_owner else []

    def blocks(self) -> tuple[Block, ...]:
        return self._catalog.corrections.blocks()

    def saved_searches(self) -> list[SavedSearch]:
        """One's own. A guest sees the owner's, without the keys of their feeds."""
        if self.role == "guest":
            return [replace(each, feed_key=None) for each in self._catalog.saved.all()]
        return self.own_searches().all()

    def own_searches(self) -> SavedSearches:
        self.require("reader")
        return self._collection.catalog.saved.of(self.user.id if self.user else None)

    def save_list(self, name: str, lines: Iterable[str]) -> SavedSearch:
        return save_list(self._collection.catalog, self.own_searches(), name, lines)

    def sources(self) -> list[StoredSource]:
        return [
            each if self.is_owner else replace(each, options=each.options.without_patterns())
            for each in self._catalog.sources.all()
        ]

    def status(self) -> Status:
        status = read_status(self._catalog, self.home, self.searcher.engine_name)
        if self.is_owner:
            return status
        return replace(
            status,
            sources=tuple(replace(each, options=each.options.without_patterns()) for each in status.sources),
            failures=tuple(each for each in status.failures if self.catalog.find(each.uri)),
            jobs=self._shown(status.jobs),
            model_warning="",
        )

    def check_original(self, uri: str, stamps: Stamps, is_as_read: Callable[[str], bool]) -> None:
        """Others than the owner get only an original that today's extractors have searched, and kept nothing back of.

        `is_as_read` tells whether the file on the disk still has the fingerprint with which it was read.
        """
        if self.is_owner:
            return
        items, file = self._catalog.items, uri.partition("#")[0]
        with self._catalog.snapshot():
            if uri in items.withheld:
                raise ForbiddenError("This file holds something that is not shared. Ask the collection's owner for it.")
            if not is_as_read(items.current([file], stamps).get(file, "")):
                raise ForbiddenError("This file has yet to be checked for secrets. Try again after the next scan.")

    def skipped(self, source: int) -> tuple[Notice, ...]:
        return self._catalog.items.skipped(source) if self.is_owner else ()

    def missing(self, source: int) -> tuple[str, ...]:
        disks = self._catalog.disks.of(source).values() if self.is_owner else ()
        return tuple(each.uri for each in disks if each.state == "absent")

    @property
    def last_finished(self) -> float:
        return self._catalog.jobs.last_finished()

    def jobs(self, ids: Sequence[int] | None = None) -> tuple[Job, ...]:
        """These, or those that are waiting or running."""
        return self._shown(self._catalog.jobs.open() if ids is None else self._catalog.jobs.get(ids))

    def scans(self, source: int) -> tuple[Job, ...]:
        return self._shown(self._catalog.jobs.history(source))

    def _shown(self, jobs: Iterable[Job]) -> tuple[Job, ...]:
        """A scan's arguments are the files that have changed, whether or not they are then indexed."""
        return tuple(job if self.is_owner else replace(job, arguments=()) for job in jobs)
