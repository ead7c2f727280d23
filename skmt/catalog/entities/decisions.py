"""What the user has decided about entities. Decisions name keys, so they outlast any document."""

from typing import Literal

from msgspec import Struct

from skmt.catalog.database import Database

Verdict = Literal["merge", "split", "rename"]


class Decision(Struct, frozen=True):
    """`merge` makes `subject` part of the entity or concept `value`, `split` keeps it out of all automatic merging,
    and `rename` shows its entity as `value`."""

    id: int
    action: Verdict
    subject: str
    value: str


class Decisions:
    """They apply when querying, so no projection is rewritten."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, action: Verdict, subject: str, value: str = "") -> Decision:
        statement = "INSERT INTO entity_decisions (action, subject, value) VALUES (?, ?, ?) RETURNING id"
        return Decision(self._database.value(statement, action, subject, value), action, subject, value)

    def undo(self, id: int) -> bool:
        return bool(self._database.run("DELETE FROM entity_decisions WHERE id = ?", id).rowcount)

    def all(self) -> tuple[Decision, ...]:
        rows = self._database.run("SELECT id, action, subject, value FROM entity_decisions ORDER BY id")
        return tuple(Decision(*row) for row in rows)
