"""The pretrained models."""

from skmt.collection.access import Access
from skmt.encoder.models import ModelStatus
from webui.operations.registry import operation


@operation("GET /api/models", role="owner")
def list_models(access: Access) -> list[ModelStatus]:
    """Which models are present, and where."""
    return access.owned().models()


@operation("POST /api/models/fetch", role="owner")
def fetch_models(access: Access) -> list[ModelStatus]:
    """Get the models that are missing or damaged. The answer comes when that is done."""
    return access.owned().fetch_models()
