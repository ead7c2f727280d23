"""Time every feature through each interface that has it, and rank the gaps: `python -m benchmarks.features [SIZE ...]`.

The documents are a random sample of English and Simple English Wikipedia, one to a file. The engine is left to choose
itself. It needs Recoll and Chromium; NLTK is measured too if NLTK_DATA is set, as for `benchmarks.tagging_speed`.
"""

import random
import sys
import tempfile
from pathlib import Path

import msgspec

from benchmarks.features.commands import Commands
from benchmarks.features.library import in_python
from benchmarks.features.report import print_gaps, print_timings
from benchmarks.features.server import client_of, in_the_page, over_http, undoing
from benchmarks.features.texts import on_one_text, starting
from benchmarks.features.timing import Timing, Timings
from benchmarks.search_speed import write_simplewiki
from training.datasets import EVALUATION, KNOWLEDGE, json_lines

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


def of_a_collection(scratch: Path, texts: list[str], examples: Path) -> Timings:
    commands = Commands(scratch, texts)
    yield from commands.reading()
    yield from in_python(commands.home, scratch)
    with client_of(commands.home) as client:
        yield from over_http(client)
        yield from in_the_page(client.server)
    yield from commands.relabelling(examples)
    with client_of(commands.home) as client:
        yield from undoing(client)
    yield from commands.removing()


def shown(timings: Timings) -> list[Timing]:
    """A run takes minutes, so each timing also goes to standard error as it is taken."""
    taken = []
    for each in timings:
        print(f"{each.seconds:8.3f}  {each.feature}, {each.interface}", file=sys.stderr)
        taken.append(each)
    return taken


def main() -> None:
    by_size = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        texts, examples = shuffled_texts(scratch), write_examples(scratch / "examples.jsonl")
        fixed = shown(starting(scratch, texts[:20_000])) + shown(on_one_text(scratch, texts[-5000:], examples))
        for size in sorted(map(int, sys.argv[1:])) or [100, 10_000, 100_000]:
            with tempfile.TemporaryDirectory() as folder:
                by_size[size] = shown(of_a_collection(Path(folder), texts[:size], examples))
    print_timings(fixed, by_size)
    print_gaps(fixed, by_size)


if __name__ == "__main__":
    main()
