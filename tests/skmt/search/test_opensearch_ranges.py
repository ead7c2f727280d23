"""Several processes fill OpenSearch when there is much to send."""

import os
import subprocess
import sys
import time
from contextlib import closing

import msgspec
import pytest

from skmt.catalog.projection import ProjectionUnavailableError
from skmt.search.index import projection, ranges
from tests.skmt.search.library import PARIS, Library, Paper
from tests.skmt.search.relay import relaying


@pytest.fixture
def relay(node):
    with relaying(node) as started:
        yield started


@pytest.fixture
def library(relay, home, monkeypatch):
    settings = f'[indexing]\nworkers = 2\n[opensearch]\naddresses = ["{relay.address}"]\nreplicas = 0\n'
    monkeypatch.setattr(Library, "settings", settings)
    monkeypatch.setattr(projection, "MANY_CHANGES", 20)
    monkeypatch.setattr(ranges, "_SHORTEST_RANGE", 5)
    with closing(Library(home, "opensearch")) as made:
        yield made


def papers(count, word):
    return {f"p{number}": Paper(f"{word} in Paris, number {number}", {"Paris": PARIS}) for number in range(count)}


def test_the_writer_goes_on_while_others_send_and_the_last_change_wins(library, relay):
    ids = library.store(papers(40, "oil"))
    library.index.advance()
    assert relay.bulks == []
    library.store(papers(30, "gas"))
    with library.catalog.transaction():
        library.catalog.items.documents.remove(ids[-2:])
    library.index.publish()
    assert (library.searcher.count("gas"), library.searcher.count("oil")) == (30, 8)
    assert library.index.differences() == []
    relay.bulks.clear()
    library.index.rebuild()
    assert len(relay.bulks) == 3 and sorted(id for bulk in relay.bulks for id in bulk) == ids
    assert library.searcher.count(f"is:{PARIS}") == 38 and library.index.differences() == []


def test_a_round_is_repeated_after_a_refusal_or_a_kill(library, relay):
    library.store(papers(40, "oil"))
    relay.faults = [400]
    with pytest.raises(ProjectionUnavailableError, match="refused a request"):
        library.index.publish()
    library.index.advance()
    library.index._index._round._processes[1].kill()
    with pytest.raises(ProjectionUnavailableError, match="killed"):
        library.index.publish()
    assert library.index._index.state.applied == 0
    library.index.publish()
    assert library.searcher.count("oil") == 40 and library.index.differences() == []


def test_a_process_ends_with_its_writer(library, relay):
    library.add(a="oil")
    index, relay.faults = library.index._index, [429] * 100
    places = map(os.fsencode, (library.collection.home, index.path.with_name(index.state.name)))
    work = ranges._Range(*places, library.collection.settings, 0, 1)
    with subprocess.Popen([sys.executable, "-m", ranges.__name__], 0, stdin=subprocess.PIPE) as process:
        process.stdin.write(msgspec.json.encode(work) + b"\n")
        while len(relay.faults) == 100 and process.poll() is None:
            time.sleep(0.01)
        process.stdin.close()
    assert len(relay.faults) > 94
