"""Joins a page's files into one, which runs no script but its own."""

import base64
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from e2eplan.evidence.writer import to_json
from e2eplan.report.text import LABELS, VERDICT_LABELS

REPORT_PAGE = Path(__file__).parent / "page"


def report_styles(*names: str) -> list[Path]:
    return [REPORT_PAGE / "styles" / f"{name}.css" for name in names]


def _joined(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def one_page(template: Path, styles: Iterable[Path], scripts: Iterable[Path], data: dict[str, Any]) -> bytes:
    script = _joined(scripts)
    parts = {
        "style": _joined(styles),
        "script": script,
        "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": to_json(data | {"labels": LABELS, "verdicts": VERDICT_LABELS}).decode().replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _joined([template])).encode()
