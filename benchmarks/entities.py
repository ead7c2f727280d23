"""Entities: their pages on a large collection, a list of names against Reuters, and a sample of merges to audit.

python -m benchmarks.entities [--documents 100000] [--keep FOLDER]
python -m benchmarks.entities --audit HOME... [--seed N]
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import msgspec

from benchmarks.harness import SKMT, corpus_texts, measure, print_table, write_folder
from skmt.collection.collection import Collection
from skmt.search.entities.contexts import as_ranges, spans_of
from skmt.search.planning.entities import directory_of, entity_condition
from webui.app import create_app

_CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}(?= (?:Inc|Corp|Co|Ltd|said)\b)")
_AUDITED = 200


def copies(texts: list[str], count: int) -> Iterator[bytes]:
    """Each round of Reuters has other surnames and companies, so that the names grow with the documents."""
    for number in range(count):
        round, place = divmod(number, len(texts))
        text = _CAPITALISED.sub(rf"\g<0>{'a' + 'bdfgklmnprstvz'[round % 14]}", texts[place]) if round else texts[place]
        yield (
            msgspec.json.encode({"id": number, "text": text, "date": f"{1987 + round}-{place % 12 + 1:02}-01"}) + b"\n"
        )


def indexed(home: Path, source: Path) -> Path:
    measure(SKMT, "--home", home, "index", "--quick", source)
    return home


def time_pages(home: Path) -> None:
    """Each address is asked for once, so only what pages share is warm."""
    with Collection(home) as collection:
        app = create_app(collection)
        client, headers = app.test_client(), {"Authorization": f"Bearer {app.extensions['tokens'].owner}"}
        ids = [each.id for each in collection.entities(limit=300)]
        pages = {
            "An entity's page": [f"/entity?{urlencode({'id': id})}" for id in ids[:5] + ids[5::20]],
            "A network's page": [
                f"/who?view=network&q={q}" for q in " oil bank wheat merger trade gold said".split(" ")
            ],
        }
        for path in ("/who?view=network&q=cocoa", f"/entity?{urlencode({'id': ids[-1]})}"):
            client.get(path, headers=headers)
        rows = []
        for name, paths in pages.items():
            times = []
            for path in paths:
                start = time.perf_counter(), time.process_time()
                assert client.get(path, headers=headers).status_code == 200
                times.append((1000 * (time.perf_counter() - start[0]), 1000 * (time.process_time() - start[1])))
            wall, cpu = zip(*times, strict=True)
            rows.append([name, *(f"{each:.0f}" for each in (median(wall), max(wall), median(cpu), max(cpu)))])
        print_table(
            [f"{collection.catalog.count():,} documents", "Median, ms", "Slowest", "CPU median", "CPU most"], rows
        )


def time_batch(home: Path, folder: Path) -> None:
    """Half the names are the collection's, drawn from its 3,000 commonest, and half are nobody's."""
    with Collection(home) as collection:
        people = collection.entities(kind="person", limit=1000) + collection.entities(kind="organization", limit=2000)
    names = [each.label for each in random.Random(0).sample(people, 500)]
    (folder / "names.txt").write_text(
        "\n".join(names + [f"Ottilie {each.split()[-1]}berg{n}" for n, each in enumerate(names)])
    )
    cost = measure(SKMT, "--home", home, "batch", folder / "names.txt", "-o", folder / "matches.csv")
    rows = len((folder / "matches.csv").read_bytes().splitlines()) - 1
    print_table(
        ["1,000 names", "Seconds", "CPU seconds"],
        [[f"{rows:,} rows", f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}"]],
    )


def print_audit(home: Path, size: int, seed: int) -> None:
    """Variants that SKMT's merging, and not the tagger's link, gave to an entity; each beside the entity's own name."""
    with Collection(home) as collection:
        view, chance, pairs = collection.searcher.view(), random.Random(seed), []
        for each in collection.entities(limit=100_000):
            entity = directory_of(view).find(each.id)
            names = {name.casefold(): name for name in each.variants if name.casefold() != each.label.casefold()}
            pairs += [(entity, name) for name in names.values() if entity and entity.keys]
        chance.shuffle(pairs)
        for entity, name in pairs:
            ids = sorted(view.reader.search(entity_condition(view, entity), 100_000, "newest").ids)
            rosters = view.catalog.rosters(ids)
            having = [
                id for id in ids for each in rosters[id].namings
                if not each.concept and each.key in entity.keys and name in each.spellings
            ]  # fmt: skip
            if having and (size := size - 1) >= 0:
                [body] = view.catalog.bodies([chance.choice(having)]).values()
                text = body.text()
                spans = [
                    span
                    for span in as_ranges(spans_of(body, entity.referents))
                    if " ".join(text[slice(*span)].split()) == name
                ]
                start, end = spans[0] if spans else (len(text), len(text))
                print(f"{entity.label} <- {name} | {' '.join(text[max(start - 45, 0) : end + 45].split())}")
            if size <= 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="Build the collections here, or use those that are here.")
    parser.add_argument("--audit", type=Path, nargs="+", metavar="HOME")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for home in options.audit or ():
        print_audit(home, _AUDITED // len(options.audit), options.seed)
    if options.audit:
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder, texts = options.keep or Path(scratch), corpus_texts("reuters")
        if not (folder / "reuters").exists():
            indexed(folder / "reuters", write_folder(folder / "stories", texts))
        time_batch(folder / "reuters", Path(scratch))
        if not (large := folder / f"copies-{options.documents}").exists():
            (folder / "copies.jsonl").write_bytes(b"".join(copies(texts, options.documents)))
            indexed(large, folder / "copies.jsonl")
        time_pages(large)


if __name__ == "__main__":
    main()
