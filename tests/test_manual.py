"""The manual stays true: its commands run, its links lead somewhere, and the reference is current."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from scripts import cli_reference
from skmt.cli import cli
from tests.driving import index

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted(ROOT.glob("docs/*.md"))]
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
        command, rest = cli, arguments
        while True:
            context = click.Context(command)
            rest = command.make_parser(context).parse_args(list(rest))[1]
            if not isinstance(command, click.Group):
                break
            _, command, rest = command.resolve_command(context, rest)
        needs_a_file = any(re.fullmatch(r"-|\S+\.(rq|tsv|txt)", each) for each in arguments)
        if arguments[0] in READING and not needs_a_file:
            result = CliRunner().invoke(cli, ["--home", str(demo), *arguments], catch_exceptions=False)
            assert result.exit_code == 0, (arguments, result.output)


def test_the_python_examples_run(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKMT_HOME", str(demo))
    names = {}
    exec("\n".join(blocks(ROOT / "docs/python.md", "python")), names)
    assert names["results"].total > 0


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
