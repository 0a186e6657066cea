"""Reads stored evidence."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from e2eplan.base.errors import UsageError
from e2eplan.evidence.records import FORMAT, Run


def read_run(folder: Path) -> Run:
    """`folder` may also be a `run.json` itself, under any name."""
    path = folder if folder.is_file() else folder / "run.json"
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise UsageError(f"{path} has format {data['format']}, and this e2e reads up to {FORMAT}; upgrade e2e")
        if not isinstance(data, dict) or "format" not in data or "cases" not in data:
            raise UsageError(f"{path} was not written by e2e")
        return Run.model_validate(data)
    except OSError as error:
        raise UsageError(f"no evidence in {folder}: cannot read run.json ({error.strerror})") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{path} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except ValueError as error:
        raise UsageError(f"{path} is damaged: {error}") from None


def read_journal(path: Path) -> Iterator[dict[str, Any]]:
    """The entries of a JSONL file, if it exists. A killed run may leave half a last line, which is passed over."""
    import jsonlines

    if path.is_file():
        with jsonlines.open(path) as entries:
            yield from entries.iter(type=dict, skip_invalid=True)
