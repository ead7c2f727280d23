"""The whole API. An operation is registered when its module is imported."""

from webui.api import (  # noqa: F401
    classifiers,
    concepts,
    corrections,
    documents,
    downloads,
    openapi,
    originals,
    saved,
    searching,
    sharing,
    social,
    sources,
    tagging,
    vocabularies,
)
from webui.api.operations import OPERATIONS, blueprint

__all__ = ["OPERATIONS", "blueprint"]
