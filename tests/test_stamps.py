"""What is stored is found stale when the code or the models that made it change."""

import ast
import shutil
from pathlib import Path

import pytest

from ontology.arrays import hashing
from ontology.arrays.hashing import shipped_digest, shipped_files, word_hash
from ontology.store import loading
from skmt.analyses.evidence import Evidence
from skmt.analyses.labelling import Labeller, labelling_version
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger
from skmt.tagger.text import stored_cache
from skmt.tagger.version import tagger_version

ROOT = Path(__file__).parents[1]
# Each is a stamp, and the digest of the output under it.
TAGS = ("02c4d8fddaa6c37c", "6bd0e4953ba75e25")
LABELS = ("78a403b7d189a239", "c1fa7898d6f18948")

TEXTS = [
    Text(
        "The central bank raised interest rates today, and shares of Exxon Corp fell in New York. President Barack "
        "H. Obama told the International Monetary Fund (IMF) that Japanese exports would suffer. Obama then flew to "
        "Birmingham, Alabama, where Mr. Cook of Acme Steel Ltd showed him a plant. The IMF declined to comment.",
        title="BANK RAISES RATES AS DOLLAR SLIDES",
    ),
    Text(
        "Liverpool won the league after the striker scored twice in a wonderful match. A sea of fans sang by the "
        "river bank, and the Wasps followed suit. The coach praised his players and the brilliant goalkeeper.",
        keywords=("football",),
    ),
    Text(
        "Geese and wild turkeys nest beside the lake, where a mouse hides under the leaves. The virus infects their "
        "cells, so the immune system makes antibodies. Patients with a heart attack were given aspirin in the trial."
    ),
    Text(
        "This laptop is terrible. The mouse broke, the screen is awful and the Python script crashes the server. "
        "Apple sells better phones, and machine learning will not save this useless operating system."
    ),
    Text("Qtly div five cts vs five cts prior\nPay July One\nRecord June 17", title="UNIFIRST CORP <UNF> SETS PAYOUT"),
    Text(
        "Angela Merkel lobte in Berlin die erneuerbaren Energien. Die erneuerbaren Energien sind gut für die "
        "Wirtschaft, und der Strompreis ist nicht gestiegen."
    ),
    Text("Le taux de chômage a baissé en France, et le taux de chômage des jeunes est plus bas que dans les villes."),
]


@pytest.fixture(scope="module")
def tagger():
    return Tagger(loading.open_ontology())


def check(name, recorded, version, output, constant):
    # The stamp of a document also holds the ontology's version, which these files decide.
    stamp = f"{version} {shipped_digest('ontology/data/*.layer', 'ontology/data/*.toml')}"
    now = (f"{word_hash(stamp):016x}", f"{word_hash(repr(output)):016x}")
    if now[0] == recorded[0] and now != recorded:
        pytest.fail(f"The output changed under the same stamp. Raise {constant}, and run this test again.")
    assert now == recorded, f"The stamp changed, as it should with new output. In this file, write {name} = {now}"


def test_tags_change_only_with_their_stamp(tagger):
    # Scores are left out, since their last digits depend on the processor.
    output = [
        (each.language, each.tags, each.terms, [(a, b, each.concepts[row]) for a, b, row, _ in each.mentions.tolist()])
        for each in tagger.annotate(TEXTS)
    ]
    check("TAGS", TAGS, tagger_version(), output, "TAGGER_VERSION in skmt/tagger/version.py")


def test_labels_change_only_with_their_stamp(tagger, tmp_path):
    documents = [Evidence(*pair, outline="p=3 a=2") for pair in zip(TEXTS, tagger.annotate(TEXTS), strict=True)]
    output = [sorted(labels.items()) for labels in Labeller(tmp_path, tagger.ontology).labels(documents)]
    assert {field for labels in output for field, _ in labels} >= {"topic", "sentiment", "genre"}
    version = f"{labelling_version(tmp_path)} {tagger_version()}"  # New tags are labelled anew.
    check("LABELS", LABELS, version, output, "_VERSION in skmt/analyses/labelling.py")


def test_every_model_file_is_in_a_stamp(tmp_path, monkeypatch):
    models = [file.relative_to(ROOT) for each in ("tagger", "analyses") for file in ROOT.glob(f"skmt/{each}/**/data/*")]
    monkeypatch.setattr(hashing, "_INSTALLED", tmp_path)
    stamps = set()
    try:
        for model in models:
            (tmp_path / model).parent.mkdir(parents=True)
            (tmp_path / model).write_text(model.name)
            shipped_digest.cache_clear()
            stamps.add((tagger_version(), labelling_version(tmp_path)))
            shutil.rmtree(tmp_path / "skmt")
    finally:
        shipped_digest.cache_clear()
    assert len(stamps) == len(models) > 10


def imported_files(module, passed_over):
    """The product's files that a module imports, at any remove."""
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        file = ROOT / f"{name.replace('.', '/')}.py"
        if file.exists() and file not in found and name not in passed_over:
            found.add(file)
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    waiting += [node.module, *(f"{node.module}.{each.name}" for each in node.names)]
                elif isinstance(node, ast.Import):
                    waiting += [each.name for each in node.names]
    return found


@pytest.mark.parametrize(
    ("owner", "maker", "passed_over"),
    [
        (loading, "ontology.store.building", ()),
        # The cache lies inside the ontology's folder, and `Text` only carries what is read.
        (stored_cache, stored_cache.__name__, ("ontology.store.ontology", "skmt.tagger.annotation")),
    ],
)
def test_a_cached_folder_is_named_by_all_the_code_that_makes_it(owner, maker, passed_over):
    needed = imported_files(maker, ("ontology.errors", "ontology.files", *passed_over))
    missing = needed - set(shipped_files(*owner.SOURCES))
    assert len(needed) > 10 and not missing, f"Add these to SOURCES in {owner.__name__}."
    assert all(map(shipped_files, owner.SOURCES))
