"""`skmt search` for keywords from a cold process, on each local engine: `python -m benchmarks.cold_search`."""

import compileall
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import ontology
import skmt
from benchmarks.harness import SKMT, corpus_texts, measure, print_table, write_folder

_STORIES = 5000
_QUERIES = ["oil", "wheat", "dividend", "japan", "merger", "oil price", "interest rates", '"net loss"', "bank -loan"]
"""Each finds ten stories or more. Fewer would be followed by the closest ones, which needs the tagger."""


def _row(name: str, *command: object) -> list[str]:
    costs = [measure(*command, query) for query in 3 * _QUERIES]
    return [name, f"{median(each.seconds for each in costs):.3f}", f"{median(each.cpu_seconds for each in costs):.2f}"]


def main() -> None:
    os.environ["SKMT_QUICK"] = "1"
    for package in (ontology, skmt):  # As an installer does.
        compileall.compile_dir(package.__path__[0], quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        command = SKMT, "--home", Path(scratch, "home")
        measure(*command, "index", write_folder(Path(scratch, "stories"), corpus_texts("reuters")[:_STORIES]))
        rows = [_row("Whoosh", *command, "search")]
        measure(*command, "reindex", "--engine", "tantivy")
        rows += [_row("Tantivy", *command, "search"), _row("Importing NumPy", sys.executable, "-c", "import numpy")]
    print_table(["Median", "Seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
