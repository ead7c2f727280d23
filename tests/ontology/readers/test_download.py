"""Downloads from a loopback server."""

import random

import pytest

from ontology.errors import SkmtError
from ontology.readers import download
from ontology.readers.download import fetched
from tests.ontology.readers.dump_server import serving

BLOCK = 1 << 16
CONTENT = random.Random(0).randbytes(8 * BLOCK)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "_FIRST_PAUSE", 0)


def content_at(address, folder):
    with fetched(address, folder) as path:
        return path.read_bytes()


def test_a_download_keeps_its_name_and_is_deleted_after_use(tmp_path):
    with serving(CONTENT, "my%20terms.ttl.gz?v=1") as served, fetched(served.address, tmp_path) as path:
        assert (path.name, path.read_bytes()) == ("my_terms.ttl.gz", CONTENT)
    assert not path.exists()


def test_dropped_connections_are_resumed_for_as_long_as_they_bring_bytes(tmp_path):
    with serving(CONTENT, stop_at=[n * BLOCK for n in range(1, 7)]) as served:
        assert content_at(served.address, tmp_path) == CONTENT
    assert served.starts == [n * BLOCK for n in range(7)]


def test_a_server_without_ranges_sends_it_all_again(tmp_path):
    with serving(CONTENT, ranges=False, stop_at=[3 * BLOCK]) as served:
        assert content_at(served.address, tmp_path) == CONTENT


@pytest.mark.parametrize(("then", "start"), [(CONTENT, 2 * BLOCK), (CONTENT[::-1], 0)], ids=["same", "changed"])
def test_a_later_run_goes_on_unless_the_file_has_changed(tmp_path, then, start):
    with serving(CONTENT, stop_at=[2 * BLOCK] * 4) as served:
        with pytest.raises(SkmtError, match="stopped after 131,072 bytes"):
            content_at(served.address, tmp_path)
        served.content = then
        assert content_at(served.address, tmp_path) == then
    assert served.starts[-1] == start


@pytest.mark.parametrize(("error", "start"), [(KeyboardInterrupt, len(CONTENT)), (SkmtError, 0)])
def test_a_whole_download_outlives_an_interruption_but_not_a_refusal(tmp_path, error, start):
    with serving(CONTENT) as served:
        with pytest.raises(error), fetched(served.address, tmp_path):
            raise error
        assert content_at(served.address, tmp_path) == CONTENT
    assert served.starts == [0, start]


@pytest.mark.parametrize(("status", "requests"), [(404, 1), (503, 4)])
def test_an_error_status_is_reported_without_the_password(tmp_path, status, requests):
    with serving(b"no", status=status) as served, pytest.raises(SkmtError, match=str(status)) as refusal:
        content_at(served.address.replace("//", "//me:secret@"), tmp_path)
    assert "secret" not in str(refusal.value)
    assert len(served.starts) == requests


@pytest.mark.parametrize("location", ["no-such-file", ".", "http://", "http://[bad/x"])
def test_a_location_that_leads_nowhere(tmp_path, location):
    with pytest.raises(SkmtError):
        content_at(location, tmp_path)
