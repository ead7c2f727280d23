"""`skmt classify`, and the labels in search."""

import json

from tests.categories import ARTICLE, PRODUCT, SUBJECTS, UNSEEN, json_lines
from tests.conftest import run_skmt
from tests.driving import index, names, write


def test_train_predict_apply_and_remove(home, tmp_path):
    files = {f"{label}.txt": text for label, text in UNSEEN.items()} | {"rant.txt": "I hate this awful, ugly violin."}
    collection, _ = index(home, write(tmp_path / "files", files | {"boot.html": PRODUCT, "river.html": ARTICLE}))
    (tmp_path / "files").rename(tmp_path / "unplugged")
    assert "macro F1 1.000" in run_skmt("classify", "train", "mine", "-", input=json_lines(SUBJECTS)).stdout

    asked = '{"id": 7, "text": "A giraffe"}\nnonsense\n{"id": "x", "title": "A cello", "text": ""}\n'
    done = run_skmt("classify", "predict", "mine", "-", input=asked, status=1)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["id"], line["label"]) for line in lines] == [(7, "animals"), (None, None), ("x", "music")]
    assert "Line 2" in done.stderr and lines[0].keys() == {"id", "label", "score"}

    run_skmt("classify", "apply", "mine")
    assert names(collection, "class:mine/music") == names(collection, "class:Music") == ["music.txt", "rant.txt"]
    assert (names(collection, "sentiment:negative"), names(collection, "genre:product")) == (
        ["rant.txt"],
        ["boot.html"],
    )
    facet = collection.search("").facets["class"]
    assert {(value.label, value.parent) for value in facet} == {(label, "mine") for label in UNSEEN}
    assert all(len(names(collection, value.query)) == value.count for value in facet)

    run_skmt("classify", "remove", "mine")
    assert "class" not in collection.search("").facets


def test_own_genres_replace_the_shipped_ones(tmp_path):
    kinds = {"essay": ARTICLE, "shop": PRODUCT}
    pages = {f"{kind}/{n}.html": html.replace("</h1>", f" {n}</h1>") for kind, html in kinds.items() for n in range(3)}
    root = write(tmp_path / "pages", pages | {"essay/note.txt": "A plain note on the river."})
    run_skmt("classify", "train", "kinds", root)
    run_skmt("classify", "apply", "kinds", "--as", "genre")
    reports = json.loads(run_skmt("analyze", root / "shop/0.html", root / "essay/note.txt", "--json").stdout)
    assert [report["genre"] for report in reports] == ["shop", None]
