"""The read-only token, with which the owner shares the collection."""

from dataclasses import dataclass

from skmt.collection.access import Access
from skmt.collection.tokens import SharedToken
from webui.operations.registry import operation


@dataclass(frozen=True, slots=True)
class Sharing:
    token: str | None
    """None while the collection is not shared."""


@operation("GET /api/sharing", role="owner")
def sharing(access: Access) -> Sharing:
    """The read-only token."""
    return Sharing(SharedToken(access.home).read())


@operation("POST /api/sharing", role="owner")
def share(access: Access) -> Sharing:
    """Make a read-only token. The one before it stops working."""
    return Sharing(SharedToken(access.home).renew())


@operation("DELETE /api/sharing", role="owner")
def stop_sharing(access: Access) -> None:
    """Revoke the read-only token."""
    SharedToken(access.home).revoke()
