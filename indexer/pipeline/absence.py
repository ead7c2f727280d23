"""What a scan of a local source must not remove, because the disk that holds it may only be away."""

import os
from collections.abc import Container

from indexer.sources.disks import Survey
from indexer.sources.patterns import SourcePatterns
from skmt.catalog.places.addresses import file_path, readable
from skmt.catalog.places.disks import Disk
from skmt.catalog.places.sources import StoredSource
from skmt.collection.collection import Collection
from skmt.collection.typed_patterns import as_meant
from skmt.commands.terminal import counted


class Absence:
    """The disks are looked at before the scan and after it, since one may come or go meanwhile."""

    def __init__(self, collection: Collection, source: StoredSource, root: str) -> None:
        self._disks, self._source, self._root = collection.catalog.disks, source, root
        self._everywhere = collection.settings.indexing.exclude
        self._first = self._survey()
        self.is_news = self._first.now != self._first.before
        """The source must be scanned as a whole, whichever of its files were to be looked at."""
        self.is_root_missing = self._first.now[source.address].state != "present"
        self.spared: list[int] = []
        self.message = ""
        self.is_total = False
        """It is the source's own disk that is away."""

    def conclude(self, skipped: Container[str]) -> None:
        """A file that the patterns leave out goes all the same."""
        last = self._survey()
        absent = {disk.uri: (survey, disk) for survey in (self._first, last) for disk in self._absent(survey)}
        if not absent:
            return
        options, everywhere = self._source.options, as_meant(self._everywhere, self._root, refusing=False)
        choice, kept = SourcePatterns(options.include, (*everywhere, *options.exclude)), {}
        for place, (survey, disk) in sorted(absent.items()):
            files = [item for item, uri in survey.files_on(disk) if uri not in skipped and self._wants(choice, uri)]
            self.spared += files
            if files:
                kept[place] = len(files)
        self.is_total = self._source.address in kept
        if self.is_total:
            state = "seems to be on a disk that is not connected" if os.path.lexists(self._root) else "is not there"
            self.message = f"It {state}. Its documents are kept until it is back."
        elif kept:
            places = ", ".join(f"{readable(place)} ({counted(files, 'file')})" for place, files in kept.items())
            self.message = f"No disk seems to be connected at {places}. Its documents are kept until it is back."

    def _survey(self) -> Survey:
        survey = Survey(self._disks, self._source.id, self._root)
        if survey.now != survey.before:
            self._disks.record(self._source.id, survey.now.values())
        return survey

    def _wants(self, choice: SourcePatterns, uri: str) -> bool:
        relative = os.path.relpath(file_path(uri) or "", self._root).replace(os.sep, "/")
        return uri == self._source.address or choice.wants(relative)

    @staticmethod
    def _absent(survey: Survey) -> list[Disk]:
        return [disk for disk in survey.now.values() if disk.state == "absent"]
