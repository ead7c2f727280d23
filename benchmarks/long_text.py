"""What one long log adds to the time and the memory of each way to search or read it.

python -m benchmarks.long_text [--megabytes N] [--home FOLDER]

Each request is made twice: of a short log, and of a long one with the same last line. The collection is kept in FOLDER.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import skmt
from benchmarks.harness import SKMT, measure, print_table
from benchmarks.serving import Server, serving

_SHORT_BYTES = 100_000
_QUERIES = {
    "A rare word, at the end": "walrus",
    "A common word": "request",
    "A rare phrase of common words": '"10.7.7.7"',
    "Two common words": "payment card",
    "A prefix": "ab*",
    "A concept": "is:wn:city.n.01",
    "A question": "what blocked the cooling pump?",
}
_EVENTS = [
    "INFO request {id} from {ip} served /api/orders/{number} in {short} ms",
    "INFO user {name} signed in from {ip} with session {id}",
    "DEBUG cache lookup for key {id} took {short} ms on the server in {city}",
    "WARN connection to the database at {ip} was slow, retry {short} of the queue",
    "ERROR payment {number} for {name} failed: the bank refused the card",
]
_NAMES = ["Maria Keller", "John Okafor", "Wei Zhang", "Laura Rossi", "Peter Novak"]
_CITIES = ["London", "Frankfurt", "Tokyo", "Chicago"]
_LAST_LINE = "FATAL the cooling pump at 10.7.7.7 was blocked by a walrus, reported Ingrid Volchenko in Lisbon\n"


def write_log(path: Path, size: int) -> None:
    chance, written = random.Random(0), 0
    with path.open("w") as file:
        while written < size:
            second = written // 600
            event = chance.choice(_EVENTS).format(
                id=f"{chance.getrandbits(48):012x}",
                ip=f"10.{chance.randrange(8, 256)}.{chance.randrange(256)}.{chance.randrange(256)}",
                number=chance.randrange(10**7),
                short=chance.randrange(900),
                name=chance.choice(_NAMES),
                city=chance.choice(_CITIES),
            )
            written += file.write(f"2024-03-01 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02} {event}\n")
        file.write(_LAST_LINE)


def _commands() -> Iterator[tuple[str, list[str]]]:
    yield from ((name, ["search", query]) for name, query in _QUERIES.items())
    yield "Passages", ["passages", _QUERIES["A question"]]


def _requests(document: int) -> Iterator[tuple[str, str, dict[str, str]]]:
    within = f"id:{document}"
    for name, query in _QUERIES.items():
        yield f"{name}, API", "/api/search", {"q": f"{query} {within}"}
        yield f"{name}, page", "/", {"q": f"{query} {within} -absent"}  # Another query, so that no cache answers.
        yield f"{name}, opening the document", f"/documents/{document}", {"q": query}
    yield "Passages, API", "/api/passages", {"q": f"why did the payment fail? {within}"}
    yield "A stretch of the text, API", f"/api/documents/{document}/text", {"start": "50000", "length": "10000"}
    for name in ("ingrid_volchenko", "maria_keller"):
        yield (
            f"Mentions of {name}, API",
            "/api/mentions",
            {"id": f"person:{name}", "q": within},
        )


def _of_command(home: Path, arguments: list[str]) -> tuple[float, float, float]:
    start = time.perf_counter()
    with subprocess.Popen([SKMT, "--home", home, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert not status
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def _of_request(server: Server, path: str, parameters: dict[str, str]) -> tuple[float, float, float]:
    """The memory is the server's peak so far."""
    process, start = psutil.Process(server.process.pid), time.perf_counter()
    before = sum(process.cpu_times()[:2])
    server.request("GET", path, params=parameters).raise_for_status()
    peak = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return time.perf_counter() - start, sum(process.cpu_times()[:2]) - before, int(peak) / 1e3


def _costs(home: Path, document: int) -> dict[str, tuple[float, float, float]]:
    costs = {f"{name}, command": _of_command(home, [*words, f"id:{document}"]) for name, words in _commands()}
    with serving(home) as server:
        server.wait_until_idle()
        for path in ("/", "/documents/1"):  # Libraries and templates are loaded on first use.
            server.request("GET", path, params={"q": "how is the server doing?"}).raise_for_status()
        return costs | {name: _of_request(server, *request) for name, *request in _requests(document)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=45)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    os.environ["SKMT_QUICK"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        home, documents = arguments.home or Path(scratch), []
        for name, size in {"short.log": _SHORT_BYTES, "long.log": arguments.megabytes * 10**6}.items():
            if not (path := home / "logs" / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_log(path, size)
                print(f"Indexed {name} in {measure(SKMT, '--home', home, 'index', path).seconds:.0f} s.")
            with skmt.open(home) as collection:
                documents.append(collection.catalog.find(path.absolute().as_uri()) or 0)
        short, long = (_costs(home, id) for id in documents)
    print_table(
        ["Short log / long log", "Seconds", "CPU seconds", "Peak MB"],
        (
            [
                name,
                *(
                    f"{a:.{digits}f} / {b:.{digits}f}"
                    for a, b, digits in zip(short[name], long[name], (2, 2, 0), strict=True)
                ),
            ]
            for name in short
        ),
    )


if __name__ == "__main__":
    main()
