"""A collection's life on the command line, beside Recoll."""

from pathlib import Path

from benchmarks.features.timing import (
    COMMONEST_TAGS,
    ENTITIES,
    NAMES,
    PREFIXES,
    QUESTIONS,
    WORDS,
    Timing,
    Timings,
    command,
    typical,
)
from benchmarks.harness import measure, recoll, write_folder


class Commands:
    def __init__(self, scratch: Path, texts: list[str], *, peers: bool) -> None:
        self.home = scratch / "home"
        self._scratch, self._peers = scratch, peers
        self._folder = write_folder(scratch / "files", texts)
        self._recoll = scratch / "recoll"

    def indexing(self) -> Timings:
        """Makes the collection."""
        self._afresh = self._by_recoll(self._folder)
        cost = command(self.home, "index", self._folder)
        yield Timing("Index", "command", cost.seconds, "Recoll", self._afresh, cost.megabytes)

    def reading(self) -> Timings:
        yield self._timed("Rescan with nothing changed", "index", peer=self._by_recoll(self._folder))
        yield self._timed("Status", "status")
        theirs = (
            typical(lambda word: measure("recollq", "-c", self._recoll, "-n", 10, "-A", word), WORDS)
            if self._peers
            else 0
        )
        ours = typical(lambda word: command(self.home, "search", word), WORDS)
        yield Timing("Search", "command", ours, "Recoll", theirs)
        ours = typical(lambda word: command(self.home, "search", "--mode", "meaning", f"old {word}"), WORDS)
        yield Timing("Search by meaning", "command", ours)
        yield Timing("Suggest", "command", typical(lambda prefix: command(self.home, "suggest", prefix), PREFIXES))
        yield Timing("A question", "command", typical(lambda text: command(self.home, "search", text), QUESTIONS[:3]))
        yield self._timed("Passages", "passages", QUESTIONS[0])
        yield self._timed("Entities", "entities")
        yield self._timed("Connections", "connections", ENTITIES[0])
        yield self._timed("Network", "network")
        (self._scratch / "names.txt").write_text("\n".join(NAMES))
        yield self._timed("A list of names", "batch", self._scratch / "names.txt")

    def rdf(self) -> Timings:
        yield self._timed("Export as N3", "export")
        yield self._timed("Load the RDF store", "sparql", "ASK {}")
        yield self._timed("SPARQL", "sparql", COMMONEST_TAGS)

    def upkeep(self) -> Timings:
        yield self._timed("Check", "check")
        yield self._timed("Rebuild the index", "reindex", peer=self._afresh)
        yield self._timed("Backup", "backup", self._scratch / "backup.zip")

    def relabelling(self, examples: Path) -> Timings:
        (self._scratch / "own.csv").write_text("label\nstub article\n")
        yield self._timed("Re-tag for a vocabulary", "ontology", "add", "csv", self._scratch / "own.csv")
        command(self.home, "classify", "train", "desk", examples)
        yield self._timed("Re-label for a classifier", "classify", "apply", "desk")

    def removing(self) -> Timings:
        yield self._timed("Restore", "restore", self._scratch / "backup.zip", "--replace")
        # Recoll keeps the documents of a folder that is empty, which it takes for an unmounted disk.
        theirs = self._by_recoll(write_folder(self._scratch / "other", ["One file."]))
        yield self._timed("Remove the source", "source", "remove", self._folder, peer=theirs)
        yield self._timed("Purge", "purge")

    def _by_recoll(self, folder: Path) -> float:
        return recoll(folder, self._recoll).seconds if self._peers else 0

    def _timed(self, feature: str, *arguments: object, peer: float = 0) -> Timing:
        return Timing(feature, "command", command(self.home, *arguments).seconds, "Recoll" if peer else "", peer)
