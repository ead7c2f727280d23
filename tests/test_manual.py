"""The manual stays true: its commands run, its links lead somewhere, and the reference is current."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from benchmarks.serving import serving
from ontology.files import cache_folder
from scripts import cli_reference
from skmt.cli import cli
from tests.conftest import SKMT
from tests.driving import index, write

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
READING = {"search", "suggest", "status", "export", "sparql", "related", "check"}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def commands(page):
    """The arguments of each `skmt` command in a page's shell examples."""
    for block in blocks(page, "(?:sh|console)"):
        for match in re.finditer(r"(?m)^(?:\$ )?skmt ((?:'[^']*'|\"[^\"]*\"|\\\n|[^\n'\"|>&#])*)", block):
            yield shlex.split(match[1].replace("\\\n", " "))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("manual") / "home"
    index(home, shutil.copytree(ROOT / "webui/data/demo", home.with_name("demo")))
    return home


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_commands_are_valid_and_those_that_only_read_run(page, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments in commands(page):
        command, rest, context = cli, arguments, None
        while True:
            # Click keeps the help option of a command's first context, so this must be the real one.
            context = click.Context(command, context, **command.context_settings)
            rest = command.make_parser(context).parse_args(list(rest))[1]
            if not isinstance(command, click.Group):
                break
            _, command, rest = command.resolve_command(context, rest)
        needs_a_file = any(re.fullmatch(r"-|\S+\.(rq|tsv|txt)", each) for each in arguments)
        if arguments[0] in READING and not needs_a_file:
            result = CliRunner().invoke(cli, ["--home", str(demo), *arguments], catch_exceptions=False)
            assert result.exit_code == 0, (arguments, result.output)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs a script for a user whose ~/Documents is the demo. The ontology's cache stays where it is."""
    monkeypatch.setenv("SKMT_CACHE", str(cache_folder()))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{Path(SKMT).parent}{os.pathsep}{os.environ['PATH']}")
    shutil.copytree(ROOT / "webui/data/demo", tmp_path / "Documents")
    return lambda script: subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True, timeout=300)


def test_the_readmes_commands_run_one_after_another(shell, tmp_path):
    """Without the web site and the server, which have their own tests."""
    script = re.sub(r"https://\S+|(?m:^skmt serve.*)", "", blocks(ROOT / "README.md", "sh")[1])
    write(tmp_path, {"report.pdf": "A file is read by its content. This one is about Tokyo."})
    printed = shell(script)
    assert "→ capital" in printed and "wn:tokyo.n.01" in printed
    assert (tmp_path / "corpus.ttl").stat().st_size and (tmp_path / "collection.zip").exists()


def test_the_requests_in_the_api_page_succeed(shell, home, tmp_path, monkeypatch):
    write(tmp_path, {"terms.csv": "label,parent\nnight train,wn:train.n.01\n"})
    with serving(home) as server:
        monkeypatch.setenv("SKMT_TOKEN", server.token)
        script = "api()" + blocks(ROOT / "docs/api.md", "sh")[0].partition("api()")[2]
        printed = shell(script.replace("http://127.0.0.1:8765", server.root))
    assert '"error"' not in printed and '"layer"' in printed


def test_the_readme_shows_what_the_demo_gives(demo):
    for example in blocks(ROOT / "README.md", "console")[0].split("\n\n"):
        command, *lines = example.splitlines()
        printed = CliRunner().invoke(cli, ["--home", str(demo), *shlex.split(command)[2:]]).output
        assert all(line in printed for line in lines), printed


def test_the_python_examples_run(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKMT_HOME", str(demo))
    exec("\n".join(blocks(ROOT / "docs/python.md", "python")), {})
    assert (tmp_path / "corpus.ttl").stat().st_size


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page


def test_the_reference_is_current_and_explains_every_command_and_option():
    assert cli_reference.TARGET.read_text() == cli_reference.reference(), "run scripts/cli_reference.py"
    for context in cli_reference.contexts(cli, "skmt"):
        assert context.command.help, context.command_path
        assert all(each.help for each in context.command.params if isinstance(each, click.Option)), context.command_path
