"""The conditions for `from:`, `to:`, `correspondent:` and `thread:`."""

from skmt.catalog.entities.roster import is_key
from skmt.entities.terms import RECIPIENT, SENDER, THREAD
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of
from skmt.search.planning.entities import called, directory_of, marked_condition
from skmt.search.view import View

_SIDES = {"from": [(c.FROM, SENDER)], "to": [(c.TO, RECIPIENT)]}
_SIDES["correspondent"] = _SIDES["from"] + _SIDES["to"]
_LONGEST_THREAD = 5000


def mail_condition(view: View, field: str, value: str) -> c.Condition | None:
    """By an entity's id, a whole address, or words of a name or an address. A full name finds its variants too."""
    if field == "thread":
        return c.Among(thread_of(view, int(value))) if value.isdecimal() and len(value) < 19 else None
    value, sides = value.strip().lstrip("*"), _SIDES[field]
    if value.endswith("*") and (typed := forms_of(value)):
        *before, start = typed
        endings = ((words, each) for words, _ in sides for each, _ in view.reader.vocabulary(words, start))
        return c.any_of(*(_run(words, (*before, each)) for words, each in endings if "@" not in each))
    if is_key(value) or view.ontology.find(value) is not None:
        entity = directory_of(view).find(value)
        return c.any_of(*(marked_condition(mark, entity) for _, mark in sides if entity))
    if "@" in value[1:] and "." in value.rpartition("@")[2] and " " not in value:
        return c.any_of(*(c.Term(words, value.lower().strip("<>")) for words, _ in sides))
    forms = tuple(forms_of(value))
    entities = called(view, value) if forms[1:] else []
    return c.any_of(
        *(_run(words, forms) for words, _ in sides),
        *(marked_condition(mark, entity) for _, mark in sides for entity in entities),
    )


def _run(field: str, forms: tuple[str, ...]) -> c.Condition:
    return c.Phrase(field, forms) if forms[1:] else c.Term(field, "".join(forms))


def thread_of(view: View, document: int) -> tuple[int, ...]:
    """The mails that answer one another, at any remove, oldest first. Any other document is alone."""
    members, waiting, sought = {document}, [document], set[str]()
    while waiting and len(members) < _LONGEST_THREAD:
        marks = {mark for roster in view.catalog.rosters(waiting).values() for mark in roster.thread_seeks} - sought
        sought |= marks
        condition = c.any_of(*(c.Term(c.NAMES, THREAD + mark) for mark in sorted(marks)))
        found = view.reader.search(condition, _LONGEST_THREAD, "oldest").ids if marks else []
        waiting = [id for id in found if id not in members]
        members.update(waiting)
    return tuple(sorted(members))
