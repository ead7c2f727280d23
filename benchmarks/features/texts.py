"""The features whose cost does not depend on the size of the collection."""

import os
from pathlib import Path
from urllib.parse import urlencode

import skmt
from benchmarks.extraction_folders import write_pdf
from benchmarks.features.server import client_of
from benchmarks.features.timing import WORDS, Timing, Timings, command, seconds, typical
from benchmarks.harness import SKMT, measure, recoll, write_folder
from benchmarks.serving import chromium, serving
from benchmarks.tagging_speed import Usual

_WORDS_A_TEXT = 500
_LINES_OF_A_LONG_PDF = 60_000


def starting(scratch: Path, texts: list[str]) -> Timings:
    home, one = scratch / "home", write_folder(scratch / "one", texts[:1])
    first = measure(SKMT, "--home", scratch / "first", "index", one, env={"SKMT_CACHE": str(scratch / "cache")})
    yield Timing("First run, which compiles the ontology", "command", first.seconds)
    command(scratch / "warm", "index", one)
    theirs = recoll(one, scratch / "recoll-one").seconds
    yield Timing("Index one file", "command", command(home, "index", one).seconds, "Recoll", theirs)
    yield Timing("Start-up", "command", typical(lambda _: command(home, "--version"), range(5)))

    def serve() -> None:
        with serving(home) as server:
            server.request("GET", "/").raise_for_status()

    yield Timing("Serve, until the first page, and stop", "command", seconds(serve))

    (scratch / "long").mkdir()
    running = " ".join(" ".join(texts).split())
    lines = (running[start : start + 100].strip() for start in range(0, 100 * _LINES_OF_A_LONG_PDF, 100))
    write_pdf(scratch / "long" / "book.pdf", "\n".join(lines))
    theirs = recoll(scratch / "long", scratch / "recoll-long").seconds
    ours = command(scratch / "book", "index", scratch / "long").seconds
    yield Timing("Index a PDF of 1,000 pages", "command", ours, "Recoll", theirs)


def on_one_text(scratch: Path, texts: list[str], examples: Path) -> Timings:
    home = scratch / "home"
    long = [" ".join(words[:_WORDS_A_TEXT]) for text in texts if len(words := text.split()) >= _WORDS_A_TEXT]
    some, others = long[:9], long[9:18]
    files = sorted(write_folder(scratch / "texts", some[:3]).rglob("*.txt"))
    tag, analyse, relate, classify = "Tag 500 words", "Analyse 500 words", "Relate two words", "Classify 500 words"

    train = "Train a classifier on 1,000 texts"
    yield Timing(train, "command", command(home, "classify", "train", "desk", examples).seconds)
    yield Timing(tag, "command", typical(lambda file: command(home, "tag", file), files))
    yield Timing(analyse, "command", typical(lambda file: command(home, "analyze", file), files))
    yield Timing(relate, "command", typical(lambda word: command(home, "related", word, "king"), WORDS))
    yield Timing(classify, "command", typical(lambda file: command(home, "classify", "predict", "desk", file), files))

    usual = Usual(Path(os.environ["NLTK_DATA"])) if "NLTK_DATA" in os.environ else None
    theirs = typical(lambda text: usual.seconds([text]), some) if usual else 0
    yield Timing(tag, "Python", typical(lambda text: skmt.tag(text, home=home), some), "NLTK", theirs)
    yield Timing(analyse, "Python", typical(lambda text: skmt.analyze(text, home=home), others))
    yield Timing(relate, "Python", typical(lambda word: skmt.related(word, "king", home=home), WORDS))

    with client_of(home) as client, chromium() as browser:
        post, server = client.post, client.server
        upload = {"params": {"name": "other"}, "data": examples.read_bytes()}
        for feature, took in {
            tag: typical(lambda text: post("/api/tag", text=text), some),
            analyse: typical(lambda text: post("/api/analyze", text=text), others),
            relate: typical(lambda word: client.get("/api/related", a=word, b="king"), WORDS),
            classify: typical(lambda text: post("/api/classify", name="desk", documents=[{"text": text}]), some),
            train: seconds(lambda: server.request("POST", "/api/classifiers", **upload).raise_for_status()),
        }.items():
            yield Timing(feature, "HTTP", took)
        page = browser.new_page()
        page.goto(server.link("/workbench"))

        def in_the_workbench(text: str) -> None:
            assert page.goto(f"{server.root}/workbench?{urlencode({'text': text})}")

        yield Timing(tag, "page", typical(in_the_workbench, long[18:27]))
