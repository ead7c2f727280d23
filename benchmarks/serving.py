"""A real `skmt serve` and a real browser, for the web benchmark and the browser tests."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import SKMT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Without these, Chromium calls its maker's servers in the background.
_FLAGS = [
    "--no-first-run",
    *(f"--disable-{each}" for each in "gpu quic background-networking component-update sync".split()),
]


@dataclass(frozen=True, slots=True)
class Server:
    process: "subprocess.Popen[str]"
    root: str
    token: str

    def link(self, path: str = "/") -> str:
        return f"{self.root}{path}{'&' if '?' in path else '?'}token={self.token}"

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        with requests.Session() as session:
            session.trust_env = False
            headers = {"Authorization": f"Bearer {self.token}"}
            return session.request(method, self.root + path, headers=headers, timeout=300, **options)

    def busy(self) -> bool:
        return bool(self.request("GET", "/api/activity").json()["jobs"])

    def wait_until_idle(self, seconds: float = 600) -> None:
        deadline = time.monotonic() + seconds
        while self.busy():
            if time.monotonic() > deadline:
                raise TimeoutError("The server is still indexing.")
            time.sleep(0.1)


@contextmanager
def serving(home: Path, *arguments: object, port: int | None = 0) -> Iterator[Server]:
    command = [SKMT, "serve", "--no-browser", *([] if port is None else ["--port", port]), *arguments]
    environment = os.environ | {"SKMT_HOME": str(home)}
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert process.stdout
            root, token = process.stdout.readline().split()[-1].split("/?token=")
            yield Server(process, root, token)
        finally:
            process.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS) as browser:
        yield browser
