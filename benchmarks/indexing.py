"""`skmt index` beside Recoll's keyword-only indexing: wall time and memory, the better of two runs each."""

import sys
import tempfile
from operator import attrgetter
from pathlib import Path

from benchmarks.harness import CORPORA, SKMT, corpus_texts, measure, print_table, recoll, write_folder

RUNS = 2
_BY_TIME = attrgetter("seconds")


def compare(folder: Path, scratch: Path, engines: tuple[str, ...] = ("tantivy", "whoosh")) -> list[list[str]]:
    peer = min((recoll(folder, scratch / f"recoll-{run}") for run in range(RUNS)), key=_BY_TIME)
    rows = [["Recoll", f"{peer.seconds:.1f}", "1", f"{peer.cpu_seconds:.1f}", f"{peer.megabytes:.0f}", ""]]
    for engine in engines:
        homes = [scratch / f"{engine}-{run}" for run in range(RUNS)]
        cost = min((measure(SKMT, "--home", home, "index", folder, "--engine", engine) for home in homes), key=_BY_TIME)
        # The RDF store is loaded by the first query, or by an idle daemon.
        with_store = cost.seconds + measure(SKMT, "--home", homes[0], "sparql", "ASK {}").seconds
        rows.append(
            [
                f"SKMT, {engine}",
                *(f"{cost.seconds:.1f}", f"{cost.seconds / peer.seconds:.2f}", f"{cost.cpu_seconds:.1f}"),
                *(f"{cost.megabytes:.0f}", f"{with_store:.1f} ({with_store / peer.seconds:.2f} ×)"),
            ]
        )
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        one_file = write_folder(scratch / "one", ["A first text about Paris."])
        first = measure(
            SKMT, "--home", scratch / "first", "index", one_file, env={"SKMT_CACHE": str(scratch / "cache")}
        )
        print(f"First run, with all compilation: {first.seconds:.1f} s, {first.megabytes:.0f} MB\n")
        measure(SKMT, "--home", scratch / "warm", "index", one_file)
        for corpus in sys.argv[1:] or CORPORA:
            (scratch / corpus).mkdir()
            folder = write_folder(scratch / corpus / "files", corpus_texts(corpus))
            header = [corpus, "Seconds", "× Recoll", "CPU seconds", "MB", "With the RDF store loaded"]
            print_table(header, compare(folder, scratch / corpus))


if __name__ == "__main__":
    main()
