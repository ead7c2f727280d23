from contextlib import closing

import pytest

from skmt.search.engines.engine import ENGINES
from tests.skmt.search.library import Library


@pytest.fixture(scope="session", params=ENGINES)
def engine(request):
    """Every test that uses this, or `library`, is part of the contract that each engine must keep."""
    return request.param


@pytest.fixture
def library(home, engine):
    with closing(Library(home, engine)) as made:
        yield made


@pytest.fixture
def automatic(home):
    """A library with no engine pinned."""
    with closing(Library(home)) as made:
        yield made
