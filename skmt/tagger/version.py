"""The stamp on tagged documents, by which those of another tagger are found and tagged again."""

from ontology.arrays.hashing import shipped_digest

TAGGER_VERSION = "18"
"""For changes of code that alter what the tagger finds. tests/test_stamps.py says when to raise it."""


def tagger_version() -> str:
    return f"{TAGGER_VERSION}-{shipped_digest('skmt/tagger/data/*', 'ontology/languages/data/*')}"
