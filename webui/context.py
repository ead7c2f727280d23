"""What a request is about: the collection being served, and who is asking."""

from flask import current_app, g

from skmt.collection.collection import Collection


def current_collection() -> Collection:
    collection: Collection = current_app.extensions["collection"]
    return collection


def is_owner() -> bool:
    """False for someone who came with the read-only token, or with none."""
    return bool(g.get("role") == "owner")
