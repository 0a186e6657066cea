"""Finds the script that Electron will load from an app's folder."""

import json
from contextlib import suppress
from pathlib import Path

from e2eplan.base.errors import Blocked


def main_script(main: Path) -> Path | None:
    """As Node resolves `main` of a package.json."""
    return next((path for path in (main, Path(f"{main}.js"), main / "index.js") if path.is_file()), None)


def script_of(app: Path) -> Path:
    """It may not be there."""
    main = app
    with suppress(OSError, ValueError, AttributeError, TypeError):  # Electron names a broken package.json itself
        main = app / (json.loads((app / "package.json").read_bytes()).get("main") or "index.js")
    return main_script(main) or main


def demand_built(app: Path) -> None:
    """Without its script Electron only shows an error box, which would read as the app's own."""
    if not (main := script_of(app)).is_file() and not (main / "package.json").exists():
        raise Blocked(f"there is no app at {main}; build it first")
