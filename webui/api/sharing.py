"""The read-only token, with which the owner shares the collection."""

from dataclasses import dataclass

from webui.access.guard import current_tokens
from webui.api.operations import operation


@dataclass(frozen=True, slots=True)
class Sharing:
    token: str | None
    """None while the collection is not shared."""


@operation("GET /api/sharing", owner_only=True)
def sharing() -> Sharing:
    """The read-only token."""
    return Sharing(current_tokens().reader)


@operation("POST /api/sharing", owner_only=True)
def share() -> Sharing:
    """Make a read-only token. The one before it stops working."""
    return Sharing(current_tokens().share())


@operation("DELETE /api/sharing", owner_only=True)
def stop_sharing() -> None:
    """Revoke the read-only token."""
    current_tokens().stop_sharing()
