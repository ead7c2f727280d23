"""Reads a vocabulary without compiling it."""

import pytest

from ontology.store.loading import open_ontology
from ontology.vocabularies.adding import read_file


@pytest.fixture
def read(tmp_path):
    """The vocabulary in some text or bytes."""

    def read_content(content, kind=None):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / "file", "v", open_ontology(starter_pack=False), kind)

    return read_content


@pytest.fixture
def outline(read):
    """Each label with its names, in lower case, and its parents' labels or ids."""

    def outline_of(content, kind=None):
        entries = [entry for entry in read(content, kind).entries if entry.label]
        labels = {entry.id: entry.label for entry in entries}
        return {
            entry.label: (
                {name.text.lower() for name in entry.names} - {entry.label.lower()},
                [labels.get(parent.id, parent.id) for parent in entry.parents if parent.source == "v"],
            )
            for entry in entries
        }

    return outline_of
