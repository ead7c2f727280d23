import pytest

from skmt.collection.collection import Collection
from tests.skmt.rdf.shelf import Shelf


@pytest.fixture
def shelf(home):
    with Collection(home) as collection:
        yield Shelf(collection)
