"""For the tests that need the pretrained models."""

from contextlib import suppress

import pytest

from ontology.errors import SkmtError
from skmt.encoder.fetching import fetch_missing
from skmt.encoder.models import ENGLISH_MODELS
from tests.conftest import require


def require_models(models=ENGLISH_MODELS):
    with suppress(SkmtError):
        fetch_missing(models, None)
    require(all(model.prepared() for model in models), "the pretrained models (skmt models fetch)")


@pytest.fixture
def closely(monkeypatch):
    """Indexing goes on to the close reading, as it does for users."""
    require_models()
    monkeypatch.delenv("SKMT_QUICK")
