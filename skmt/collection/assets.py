"""The files of a collection, besides its catalog, that cannot be made again: ontology layers and classifiers."""

from pathlib import Path

FOLDERS = ("ontology", "classifiers")
_DISPOSABLE = frozenset({"compiled", "downloads"})


def asset_files(home: Path) -> list[Path]:
    """Relative to `home`."""
    files = (path.relative_to(home) for folder in FOLDERS for path in (home / folder).rglob("*") if path.is_file())
    return sorted(
        path
        for path in files
        if path.suffix != ".lock" and not any(part in _DISPOSABLE or part.startswith(".") for part in path.parts)
    )
