"""Writes a run's `code.json`, and the same as `lcov.info`."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from e2eplan.app_code.model import FILE, Code, Function
from e2eplan.evidence.writer import to_json, write_whole


def write_code(code: Code, evidence: Path) -> None:
    write_whole(evidence / FILE, to_json(code.model_dump()) + b"\n")
    write_whole(evidence / "lcov.info", "".join(f"{line}\n" for line in _lines(code)).encode(errors="replace"))


def _lines(code: Code) -> Iterator[str]:
    """A count is that of the cases. The only lines are those on which functions begin, as `genhtml` needs some."""
    reaching, unknown = code.cases_by_function(), code.unknown()
    for file, every in code.by_file().items():
        if not (functions := [function for function in every if function.id not in unknown]):
            continue
        counts, names = [len(reaching[function.id]) for function in functions], _names(functions)
        lines: dict[int, int] = {}
        for function, count in zip(functions, counts, strict=True):
            lines[function.line] = max(count, lines.get(function.line, 0))
        yield from ("TN:", f"SF:{' '.join(file.splitlines())}")
        yield from (f"FN:{function.line},{name}" for function, name in zip(functions, names, strict=True))
        yield from (f"FNDA:{count},{name}" for count, name in zip(counts, names, strict=True))
        yield from (f"FNF:{len(counts)}", f"FNH:{sum(map(bool, counts))}")
        yield from (f"DA:{line},{count}" for line, count in sorted(lines.items()))
        yield from (f"LF:{len(lines)}", f"LH:{sum(map(bool, lines.values()))}", "end_of_record")


def _names(functions: list[Function]) -> list[str]:
    """Each differs from the others, and has no comma, nor anything that `genhtml` would pass on as HTML."""
    names = [re.sub(r"[,<>&\s]+", " ", function.name).strip() or "(anonymous)" for function in functions]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} at {function.line}:{function.column}"
        for name, function in zip(names, functions, strict=True)
    ]
