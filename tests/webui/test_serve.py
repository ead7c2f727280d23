"""`skmt serve` as a process."""

import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil

from benchmarks.serving import serving
from skmt.settings import ServerSettings
from tests.conftest import run_skmt
from tests.driving import stories, write


def test_twenty_clients_search_during_indexing_and_a_signal_stops_everything(home, tmp_path):
    with serving(home, write(tmp_path / "files", stories(300)), "--engine", "tantivy") as server:

        def client(number):
            path = ["/?q=oil&q=is:wn:car.n.01", "/api/search?q=wheat", "/api/suggest?q=ban", "/sources"][number % 4]
            statuses = set()
            for _ in range(5):
                statuses.add(server.request("GET", path).status_code)
                time.sleep(0.6)
            return statuses

        with ThreadPoolExecutor(20) as pool:
            assert set().union(*pool.map(client, range(20))) == {200}
        server.wait_until_idle()
        assert server.root.startswith("http://127.0.0.1:")
        assert server.request("GET", "/api/status").json()["engine"] == "tantivy"
        assert server.request("GET", "/api/search").json()["total"] == 300
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert children and not psutil.wait_procs(children, 30)[1]


def test_the_default_port_gives_way_and_sigterm_ends_cleanly(home):
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", ServerSettings().port)))
        server = stack.enter_context(serving(home, port=None))
        assert not server.root.endswith(f":{ServerSettings().port}")
        assert server.request("GET", "/healthz").ok
        server.process.terminate()
        assert server.process.wait(60) == 0


def test_a_chosen_port_that_is_taken_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in run_skmt("serve", "--no-browser", "--port", taken.getsockname()[1], status=1).stderr


def test_a_missing_folder_is_an_error(tmp_path):
    assert "no folder or file" in run_skmt("serve", "--no-browser", "--port", 0, tmp_path / "typo", status=1).stderr


def test_behind_a_proxy_every_link_keeps_the_path_of_public_url(home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    write(home, {"skmt.toml": f'[server]\npublic_url = "http://127.0.0.1:{port}/library/"'})
    with serving(home, port=port) as server:
        links = re.findall(r'(?:href|src|action)="(/[^"]*)"', server.request("GET", "/workbench").text)
        assert len(links) > 20 and all(link.startswith("/library/") for link in links)
