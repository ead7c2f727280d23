"""Fixtures for the crawler's tests, which can connect to their own servers and to nothing else."""

import pytest

from indexer.web import guard, pacing
from tests.indexer.web.sites import Network


@pytest.fixture(autouse=True)
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(guard, "resolve", network.resolve)
    monkeypatch.setattr(guard, "dial", network.dial)
    monkeypatch.setattr(pacing, "BACKOFF", (0.0, 0.0))
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    yield network
    network.close()


@pytest.fixture
def site(network):
    return network.serve()
