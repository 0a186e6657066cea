"""Finds a case's folder in evidence that may come from another machine."""

from pathlib import Path


def folder_within(root: Path, name: str) -> Path | None:
    """The folder that a record names, unless it is missing or lies outside the run's folder."""
    try:
        folder = (root / name).resolve()
        return folder if root.resolve() in folder.parents and folder.is_dir() else None
    except (OSError, ValueError):
        return None
