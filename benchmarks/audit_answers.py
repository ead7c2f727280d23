"""One release's side of `concept_audit`, as JSON: `python audit_answers.py HOME [CONCEPT...]`.

It uses only what every release has, so that another release's Python can run it.
"""

import json
import sys
from collections import Counter
from typing import Any

import skmt

_AROUND, _OPENING, _MOST = 55, 420, 1000


def answers(home: str, wanted: list[str]) -> dict[str, Any]:
    with skmt.open(home) as collection:
        ontology, catalog = collection.ontology, collection.catalog
        ids = [id for batch in catalog.id_batches() for id in batch]
        bodies, documents = catalog.bodies(ids), {each.id: each for each in catalog.documents(ids)}
        names = {id: each.uri.rpartition("/")[2] for id, each in documents.items()}

        def described(id: str) -> str:
            if (number := ontology.find(id)) is None:
                return id.partition(":")[2].replace("_", " ")
            concept = ontology.concept(number)
            return f"{concept.label} ({concept.parent})"

        def quote(document: int, ancestor: str) -> str:
            """The surest mention of something that is a kind of `ancestor`."""
            annotation, text = bodies[document].annotation, bodies[document].text()
            below = [
                ontology.is_a(each, ontology.find(ancestor) or 0) for each in ontology.find_all(annotation.concepts)
            ]
            if not (mentions := [each for each in annotation.mentions.tolist() if below[each[2]]]):
                return f"in the title: {documents[document].title}"
            start, end, _, _ = max(mentions, key=lambda each: each[3])
            return " ".join(f"{text[max(start - _AROUND, 0) : start]}[{text[start:end]}]{text[end:][:_AROUND]}".split())

        counts: Counter[str] = Counter()
        for body in bodies.values():
            numbers = ontology.find_all(body.annotation.concepts)
            counts.update(set(ontology.ids(ontology.ancestors.gather(numbers[numbers >= 0])[1])))
        hits = {}
        for concept in wanted:
            first, every = (collection.search(f"is:{concept}", limit=limit).hits for limit in (10, _MOST))
            copies = [copy.uri.rpartition("/")[2] for hit in every for copy in hit.duplicates]
            hits[concept] = {
                "first": [(names[hit.id], quote(hit.id, concept)) for hit in first],
                "all": [*(names[hit.id] for hit in every), *copies],
            }
        return {
            "counts": counts,
            "hits": hits,
            "tags": {names[id]: list(map(described, body.annotation.tags)) for id, body in bodies.items()},
            "openings": {
                names[id]: f"{documents[id].title[:80]} | {' '.join(body.text()[:2000].split())[:_OPENING]}"
                for id, body in bodies.items()
            },
        }


if __name__ == "__main__":
    json.dump(answers(sys.argv[1], sys.argv[2:]), sys.stdout)
