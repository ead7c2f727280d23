"""Runs a collection's analyses over tagged texts, and gives their results as values of query fields."""

from collections.abc import Sequence
from pathlib import Path

from ontology.arrays.hashing import shipped_digest
from ontology.layers.manifest import read_manifest
from ontology.social.loading import own_spaces
from ontology.store.ontology import Ontology
from skmt.analyses.classification.shelf import read_shelf
from skmt.analyses.evidence import Evidence
from skmt.catalog.documents import Labels

_VERSION = "1"
"""For changes of code that alter a label. tests/test_stamps.py says when to raise it."""
_MODELS = ("skmt/analyses/data/*", "skmt/analyses/*/data/*", "ontology/data/social-vectors/manifest.json")
"""That manifest holds the digest of the vectors."""


def labelling_version(home: Path) -> str:
    """Changes whenever the labels would, other than through the ontology. It is asked for often, so loads no model."""
    shelf = read_shelf(home)
    own = [shelf.version(), *(space.version for space in own_spaces(home))]
    if any(each.ranks for each in shelf.applied()):  # Those suggest the concepts of vocabularies.
        own += [layer.digest for layer in read_manifest(home)]
    return " ".join([_VERSION, shipped_digest(*_MODELS), *own])


class Labeller:
    """Holds for one `labelling_version` and one ontology."""

    def __init__(self, home: Path, ontology: Ontology) -> None:
        # The analyses are imported here, because the writer needs only the version.
        from skmt.analyses.judging import Judge
        from skmt.analyses.topics import TopicAnalysis

        self._topics, self._judge = TopicAnalysis(home, ontology), Judge(home, ontology)

    def labels(self, documents: Sequence[Evidence]) -> list[Labels]:
        """By the fields of `skmt.search.query.LABEL_FIELDS`. They do not depend on the documents that come along."""
        fields: dict[str, Sequence[tuple[str, ...]]] = {
            "topic": self._topics.values(documents),
            "sentiment": [(each.label,) if each else () for each in self._judge.sentiments(documents)],
            "genre": [(each,) if each else () for each in self._judge.genres(documents)],
            "class": self._judge.classes(documents),
        }
        return [{name: each[row] for name, each in fields.items() if each[row]} for row in range(len(documents))]
