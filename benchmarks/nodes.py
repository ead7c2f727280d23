"""OpenSearch nodes on loopback, for the tests and benchmarks, from the conda environment that SKMT_OPENSEARCH names."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

INSTALLATION = os.environ.get("SKMT_OPENSEARCH", "")
QUICK_START = ("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
_SECONDS_TO_START = 300


@dataclass(frozen=True, slots=True)
class Node:
    address: str
    transport: str
    process: "subprocess.Popen[bytes]"

    def ask(self, method: str, path: str, body: object = None) -> Any:
        response = requests.request(method, self.address + path, json=body, timeout=120)
        response.raise_for_status()
        return response.json()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running_node(jvm_options: tuple[str, ...] = QUICK_START, joining: Node | None = None) -> Iterator[Node]:
    """The manager of a new cluster, or a further data node for that of `joining`."""
    # OpenSearch refuses to run as root.
    user = "nobody" if os.getuid() == 0 else None
    # Conda leaves this empty folder out, and that user could not make it.
    Path(INSTALLATION, "libexec/opensearch/plugins").mkdir(exist_ok=True)
    port, transport_port = free_port(), free_port()
    with tempfile.TemporaryDirectory(prefix="skmt-node-") as name:
        folder = Path(name)
        role = "node.roles: [data]" if joining else f"cluster.initial_cluster_manager_nodes: [node-{port}]"
        (folder / "opensearch.yml").write_text(
            f"node.name: node-{port}\nnetwork.host: 127.0.0.1\nhttp.port: {port}\ntransport.port: {transport_port}\n"
            f"discovery.seed_hosts: [{repr(joining.transport) if joining else ''}]\n{role}\n"
            f"path.data: {folder}/data\npath.logs: {folder}/logs\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        (folder / "jvm.options").write_text(
            "\n".join([*jvm_options, "-javaagent:agent/opensearch-agent.jar", f"-Djava.io.tmpdir={folder}"])
        )
        (folder / "log4j2.properties").write_text(
            "appender.out.type = Console\nappender.out.name = out\n"
            "rootLogger.level = warn\nrootLogger.appenderRef.out.ref = out\n"
        )
        if user:
            shutil.chown(folder, user)
        places = {"JAVA_HOME": f"{INSTALLATION}/lib/jvm", "PATH_CONF": name, "TMPDIR": name}
        environment = {"PATH": os.defpath} | {f"OPENSEARCH_{key}": value for key, value in places.items()}
        with (
            (folder / "output").open("wb") as output,
            subprocess.Popen(
                f"{INSTALLATION}/bin/opensearch", stdout=output, stderr=output, cwd=folder, env=environment, user=user
            ) as process,
        ):
            try:
                node = Node(f"http://127.0.0.1:{port}", f"127.0.0.1:{transport_port}", process)
                if not _becomes_ready(node):
                    raise RuntimeError(f"OpenSearch did not start: {(folder / 'output').read_text()[-3000:]}")
                yield node
            finally:
                process.kill()


def _becomes_ready(node: Node) -> bool:
    deadline = time.monotonic() + _SECONDS_TO_START
    while node.process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            return bool(node.ask("GET", "/_cluster/health?wait_for_events=languid"))
        time.sleep(0.2)
    return False
