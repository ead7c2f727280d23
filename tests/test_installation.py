import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.driving import write

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_the_wheel_holds_all_it_needs_and_works_outside_the_checkout(tmp_path):
    files = [name for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0") if (ROOT / name).is_file()]
    source = write(tmp_path / "source", {name: (ROOT / name).read_bytes() for name in files})
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packaged = {name for name in files if name.startswith(("ontology/", "skmt/", "indexer/", "webui/"))}
        assert packaged | {"ontology/data/wordnet.zip"} <= set(archive.namelist())

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python, skmt = tmp_path / "venv/bin/python", tmp_path / "venv/bin/skmt"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", wheel)
    # The dependencies are borrowed from this environment; its link to the checkout is not followed.
    write(next(tmp_path.glob("venv/lib/*/site-packages")), {"borrowed.pth": sysconfig.get_path("purelib")})
    assert "venv" in run(python, "-c", "import skmt; print(skmt.__file__)", cwd=tmp_path).removeprefix(str(tmp_path))
    run(skmt, "index", write(tmp_path / "docs", {"a.txt": "She parked the automobile outside."}), cwd=tmp_path)
    assert json.loads(run(skmt, "search", "is:wn:car.n.01", "--json", cwd=tmp_path))["total"] == 1
