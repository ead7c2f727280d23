"""Time every feature through each interface that has it, and rank the gaps.

python -m benchmarks.features [SIZE ...] [--only PART ...] [--no-peers] [--close-reading]

The documents are a random sample of English and Simple English Wikipedia, one to a file. The engine is left to choose
itself. The peers need Recoll, and the page Chromium; NLTK is measured if NLTK_DATA is set, as for `tagging_speed`.
"""

import argparse
import os
import random
import sys
import tempfile
from pathlib import Path

import msgspec

from benchmarks.features.assistant import as_an_assistant
from benchmarks.features.commands import Commands
from benchmarks.features.library import in_python, rdf_in_python
from benchmarks.features.report import print_gaps, print_timings
from benchmarks.features.server import client_of, in_the_page, over_http, rdf_over_http, undoing
from benchmarks.features.texts import on_one_text, starting
from benchmarks.features.timing import Timing, Timings
from benchmarks.search_speed import write_simplewiki
from training.datasets import EVALUATION, KNOWLEDGE, json_lines

PARTS = ["texts", "commands", "python", "rdf", "upkeep", "http", "page", "mcp", "retagging"]
_EXAMPLES = 1000


def shuffled_texts(scratch: Path) -> list[str]:
    with write_simplewiki(scratch / "simple.jsonl").open("rb") as lines:
        texts = [msgspec.json.decode(line)["text"] for line in lines]
    texts += (each["text"] for each in json_lines(KNOWLEDGE / "enwiki-2019-leads/enwiki-20190720-leads.jsonl.xz"))
    return random.Random(0).sample(texts, len(texts))


def write_examples(path: Path) -> Path:
    stories = [each for file in sorted((EVALUATION / "topics-bbc-news").glob("*.xz")) for each in json_lines(file)]
    path.write_bytes(msgspec.json.Encoder().encode_lines(random.Random(0).sample(stories, _EXAMPLES)))
    return path


def of_a_collection(scratch: Path, texts: list[str], examples: Path, parts: list[str], *, peers: bool) -> Timings:
    commands = Commands(scratch, texts, peers=peers)
    yield from commands.indexing()
    if "commands" in parts:
        yield from commands.reading()
    if "python" in parts:
        yield from in_python(commands.home, scratch, peers=peers)
    if "rdf" in parts:
        yield from commands.rdf()
        yield from rdf_in_python(commands.home, peers=peers)
    if "upkeep" in parts:
        yield from commands.upkeep()
    if {"http", "page", "rdf"}.intersection(parts):
        with client_of(commands.home) as client:
            yield from over_http(client) if "http" in parts else ()
            yield from rdf_over_http(client) if "rdf" in parts else ()
            yield from in_the_page(client.server) if "page" in parts else ()
    if "mcp" in parts:
        yield from as_an_assistant(commands.home)
    if "retagging" in parts:
        yield from commands.relabelling(examples)
    if {"retagging", "upkeep"}.intersection(parts):
        with client_of(commands.home) as client:
            yield from undoing(client, retagged="retagging" in parts)
    if "upkeep" in parts:
        yield from commands.removing()


def shown(timings: Timings) -> list[Timing]:
    """A run takes minutes, so each timing also goes to standard error as it is taken."""
    taken = []
    for each in timings:
        print(f"{each.seconds:8.3f}  {each.feature}, {each.interface}", file=sys.stderr)
        taken.append(each)
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 10_000, 100_000], metavar="SIZE")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="Indexing is always timed.")
    parser.add_argument("--no-peers", dest="peers", action="store_false", help="The part `texts` keeps them.")
    parser.add_argument("--close-reading", action="store_true", help="It takes most of the time.")
    arguments, by_size, fixed = parser.parse_args(), {}, []
    os.environ["SKMT_QUICK"] = "0" if arguments.close_reading else "1"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        texts, examples = shuffled_texts(scratch), write_examples(scratch / "examples.jsonl")
        if "texts" in arguments.only:
            fixed = shown(starting(scratch, texts[:20_000])) + shown(on_one_text(scratch, texts[-5000:], examples))
        for size in sorted(arguments.sizes):
            with tempfile.TemporaryDirectory() as folder:
                timings = of_a_collection(Path(folder), texts[:size], examples, arguments.only, peers=arguments.peers)
                by_size[size] = shown(timings)
    print_timings(fixed, by_size)
    print_gaps(fixed, by_size)


if __name__ == "__main__":
    main()
