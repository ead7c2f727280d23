"""Write a small collection in today's formats, for later releases to read: `python -m tests.stored.make N`.

Run it once, when format N is released. The archive is never written again.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import skmt
from skmt.catalog.team.remarks import Quote
from tests.conftest import run_skmt
from tests.driving import write

SOURCE = Path("/srv/skmt-example")
FILES = {
    "trip.txt": "A trip\n\nThe minister flew to Paris and bought an automobile.",
    "lab/notes.md": "---\nauthor: The laboratory\ndate: 2024-05-31\n---\n# Notes\n\nThe zorblax engine burns coal.",
    "Brücke.html": "<html lang=de><title>Brücke</title><p>Die alten Brücken über den Fluss werden im Sommer erneuert.",
    "broken.pdf": "%PDF-1.4",
}
EXAMPLES = [("travel", "They flew to {} and hired a car."), ("power", "The {} plant burns coal in its engine.")]
LETTER = (
    "From: Ann Lee <ann@example.org>\nTo: Tom Berg <tom@example.org>\nSubject: The audit\n\n"
    "Quillon Ltd has hired Varnak Inc to check its books. Mr Berg will send the invoice by Friday."
)
PASSWORD = "seven owls share one barn"


def main(number):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        SOURCE.mkdir(parents=True)
        write(SOURCE, FILES | {"audit.eml": LETTER})
        with zipfile.ZipFile(SOURCE / "old.zip", "w") as archive:
            archive.writestr("inside.txt", "The price of wheat rose.")
        lines = [
            json.dumps({"label": label, "text": text.format(city)})
            for label, text in EXAMPLES
            for city in ("Rome", "Oslo", "Lima", "Cairo", "Quito")
        ]
        catalogued = [
            json.dumps({"labels": [label, city], "text": text.format(city)})
            for label, text in EXAMPLES
            for city in ("Rome", "Oslo", "Lima", "Cairo", "Quito")
        ]
        write(scratch, {"catalogued.jsonl": "\n".join(catalogued)})
        write(scratch, {"own.csv": "label,synonyms\nZorblax,zorblax engine\n", "kinds.jsonl": "\n".join(lines)})
        for command in (
            ["ontology", "add", "csv", "own.csv"],
            ["classify", "train", "kinds", "kinds.jsonl"],
            ["classify", "apply", "kinds"],
            ["classify", "train", "headings", "catalogued.jsonl"],
            ["source", "add", SOURCE, "--cron", "30 3 * * *", "--exclude", "*.log"],
            ["index"],
            ["correction", "teach", SOURCE, "books", "wn:ledger.n.01"],
            ["entity", "merge", "Varnak", "Quillon"],
            ["entity", "rename", "Quillon", "The Quillon group"],
        ):
            run_skmt("--home", home, *command, cwd=scratch, env=os.environ | {"SKMT_QUICK": "0"})
        with skmt.open(home) as collection:
            collection.catalog.corrections.add(collection.search("minister").hits[0].id, "add", "wn:dog.n.01")
            collection.catalog.corrections.block("wn:coal.n.01")
            collection.catalog.saved.add("Capitals", "is:wn:capital.n.03", "words")
            collection.save_list("Firms", ["Quillon Ltd"])
            letter = collection.search("audit").hits[0].id
            collection.catalog.remarks.add("Ann", [letter], "label", "to verify", Quote())
            collection.catalog.remarks.add("Ann", [letter], "note", "Is it overdue?", Quote("the invoice"))
            invitation = collection.users.add("Ann", "editor", [str(SOURCE)]).invitation
            collection.signing_in.accept(invitation.partition("key=")[2], PASSWORD, "a browser")
            collection.settle()
        run_skmt("--home", home, "backup", Path(scratch, "backup.zip"))
        shutil.rmtree(SOURCE)
        shutil.rmtree(home / "ontology/compiled")
        with tarfile.open(Path(__file__).with_name(f"format-{number}.tar.xz"), "x:xz") as archive:
            for name in ("home", "backup.zip"):
                archive.add(Path(scratch, name), name)


if __name__ == "__main__":
    main(int(sys.argv[1]))
