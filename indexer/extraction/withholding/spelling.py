"""Spell links and named values so that a secret in them is still known for one."""

import re
from urllib.parse import unquote

from indexer.extraction.withholding.values import PASSWORD_WORD

PASSWORD_ENTRY = "password: n0t-c0pied"
"""Stands for what a password field holds. It is cut like any password, which keeps the original from other users."""
_SECRET_FIELD = re.compile(rf"(?:{PASSWORD_WORD}|pwd|secret|token|(?:api|access|private)[-_]?key)$", re.IGNORECASE)
_LOGIN_OR_ESCAPES = re.compile(r"(://[^\s/@]*+@)|(?:%[0-9a-fA-F]{2})++")


def field_text(name: str, value: str) -> str:
    """A password keeps its field's name, by which it is then withheld."""
    return f"{name}: {value}" if value and _SECRET_FIELD.search(name) else value


def link_text(address: str) -> str:
    """Without percent escapes, but for those in a login: a bare `/` or `@` would hide where its password ends."""
    return _LOGIN_OR_ESCAPES.sub(lambda found: found[1] or unquote(found[0]), address)
