"""What all the commands share: help, --home, typing mistakes and Ctrl-C."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import skmt
from scripts.cli_reference import contexts
from skmt.cli import cli
from tests.conftest import run_skmt
from tests.driving import write


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("words", ["--home {} source list", "source --home={} list", "source list --home {}"])
def test_home_may_stand_anywhere(words, home, tmp_path):
    skmt.open(tmp_path / "other")
    assert run(*words.format(tmp_path / "other").split()).exit_code == 0
    assert not home.exists()


def test_home_without_a_folder_is_wrong_usage():
    assert run("status", "--home").exit_code == 2


def test_a_mistyped_command_is_offered_the_right_one():
    assert "'search'" in run("serach", "oil").stderr


@pytest.mark.parametrize("group", [(), ("ontology",), ("classify",)])
def test_help_cuts_no_summary_short(group):
    listing = run(*group, "-h").stdout.partition("Commands:")[2]
    assert listing and "..." not in listing


def test_a_word_to_leave_out_is_no_call_for_help():
    skmt.open()
    assert json.loads(run("search", "oil", "-heating", "--json").stdout)["total"] == 0


def test_ctrl_c_during_the_imports_gives_no_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "first", {"click.py": "raise KeyboardInterrupt"})))
    assert run_skmt("status", status=1).stderr.strip() == "Aborted!"


def test_the_package_runs_as_a_module():
    assert subprocess.check_output([sys.executable, "-m", "skmt", "--version"], text=True).startswith("skmt, version")


def test_indexing_one_source_lists_no_failures_of_another(tmp_path):
    assert "broken.pdf" in run_skmt("index", write(tmp_path / "a", {"broken.pdf": "%PDF-1.7"}), "--workers", 1).stdout
    assert "broken" not in run_skmt("index", write(tmp_path / "b", {"fine.txt": "An owl."}), "--workers", 1).stdout


def test_every_command_that_ends_prints_json_if_asked(tmp_path):
    commands = [each.command for each in contexts(cli, "skmt") if not hasattr(each.command, "commands")]
    lacking = {each.name for each in commands if sum("--json" in option.opts for option in each.params) != 1}
    assert lacking == {"serve", "daemon", "mcp"}

    def printed(*arguments):
        return json.loads(run_skmt(*arguments, "--json").stdout)

    folder = write(tmp_path / "a", {"owl.txt": "An owl hunts mice."})
    assert str(folder) in printed("source", "add", folder)["messages"][0]
    assert [job["state"] for job in printed("index", "--workers", 1)] == ["done"]
    for arguments in (["check"], ["reindex"], ["backup", tmp_path / "saved.zip"]):
        assert printed(*arguments)["messages"]
    assert "owl.txt" in json.dumps(printed("export"))
    [pair] = printed("related", "owl", "bird")
    assert (pair["a"], pair["b"]) == ("owl", "bird") and pair["score"] > 0.3


def test_an_export_cannot_replace_the_catalog(home):
    skmt.open().close()
    before = (home / "catalog.sqlite").read_bytes()
    assert run("export", "-o", home / "catalog.sqlite").exit_code == 2
    assert (home / "catalog.sqlite").read_bytes() == before
