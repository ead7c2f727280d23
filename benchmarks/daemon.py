"""Keeping a large folder up to date: a rescan beside Recoll's, the delay of a change, and the cost of idling."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import skmt
from benchmarks.harness import SKMT, measure, print_table, recoll, write_folder

IDLE_SECONDS = 30


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children(recursive=True)])


def delay_of_a_change(home: Path, file: Path, word: str) -> float:
    with skmt.open(home) as collection:
        file.write_text(f"The file now says {word}.")
        start = time.perf_counter()
        while not collection.searcher.count(word):
            time.sleep(0.02)
        return time.perf_counter() - start


def main() -> None:
    files = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as name:
        scratch, home = Path(name), Path(name, "home")
        folder = write_folder(scratch / "files", (f"Note {number} on the price of wheat." for number in range(files)))
        recoll(folder, scratch / "recoll")
        measure(SKMT, "--home", home, "index", folder)
        measure(SKMT, "--home", home, "sparql", "ASK {}")
        theirs = min(recoll(folder, scratch / "recoll").seconds for _ in range(3))
        ours = min(measure(SKMT, "--home", home, "index").seconds for _ in range(3))

        with subprocess.Popen([SKMT, "--home", home, "daemon"], stderr=subprocess.DEVNULL) as daemon:
            time.sleep(5 + 3 * ours)
            before = cpu_seconds(psutil.Process(daemon.pid))
            time.sleep(IDLE_SECONDS)
            idle = (cpu_seconds(psutil.Process(daemon.pid)) - before) / IDLE_SECONDS
            delays = [delay_of_a_change(home, next(folder.glob("*/*")), f"novelty{each}") for each in range(5)]
            daemon.terminate()
    print_table(
        [f"{files:,} files", "Measured"],
        [
            ["Rescan with nothing changed", f"{ours:.2f} s; Recoll {theirs:.2f} s ({ours / theirs:.2f} ×)"],
            ["A changed file is searchable after", f"{median(delays):.2f} s (median); {max(delays):.2f} s (worst)"],
            ["An idle daemon uses", f"{idle:.2%} of a core"],
        ],
    )


if __name__ == "__main__":
    main()
