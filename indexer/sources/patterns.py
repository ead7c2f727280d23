"""Include and exclude patterns, written as in .gitignore but matched without regard to letter case."""

from collections.abc import Sequence


class Patterns:
    """Tests paths relative to a source's root, with `/` between their parts and after a folder's name."""

    def __init__(self, patterns: Sequence[str]) -> None:
        from wcmatch import glob

        flags = glob.GLOBSTAR | glob.DOTGLOB | glob.IGNORECASE | glob.FORCEUNIX
        self._rules = []
        for written in filter(None, map(str.strip, patterns)):
            pattern = written.removeprefix("!")
            anchored = "/" in pattern.rstrip("/")
            pattern = pattern.removeprefix("./").lstrip("/") if anchored else f"**/{pattern}"
            matcher = glob.compile([pattern, f"{pattern.rstrip('/')}/**/*"], flags=flags)
            self._rules.append((matcher, not written.startswith("!")))

    def match(self, path: str) -> bool:
        """Whether the last pattern that fits the path, or a folder above it, is a positive one."""
        return next((positive for matcher, positive in reversed(self._rules) if matcher.match(path)), False)


class SourcePatterns:
    """A source's two lists of patterns together."""

    def __init__(self, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._include, self._exclude = Patterns(include) if include else None, Patterns(exclude)

    def wants(self, path: str) -> bool:
        return (not self._include or self._include.match(path)) and not self._exclude.match(path)
