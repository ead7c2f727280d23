"""Making a correction as a user asks for it: one that could have no effect is refused, with the reason."""

from typing import get_args

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog.attachments.correcting import count_covered
from skmt.catalog.attachments.corrections import Action, Correction
from skmt.catalog.collection_data import CollectionData
from skmt.catalog.documents import no_such_document
from skmt.catalog.source_corrections import SourceCorrection
from skmt.collection.source_changes import SourceName, named_source
from skmt.tagger.coinages import is_coined


def correct(
    collection: CollectionData, document: int, action: Action, concept: str, quote: str, author: str
) -> Correction:
    if action not in get_args(Action):
        raise SkmtError(f"A correction cannot {action}. Choose one of {', '.join(get_args(Action))}.")
    body = collection.catalog.bodies([document]).get(document)
    if body is None:
        raise no_such_document(document)
    id = _current_id(collection, concept, is_shown=action != "remove")
    if action == "sense" and quote.strip():
        text = body.text()
        if not count_covered(body.annotation, text, quote, id, collection.naming):
            if " ".join(quote.split()) in " ".join(text.split()):
                raise SkmtError(f"The document has “{quote}” only inside a longer word or name. Quote all of that.")
            raise SkmtError(f"The document does not contain “{quote}”. Quote its words as they are written.")
    return collection.catalog.corrections.add(document, action, id, quote, author)


def correct_source(collection: CollectionData, source: SourceName, quote: str, concept: str) -> SourceCorrection:
    found = named_source(collection.catalog, source)
    if not (concept or quote.strip()) or (quote.strip() and not any(map(str.isalnum, quote))):
        raise SkmtError("Give the word that is to be corrected, the concept, or both.")
    id = concept and _current_id(collection, concept, is_shown=bool(quote.strip()))
    return collection.catalog.source_corrections.add(found.id, quote, id)


def _current_id(collection: CollectionData, concept: str, *, is_shown: bool) -> str:
    ontology = collection.ontology
    if is_coined(concept):
        return concept
    if (number := ontology.find(concept)) is None:
        raise NotFoundError(f"There is no concept {concept}. Search for its name to find its id.")
    id = ontology.id(number)
    if is_shown and collection.blocked.hides(id):
        raise SkmtError(
            f"“{ontology.label(number)}” is blocked everywhere, so it would not show. Lift the block first, under"
            " Sources › Corrections."
        )
    return id
