"""Reads stored evidence."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from e2eplan.base.errors import UsageError
from e2eplan.base.validation import faults_in
from e2eplan.evidence.records import FORMAT, Run

Stored = TypeVar("Stored", bound=BaseModel)


def read_stored(path: Path, kind: type[Stored], newest: int, keys: Collection[str] = ()) -> Stored:
    """A JSON file of a format up to `newest`, which must have `keys`. Raises OSError, or UsageError for its content."""
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > newest:
            raise UsageError(f"{path} has format {data['format']}, and this e2e reads up to {newest}; upgrade e2e")
        if not isinstance(data, dict) or any(key not in data for key in keys):
            raise UsageError(f"{path} was not written by e2e")
        return kind.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{path} is damaged: {faults_in(error)[0]}") from None
    except ValueError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def read_run(folder: Path) -> Run:
    """`folder` may also be a `run.json` itself, under any name."""
    try:
        return read_stored(folder if folder.is_file() else folder / "run.json", Run, FORMAT, ("format", "cases"))
    except OSError as error:
        raise UsageError(f"no evidence in {folder}: cannot read run.json ({error.strerror})") from None


def read_journal(path: Path) -> Iterator[dict[str, Any]]:
    """The entries of a JSONL file, if it exists. A killed run may leave half a last line, which is passed over."""
    import jsonlines

    if path.is_file():
        with jsonlines.open(path) as entries:
            yield from entries.iter(type=dict, skip_invalid=True)
