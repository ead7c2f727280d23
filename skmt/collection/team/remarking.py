"""One editor's labelling, noting and undoing. They reach only the documents and remarks that they can see."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from ontology.errors import NotFoundError, SkmtError
from skmt.catalog.catalog import Catalog
from skmt.catalog.documents import no_such_document
from skmt.catalog.team.remarks import Edit, Quote

MOST_LABELLED = 50_000
_CONTEXT = 32


class Remarker:
    """Reads from `visible`, and writes to `whole`. Both are read and written under the latter's lock."""

    def __init__(self, author: str, visible: Catalog, whole: Catalog) -> None:
        self._author, self._visible, self._whole = author, visible, whole

    def label(self, label: str, documents: Sequence[int]) -> Edit:
        if len(documents) > MOST_LABELLED:
            raise SkmtError(f"At most {MOST_LABELLED:,} documents can be labelled at once. Narrow the search.")
        with self._whole.transaction():
            known = self._visible.remarks.texts("label")
            label = next((each for each in known if _same(each, label)), _tidy(label))
            if not (new := sorted(self._visible.fingerprints(documents).keys() - known.get(label, ()))):
                raise SkmtError(f"There is no document here that lacks the label “{label}”.")
            edit = self._whole.remarks.add(self._author, new, "label", label, Quote())
        return self._shown(edit)

    def unlabel(self, label: str, documents: Sequence[int]) -> Edit:
        with self._whole.transaction():
            found = self._visible.remarks.on(documents)
            if not (ids := [each.id for each in found if each.kind == "label" and _same(each.text, label)]):
                raise NotFoundError(f"No document here has the label “{label}”.")
            edit = self._whole.remarks.remove(self._author, ids)
        return self._shown(edit)

    def note(self, document: int, text: str, quote: str = "", prefix: str = "") -> Edit:
        """`prefix` is what stands before `quote`, for a text that has it more than once."""
        if not (text := text.replace("\r\n", "\n").replace("\0", "").strip()):
            raise SkmtError("The note is empty. Write something first.")
        if (body := self._visible.bodies([document]).get(document)) is None:
            raise no_such_document(document)
        quoted = _located(body.text(), quote, prefix) if quote.strip() else Quote()
        return self._shown(self._whole.remarks.add(self._author, [document], "note", text, quoted))

    def remove(self, remark: int) -> Edit:
        with self._whole.transaction():
            if self._visible.remarks.get(remark) is None:
                raise NotFoundError(f"There is no label or note {remark}. It may have been removed already.")
            edit = self._whole.remarks.remove(self._author, [remark])
        return self._shown(edit)

    def undo(self, edit: int) -> Edit:
        """That is an edit too."""
        with self._whole.transaction():
            added, removed = self._visible.remarks.undoable(edit)
            if not (added or removed):
                raise NotFoundError(f"There is no edit {edit} to undo. It may have been undone already.")
            remarks = self._whole.remarks
            edit = remarks.remove(self._author, added) if added else remarks.restore(self._author, removed)
        return self._shown(edit)

    def _shown(self, edit: int) -> Edit:
        if found := [each for each in self._visible.remarks.edits(1, before=edit + 1) if each.id == edit]:
            return found[0]
        raise NotFoundError("The document has just been removed. Search for it again.")


def _tidy(label: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", label).replace("\0", "").split())
    if not label or label == "*":
        raise SkmtError("Give the label a name, such as “to verify”.")
    return label


def _same(known: str, typed: str) -> bool:
    return known.casefold() == _tidy(typed).casefold()


def _located(text: str, quote: str, prefix: str) -> Quote:
    """White space may differ, since a page shows a text in lines of its own."""
    wanted = "".join(prefix.split())[::-1]

    def fit(found: re.Match[str]) -> int:
        before = text[max(found.start() - 2 * len(prefix), 0) : found.start()]
        return sum(takewhile(bool, map(eq, wanted, reversed("".join(before.split())))))

    best = max(re.finditer(r"\s+".join(map(re.escape, quote.split())), text), key=fit, default=None)
    if best is None:
        raise SkmtError("The document does not contain that passage. Quote its words as they are written.")
    start, end = best.span()
    return Quote(best[0], text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])
