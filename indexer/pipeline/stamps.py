"""Stamps: short names for the versions that made a document, by which stale ones are found."""

from hashlib import blake2b
from pathlib import Path

from indexer.extraction.formats import extractor_version, installed_programs
from ontology.languages.bundle import bundles_version
from ontology.store.loading import open_ontology
from skmt.analyses.labelling import labelling_version
from skmt.catalog.files.items import Stamps
from skmt.catalog.packing import TextStamps
from skmt.entities.version import QUOTING_VERSION, ROSTER_VERSION
from skmt.search.index.terms import WORDS_VERSION
from skmt.settings import Settings
from skmt.tagger.subjects import SUBJECTS_VERSION
from skmt.tagger.version import tagger_version


def _stamp(*versions: object) -> str:
    return blake2b(repr(versions).encode(), digest_size=6).hexdigest()


def reading_stamps(settings: Settings) -> Stamps:
    return Stamps(
        read=_stamp(extractor_version()),
        failed=_stamp(extractor_version(), installed_programs(), settings.limits),
    )


def text_stamps(home: Path) -> TextStamps:
    ontology = open_ontology(home)
    return TextStamps(
        _stamp(tagger_version(), QUOTING_VERSION, ontology.general.version),
        _stamp(WORDS_VERSION, ROSTER_VERSION, bundles_version()),
        _stamp(labelling_version(home)),
        _stamp() if ontology is ontology.general else _stamp(SUBJECTS_VERSION, ontology.version),
    )
