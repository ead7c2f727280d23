"""Who is asking, and for which page, in the request that is being answered."""

from flask import g, request

from skmt.collection.access import Access


def current_access() -> Access:
    access: Access = g.access
    return access


def is_owner() -> bool:
    """False for a user, and for someone who came with the read-only token or with none."""
    return "access" in g and current_access().is_owner


def asked_number(name: str, most: int = 10**6, usual: int = 1) -> int:
    """A number in the page's address, brought within 1 to `most`."""
    return max(min(request.args.get(name, usual, int), most), 1)
