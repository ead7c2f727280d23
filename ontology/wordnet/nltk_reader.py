"""NLTK's reader over the packed WordNet, for all parts of speech. Slow to import: keep it off the search path."""

import tempfile
import warnings
from functools import cache
from pathlib import Path

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ontology.wordnet.database import open_archive


class _PackedWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def __init__(self) -> None:
        # NLTK refuses files that are hard-linked or that others may write, so it gets a private copy.
        self._copy = tempfile.TemporaryDirectory(prefix="skmt-wordnet-")
        folder = Path(self._copy.name).resolve()
        with open_archive() as archive:
            archive.extractall(folder)
        for path in folder.rglob("*"):
            path.chmod(0o700)
        nltk.data.path.append(str(folder))
        with warnings.catch_warnings(action="ignore"):  # It warns that it has no other languages.
            super().__init__(str(folder / "wordnet"), None)

    def map_wn(self, version: str = "wordnet") -> None:
        """Do not look for a second, downloaded WordNet to map this one to."""


@cache
def nltk_wordnet() -> WordNetCorpusReader:
    return _PackedWordNet()
