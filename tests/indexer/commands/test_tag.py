"""`skmt tag`, as scripts use it."""

import json
import subprocess

import pytest

from tests.conftest import SKMT, run_skmt

TEXT = "  The café in Tokyo sells coffee."


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_has_the_documented_shape_and_offsets():
    (result,) = lines_of(run_skmt("tag", "-", "--json", "--top", "1", input=TEXT))
    tokyo = result["mentions"][1]
    assert tokyo.pop("score") > 0.7
    assert tokyo == {"start": 14, "end": 19, "text": "Tokyo", "id": "wn:tokyo.n.01", "label": "Tokyo", "named": True}
    assert result["language"] == "en" and len(result["terms"]) == 1
    assert [tag.keys() for tag in result["tags"]] == [{"id", "label", "parent", "weight"}]


def test_a_page_is_extracted_and_its_text_comes_with_the_offsets(tmp_path):
    (tmp_path / "page.html").write_text("<html><title>Trip</title><p>We flew to <b>Tokyo</b>.</p></html>")
    (result,) = lines_of(run_skmt("tag", tmp_path / "page.html", "--json"))
    assert "Tokyo" in [result["text"][each["start"] : each["end"]] for each in result["mentions"]]
    assert "Tokyo (national capital)" in run_skmt("tag", tmp_path / "page.html").stdout


def test_a_file_that_cannot_be_read_gets_one_line(tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4\n1 0")
    assert run_skmt("tag", tmp_path / "cut.pdf", status=1).stderr.count("\n") == 1


def test_bad_lines_keep_their_places_and_fail_the_run():
    lines = [
        '{"id": "a", "text": "Tokyo", "title": null},',
        "not json",
        '{"id": "c"}',
        '{"id": "d", "text": "bank", "spans": [{"start": 2, "end": 9}]}',
        "",
        '{"id": 5, "text": "\\ud800 They book.", "title": NaN, "spans": [{"start": 7, "end": 11, "lemma": "book"}]}',
    ]
    done = run_skmt("tag", "--jsonl", "-", input="\n".join(lines), status=1)
    results = lines_of(done)
    assert [each["id"] for each in results] == ["a", None, "c", "d", 5]
    assert [each.get("error", "")[:6] for each in results] == ["", "Line 2", "Line 3", "Line 4", ""]
    assert "`text`" in results[2]["error"] and results[4]["mentions"][0]["text"] == "book"
    assert "Line 2: not JSON" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_records_as_windows_saves_them(tmp_path, encoding):
    line = json.dumps({"id": 1, "text": TEXT}, ensure_ascii=False) + "\r\n"
    (tmp_path / "in.jsonl").write_bytes((line * 2).encode(encoding))
    results = lines_of(run_skmt("tag", "--jsonl", tmp_path / "in.jsonl", "--ontology", "wordnet"))
    assert [each["mentions"][0]["text"] for each in results] == ["café"] * 2


def test_workers_keep_the_order(tmp_path):
    records = [{"id": number, "text": "Tokyo", "unused": "x" * 100_000} for number in range(50)]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    results = lines_of(run_skmt("tag", "--jsonl", tmp_path / "in.jsonl", "--workers", "2"))
    assert [(each["id"], len(each["mentions"])) for each in results] == [(number, 1) for number in range(50)]


def test_a_program_may_wait_for_each_answer():
    with subprocess.Popen([SKMT, "tag", "--jsonl", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in range(2):
            process.stdin.write(b'{"id": %d, "text": "Tokyo"}\n' % number)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["id"] == number
