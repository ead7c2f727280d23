import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

import skmt
from ontology.files import cache_folder
from tests.close_reading import require_models
from tests.conftest import run_skmt
from tests.driving import eventually, names, running, stories, triples, write

DASK = str(Path(sys.executable).with_name("dask"))


@pytest.fixture
def cluster(tmp_path, home):
    """Starts a scheduler on loopback for the collection, and gives a function that adds a worker."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    write(home, {"skmt.toml": f'[indexing]\ndask_scheduler = "tcp://127.0.0.1:{port}"'})
    with ExitStack() as stack:

        def start(*arguments, **environment):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path / "dask")} | environment
            process = stack.enter_context(
                subprocess.Popen([DASK, *arguments, *local], stderr=subprocess.PIPE, text=True, env=environment)
            )
            stack.callback(process.kill)
            assert any("Scheduler at" in line or "Registered to" in line for line in process.stderr)
            return process

        start("scheduler", "--port", str(port))
        yield lambda **environment: start(
            "worker", f"tcp://127.0.0.1:{port}", "--no-nanny", "--nthreads=1", **environment
        )


def test_losing_a_worker_gives_the_same_collection_as_a_local_run(tmp_path, home, cluster):
    folder = write(tmp_path / "docs", stories(1500) | {"own.txt": "They repaired the zorblax."})
    vocabulary = write(tmp_path, {"own.csv": "label\nzorblax\n"}) / "own.csv"
    for each in (home, tmp_path / "local"):
        run_skmt("--home", each, "ontology", "add", "csv", vocabulary)
    run_skmt("--home", tmp_path / "local", "index", folder)

    doomed = cluster()
    with running("index", folder) as indexing:
        eventually(psutil.Process(doomed.pid).children)
        doomed.kill()
        cluster()
        assert indexing.wait(120) == 0
    assert names(skmt.open(home), "is:zorblax") == ["own.txt"]
    assert triples(skmt.open(home)) == triples(skmt.open(tmp_path / "local"))


def test_a_worker_of_another_release_is_refused(tmp_path, cluster):
    write(tmp_path / "other", {"sitecustomize.py": "import skmt\nskmt.__version__ = '0.0.1'"})
    cluster(PYTHONPATH=str(tmp_path / "other"))
    errors = run_skmt("index", write(tmp_path / "docs", stories(3)), status=1).stderr
    assert "SKMT 0.0.1" in errors
    assert "Every Dask worker was refused" in errors


def test_the_close_reading_runs_on_a_worker_that_has_no_model_and_no_network(tmp_path, home, cluster, monkeypatch):
    require_models()
    monkeypatch.delenv("SKMT_QUICK")
    cache = tmp_path / "cache"
    cache.mkdir()
    for compiled in (path for path in cache_folder().iterdir() if path.name != "models"):
        (cache / compiled.name).symlink_to(compiled)
    cluster(SKMT_CACHE=str(cache), HF_HUB_OFFLINE="1")
    run_skmt("index", write(tmp_path / "docs", {"jets.txt": "Lufthansa has ordered twenty Airbus jets."}))
    collection = skmt.open(home)
    assert collection.catalog.passages(collection.catalog.ids())
    assert names(collection, "which airline is buying new planes?") == ["jets.txt"]
    assert list(cache.glob("models/*/arrays.bin"))
