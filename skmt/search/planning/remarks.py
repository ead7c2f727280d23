"""`label:` and `note:`. They are looked up in the catalog, so that labelling a result set rewrites no index."""

from collections.abc import Iterable

from ontology.text.tokens import fold
from skmt.catalog.team.remarks import RemarkKind
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of, stems_of
from skmt.search.view import View


def remarked(view: View, kind: RemarkKind) -> dict[str, list[int]]:
    """Each label or note, with the documents that have it."""
    remarks = view.catalog.remarks
    version = remarks.version()
    return view.index.remembered((kind, version), lambda: remarks.texts(kind)) if version else {}


def among(groups: Iterable[list[int]]) -> c.Condition:
    ids = sorted({id for group in groups for id in group})
    return c.Among(tuple(ids)) if ids else c.NOTHING


def label_condition(view: View, value: str) -> c.Condition:
    """The label itself if there is one, else those that differ from it only in case and accents."""
    known, wanted = remarked(view, "label"), fold(" ".join(value.split()))
    if value in known:
        return among([known[value]])
    is_start = wanted.endswith("*")
    return among(
        ids
        for label, ids in known.items()
        if (fold(label).startswith(wanted[:-1]) if is_start else fold(label) == wanted)
    )


def note_condition(view: View, value: str) -> c.Condition:
    """Notes that have the words in a row, in any of their forms."""
    is_start = value.endswith("*")

    def spelled(text: str) -> str:
        forms = forms_of(text)
        return "".join(f" {each}" for each in (forms if is_start else stems_of(forms, "en"))) + " " * (not is_start)

    wanted = spelled(value)
    if not (wanted.strip() or value == "*"):
        return c.NOTHING
    notes = remarked(view, "note")
    key = ("notes", is_start, view.catalog.remarks.version())
    texts = view.index.remembered(key, lambda: {note: spelled(note) for note in notes})
    return among(ids for note, ids in notes.items() if wanted in texts.get(note, ""))


def label_counts(view: View, condition: c.Condition) -> list[tuple[str, int]]:
    """How many of the matching documents have each label, the commonest first."""
    if not (labels := remarked(view, "label")):
        return []
    labelled = sum(map(len, labels.values()))
    # Whichever is less work: listing the few matches, or looking for the few labelled documents among them.
    asked = condition if view.reader.count(condition) <= labelled else c.all_of(condition, among(labels.values()))
    matching = set(view.reader.search(asked, labelled + 1, "newest").ids)
    counts = [(label, len(matching.intersection(ids))) for label, ids in labels.items()]
    return sorted((pair for pair in counts if pair[1]), key=lambda pair: (-pair[1], pair[0]))
