"""Compares the RDF store with what was put into it, and that with the catalog."""

from ontology.arrays.hashing import file_digest
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.projection import DamagedProjectionError
from skmt.rdf.store import RdfStore
from skmt.rdf.updating import address_key, document_digest, loaded_documents


def differences(collection: CollectionData) -> list[str]:
    """Being behind is no difference, and neither is not being loaded: a query catches up first."""
    store, catalog = RdfStore(collection), collection.catalog
    with store.generations.locked(), catalog.snapshot():
        store.generations.sweep()
        try:
            store.generations.latest()
            if (generation := store.usable()) is None:
                return []
            folder = store.generations.path(generation)
            if any(file_digest(folder / name) != digest for name, digest in generation.digests.items()):
                return ["A file of the RDF store is damaged."]
            loaded = loaded_documents(folder)
        except (DamagedProjectionError, OSError) as error:
            return [f"The RDF store cannot be read: {error}"]
        wrong = last = 0
        while changes := catalog.changes(last, until=generation.last_change):
            for document in catalog.documents(changes.changed):
                wrong += loaded.pop(address_key(document.uri), None) != document_digest(document)
            last = changes.last
        while changes := catalog.changes(last):
            for uri in [*catalog.uris(changes.changed).values(), *(uri for _, uri in changes.removed)]:
                loaded.pop(address_key(uri), None)
            last = changes.last
    wrong += len(loaded)
    return [f"Documents that the RDF store has otherwise than the catalog: {wrong:,}."] if wrong else []
