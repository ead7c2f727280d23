from contextlib import closing
from importlib.util import find_spec

import pytest

from benchmarks import nodes
from skmt.search.engines.engine import ENGINES
from tests.conftest import require
from tests.skmt.search.library import Library


@pytest.fixture(scope="session")
def node():
    """The one OpenSearch node of a test run."""
    require(find_spec("opensearchpy"), "the opensearch extra")
    require(nodes.INSTALLATION, "OpenSearch (set SKMT_OPENSEARCH to a conda environment that has it)")
    with nodes.running_node() as started:
        Library.settings = f'[opensearch]\naddresses = ["{started.address}"]\nreplicas = 0\n'
        yield started


@pytest.fixture(scope="session", params=ENGINES)
def engine(request):
    """Every test that uses this, or `library`, is part of the contract that each engine must keep."""
    if request.param == "opensearch":
        request.getfixturevalue("node")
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
