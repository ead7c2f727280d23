"""Relatedness, concept clouds and the analyses of a text."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

import skmt
from ontology.social.cloud import ConceptCloud, concept_cloud
from ontology.social.loading import open_spaces
from ontology.social.relatedness import Method
from skmt.analyses import related
from skmt.analyses.related import RelatedConcept
from skmt.analyses.report import CLOUD_SIZE, Report
from skmt.collection.access import Access
from webui.operations.documents import body_of, known_document
from webui.operations.registry import Id, Name, Query, operation
from webui.operations.tagging import LONGEST_TEXT

Limit = Annotated[int, Meta(ge=1, le=50)]


@dataclass(frozen=True, slots=True)
class Related:
    score: float
    """From 0 to 1."""


@operation("GET /api/related")
def relatedness(
    access: Access, a: Name, b: Name, method: Method = "combined", language: Annotated[str, Meta(max_length=20)] = ""
) -> Related:
    """How related two words or texts are. Without a language, the vectors that know most of the words are used."""
    return Related(skmt.related(a, b, method=method, language=language or None, home=access.home))


@operation("GET /api/related-concepts")
def related_concepts(access: Access, q: Query, limit: Limit = 10) -> list[RelatedConcept]:
    """The collection's concepts that are closest to a query's words and concepts, such as `is:wn:coffee.n.01`."""
    return related.related_concepts(access, q, limit)


@operation("GET /api/documents/{id}/cloud")
def document_cloud(access: Access, id: Id, limit: Limit = CLOUD_SIZE) -> ConceptCloud:
    """The Wikipedia articles and categories that a document is most like, whether or not it names them."""
    document, body = known_document(access, id), body_of(access, id)
    spaces, hidden = open_spaces(access.home), access.blocked
    text = body.text()[:LONGEST_TEXT]
    cloud = concept_cloud(text, document.language, body.annotation.vector, access.ontology, spaces, limit)
    shown = tuple(each for each in cloud.articles if not (each.concept and hidden.hides(each.concept)))
    return replace(cloud, articles=shown)


@operation("POST /api/analyze")
def analyze(
    access: Access,
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)],
    title: Annotated[str, Meta(max_length=4000)] = "",
) -> Report:
    """A text's language, topics, sentiment and concept cloud. Nothing is stored."""
    return skmt.analyze(text, title=title, home=access.home)
