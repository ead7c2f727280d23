"""Public addresses for local files, so that an export says nothing of the disk that it came from."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import count

from ontology.errors import SkmtError
from skmt.rdf.turtle import is_iri


class Rebaser:
    """Puts `base` in the place of the source's folder. With several local sources, each keeps its own name under it."""

    def __init__(self, base: str, sources: Iterable[str]) -> None:
        if not is_iri(base) or "#" in base:
            raise SkmtError(
                f"{base} cannot be the base IRI. Give one without spaces or #, like https://example.org/docs/."
            )
        self._base = base if base.endswith(("/", ":", "=")) else base + "/"
        self._roots: dict[str, str] = {}
        local = sorted(source.removesuffix("/") for source in sources if source.startswith("file:"))
        for source in local:
            if self._root_of(source) is None:
                name = source.rpartition("/")[2] or "root"
                names = (self._base + (name if copy == 1 else f"{name}-{copy}") for copy in count(1))
                self._roots[source] = next(each for each in names if each not in self._roots.values())

    def __call__(self, uri: str) -> str:
        if not uri.startswith("file:"):
            return uri
        root = self._root_of(uri)
        if root is None:
            # The folder around a source that is one file, or a document whose source is just being removed.
            return self._base if uri.endswith("/") else self._base + blake2b(uri.encode(), digest_size=10).hexdigest()
        rest = uri[len(root) :]
        return self._base + rest[1:] if len(self._roots) == 1 and rest.startswith("/") else self._roots[root] + rest

    def _root_of(self, uri: str) -> str | None:
        path = uri.partition("#")[0]
        while path and path not in self._roots:
            path = path.rpartition("/")[0]
        return path or None
