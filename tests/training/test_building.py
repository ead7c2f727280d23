"""`python -m training` runs what is stale, in order, and data sets are verified before they are read."""

import ast
import os
import shutil
import subprocess
import sys
from pkgutil import resolve_name

import pytest

from ontology.errors import SkmtError
from training.building import ROOT, Build
from training.datasets import EVALUATION
from training.datasets.manifest import checksum, data_sets, verified_folder

STEPS = """
[upper]
module = "training.upper"
data = ["evaluation/words"]
writes = ["upper.txt"]

[joined]
module = "training.joined"
needs = ["upper"]
reads = ["ending.txt"]
writes = ["joined.txt"]
"""
FILES = {
    "training/steps.toml": STEPS,
    "training/case.py": "change = str.upper\n",
    "training/upper.py": "from training.case import change\nfrom training.datasets import EVALUATION\n"
    "print(change((EVALUATION / 'words/all.txt').read_text()), end='', file=open('upper.txt', 'w'))\n",
    "training/joined.py": "text = open('upper.txt').read() + open('ending.txt').read()\n"
    "print(text, end='', file=open('joined.txt', 'w'))\n",
    "ending.txt": "!",
    "data/evaluation/words/all.txt": "owl",
}


@pytest.fixture
def project(tmp_path):
    """The real command, with two small steps."""
    copied = ["__init__.py", "__main__.py", "building.py", "datasets/__init__.py", "datasets/manifest.py"]
    for name, text in (FILES | {f"training/{each}": (ROOT / "training" / each).read_text() for each in copied}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "training/datasets/manifest.toml").write_text(
        '[evaluation.words]\nsource = "owner/words"\nlicence = "CC0"\n'
        f'sha256 = "{checksum(tmp_path / "data/evaluation/words")}"\n'
    )
    return tmp_path


def train(project, *arguments, status=0):
    env = os.environ | {"SKMT_DATA": str(project / "data"), "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "training", *arguments]
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def test_only_what_a_change_reaches_is_rebuilt(project):
    assert train(project) == "upper: running\njoined: running\n"
    assert train(project) == "upper: current\njoined: current\n"
    (project / "ending.txt").write_text("?")
    assert train(project, "--list").split() == ["upper", "current", "joined", "changed:", "ending.txt"]
    assert train(project) == "upper: current\njoined: running\n"
    (project / "training/case.py").write_text("change = str.upper  # The same model.\n")
    assert train(project) == "upper: running\njoined: current\n"
    (project / "training/case.py").write_text("change = str.title\n")
    assert train(project) == "upper: running\njoined: running\n"
    assert (project / "joined.txt").read_text() == "Owl?"
    (project / "upper.txt").write_text("edited")
    assert train(project) == "upper: running\njoined: current\n"
    assert train(project, "joined") == "joined: running\n"


def test_a_failed_step_is_not_recorded(project):
    assert "The step joined failed" in train(project, "joined", status=1)
    assert train(project, "--list").count("no run is recorded") == 2


def test_other_data_than_the_listed_is_refused_before_any_step(project):
    (project / "data/evaluation/words/all.txt").write_text("fowl")
    assert "is not the data set that manifest.toml lists" in train(project, status=1)
    shutil.rmtree(project / "data")
    assert "It comes from owner/words" in train(project, status=1)
    assert not (project / "upper.txt").exists()


def test_a_step_cannot_come_before_one_that_it_needs(project):
    (project / "training/steps.toml").write_text(STEPS.replace('data = ["evaluation/words"]', 'needs = ["joined"]'))
    assert "put joined before upper" in train(project, status=1)


def test_data_is_found_by_the_variable_alone(monkeypatch):
    monkeypatch.delenv("SKMT_DATA", raising=False)
    with pytest.raises(SkmtError, match="Set SKMT_DATA"):
        EVALUATION / "reuters"


def test_the_steps_name_real_files_and_listed_data():
    for step in Build().steps.values():
        paths = [step.module.replace(".", "/") + ".py", *step.reads, *step.writes]
        assert [path for path in paths if not (ROOT / path).exists()] == []
        assert set(step.data) <= {f"{group}/{name}" for group, sets in data_sets().items() for name in sets}


def test_the_product_has_all_that_the_steps_import():
    # They cannot be imported themselves without PyTorch.
    nodes = (node for path in (ROOT / "training").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    names = {f"{node.module}.{each.name}" for node in imports for each in node.names}
    assert len([resolve_name(name) for name in names if name.startswith(("ontology.", "skmt.", "indexer."))]) > 100


def test_every_shipped_network_has_a_step():
    written = {path for step in Build().steps.values() for path in step.writes}
    shipped = (path for top in ("ontology", "skmt", "indexer") for path in (ROOT / top).rglob("*.npz"))
    assert {path.relative_to(ROOT).as_posix() for path in shipped} <= written


def test_the_data_sets_are_those_listed(data):
    for group, sets in data_sets().items():
        assert [verified_folder(group, name) for name in sets] == [data.absolute() / group / name for name in sets]
