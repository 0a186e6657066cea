"""The files that a plan may have meant by a name at which there is none."""

import os
from itertools import islice
from pathlib import Path

from e2eplan.base.walking import Deadline
from e2eplan.language.slips import is_misspelt

_FOLDERS_SEARCHED = 50
_FILES_TRIED = 10


def files_like(missing: Path, workspace: Path, _deadline: Deadline) -> list[Path]:
    """Those with its stem or its suffix, around where it would be. The most likely come first."""
    top = next(folder for folder in missing.parents if folder.is_dir())
    if missing.parent == top != workspace and top.is_relative_to(workspace):
        top = top.parent
    paths = (Path(folder, name) for folder, _, names in islice(os.walk(top), _FOLDERS_SEARCHED) for name in names)
    alike = (path for path in paths if path.stem == missing.stem or path.suffix == missing.suffix)
    ranked = sorted(alike, key=lambda path: (not is_misspelt_path(missing, path), path.stem != missing.stem, path))
    return ranked[:_FILES_TRIED]


def is_misspelt_path(ours: Path, theirs: Path) -> bool:
    if len(ours.parts) != len(theirs.parts):
        return False
    differing = [(one, other) for one, other in zip(ours.parts, theirs.parts, strict=True) if one != other]
    return len(differing) == 1 and is_misspelt(*differing[0])
