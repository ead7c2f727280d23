"""Between file paths, the addresses under which documents are stored, and what people read."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit


def file_path(uri: str) -> str | None:
    """The real path of a `file:` address, even if its bytes are not UTF-8. For a member, its container's path."""
    if not uri.startswith("file:"):
        return None
    parts = urlsplit(uri)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if os.name == "nt":
        return str(Path(f"//{parts.netloc}{path}" if parts.netloc else path.lstrip("/")))
    return path


def readable(uri: str) -> str:
    """A path or a web address for people to read."""
    path = file_path(uri)
    if path is None:
        return unquote(uri)
    return readable_name(path) + "".join(f" › {name}" for name in member_names(uri))


def readable_name(name: str) -> str:
    """A file name in which bytes that are not UTF-8 are read as Windows-1252, as on most old disks."""
    if name.isascii():
        return name
    return "".join(
        bytes([ord(each) - 0xDC00]).decode("cp1252", "replace") if "\udc80" <= each <= "\udcff" else each
        for each in name
    )


def member_uri(uri: str, names: tuple[str, ...]) -> str:
    """The address of a member of an archive or a mailbox; `!` leads into a container inside another."""
    return f"{uri}#" + "!".join(quote(name, safe="/@", errors="surrogatepass") for name in names) if names else uri


def member_names(uri: str) -> tuple[str, ...]:
    _, separator, fragment = uri.partition("#")
    return tuple(map(unquote, fragment.split("!"))) if separator else ()
