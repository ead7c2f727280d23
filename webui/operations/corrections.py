"""Corrections to documents, and the concepts blocked everywhere."""

from ontology.errors import NotFoundError
from skmt.catalog.attachments.corrections import Action, Block, Correction, Unattached
from skmt.catalog.source_corrections import SourceCorrection
from skmt.collection.access import Access
from skmt.tagger.coinages import is_coined
from webui.operations.concepts import known_concept
from webui.operations.registry import Id, Name, operation


def _current_id(access: Access, concept: str) -> str:
    return concept if is_coined(concept) else access.ontology.id(known_concept(access, concept))


def blocks_of(access: Access, concept: str) -> list[Block]:
    """Under any of its ids: an upgrade or a new layer may have renamed it since, or a removed layer taken it away."""
    ontology = access.ontology
    number = ontology.find(concept)
    ids = {concept} if number is None else {concept, ontology.id(number), *ontology.aliases(number)}
    return [each for each in access.blocks() if each.concept in ids]


@operation("GET /api/corrections")
def corrections(access: Access) -> list[Correction]:
    """Every correction, oldest first."""
    return access.corrections()


@operation("POST /api/corrections", role="editor")
def correct(access: Access, document: Id, action: Action, concept: Name, quote: Name | None = None) -> Correction:
    """Add a tag to a document, remove one, or make `concept` the sense of `quote` throughout it."""
    return access.correct(document, action, concept, quote or "")


@operation("DELETE /api/corrections/{id}", role="editor")
def undo_correction(access: Access, id: Id) -> None:
    """Undo a correction, attached or not."""
    access.undo_correction(id)


@operation("GET /api/source-corrections", role="admin")
def source_corrections(access: Access) -> list[SourceCorrection]:
    """The corrections that hold for a whole source, oldest first."""
    return access.managed("admin").catalog.source_corrections.all()


@operation("POST /api/source-corrections", role="admin")
def correct_source(
    access: Access, source: Id, quote: Name | None = None, concept: Name | None = None
) -> SourceCorrection:
    """Make `quote` mean `concept` in all of a source, now and later. Give one alone to take it out of the tagging."""
    return access.managed("admin").correct_source(source, quote or "", concept or "")


@operation("DELETE /api/source-corrections/{id}", role="admin")
def undo_source_correction(access: Access, id: Id) -> None:
    """Undo a correction of a source."""
    access.managed("admin").undo_source_correction(id)


@operation("GET /api/unattached")
def unattached(access: Access) -> list[Unattached]:
    """The documents whose text is gone, each with the corrections that it had. Only the owner is told."""
    return access.unattached()


@operation("PUT /api/unattached/{id}", role="owner")
def attach(access: Access, id: Id, document: Id) -> None:
    """Give all that one of those had to another document."""
    access.owned().attach(id, document)


@operation("GET /api/blocks")
def blocks(access: Access) -> tuple[Block, ...]:
    """The concepts that are blocked in every document."""
    return access.blocks()


@operation("POST /api/blocks", role="editor")
def block(access: Access, concept: Name, branch: bool = False) -> Block:
    """Block a concept everywhere; with `branch`, everything below it too."""
    id = _current_id(access, concept)
    access.managed("editor").catalog.corrections.block(id, branch=branch)
    return Block(id, branch)


@operation("DELETE /api/blocks", role="editor")
def unblock(access: Access, concept: Name) -> None:
    """Lift a block."""
    if not (found := blocks_of(access, concept)):
        raise NotFoundError(f"{concept} is not blocked.")
    for each in found:
        access.managed("editor").catalog.corrections.unblock(each.concept)
