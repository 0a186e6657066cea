"""Data files, by their suffix: JSON, JSON Lines, YAML and TOML."""

import json
import tomllib
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Failure, NotYet, PlanError
from e2eplan.base.source import SourceFile, plain_data
from e2eplan.base.yaml_file import load_yaml
from e2eplan.base.yaml_writing import dump_yaml

FORMATS = {".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml"}


def format_of(path: Path) -> str | None:
    return FORMATS.get(path.suffix.lower())


def serialise(value: Any, kind: str) -> str:
    value = json.loads(json.dumps(plain_data(value), default=str))
    try:
        if kind == "jsonl":
            return "".join(
                json.dumps(item, ensure_ascii=False) + "\n" for item in (value if isinstance(value, list) else [value])
            )
        if kind == "yaml":
            return dump_yaml(value)
        if kind == "toml":
            import tomli_w

            return tomli_w.dumps(value)
    except (TypeError, AttributeError) as error:
        raise Failure(f"this cannot be written as {kind.upper()}: {error}") from None
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _strict_json(text: str) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(f"it holds `{word}`, which JSON does not have")

    return json.loads(text, parse_constant=refuse)


def parse(text: str, kind: str, path: Path) -> Any:
    """Raises NotYet if it is not valid, as the app may be half-way through writing it."""
    try:
        if kind == "jsonl":
            return [_strict_json(line) for line in text.split("\n") if line.strip()]
        if kind == "yaml":
            return plain_data(load_yaml(SourceFile(path, text), templates=False))
        return json.loads(json.dumps(tomllib.loads(text), default=str)) if kind == "toml" else _strict_json(text)
    except (ValueError, RecursionError, PlanError) as error:
        raise NotYet(f"{path.name} is not valid {kind.upper()}: {error}") from None
