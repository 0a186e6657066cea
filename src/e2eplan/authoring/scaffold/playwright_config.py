"""The `webServer` entries of a Playwright configuration. That is a program, so it is searched, and not run."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`"""
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/|.", re.DOTALL)


def config_in(*folders: Path) -> Path | None:
    return next((path for folder in folders for path in sorted(folder.glob("playwright.config.*[jt]s"))), None)


def web_servers_in(path: Path) -> tuple[list[dict[str, Any]], bool]:
    """Those that are written out, and whether they are all."""
    source = path.read_text(encoding="utf-8", errors="replace")
    source = "".join(token for token in _TOKEN.findall(source) if not token.startswith(("//", "/*")))
    if not (key := re.search(r"\bwebServer\b\s*:?", source)):
        return [], True
    written = next(_parts(source[key.end() :]), "") or "webServer"
    value = _value(written, source)
    entries = value if isinstance(value, list) else [value]
    known = [it for it in entries if isinstance(it, dict) and _is_whole(it)]
    for entry in known:  # nearly always `!process.env.CI`
        entry["reuseExistingServer"] = entry.get("reuseExistingServer", False) is not False
        entry["env"] = {name: str(it) for name, it in entry.get("env", {}).items() if name != "..."}
    return known, len(known) == len(entries)


def _is_whole(entry: dict[str, Any]) -> bool:
    kinds = {"command": str, "url": str, "port": int, "cwd": str, "env": dict}
    if "..." in entry or not all(isinstance(entry[key], kind) for key, kind in kinds.items() if key in entry):
        return False
    is_env_known = all(it is not None for name, it in entry.get("env", {}).items() if name != "...")
    return is_env_known and "command" in entry and bool(entry.keys() & {"url", "port"})


def _parts(text: str) -> Iterator[str]:
    """What stands between the commas, up to the bracket or the semicolon that ends them."""
    part, depth = "", 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        if depth < 0 or (not depth and token in ",;"):
            yield part.strip()
            if token != ",":
                return
            part = ""
        else:
            part += token
    yield part.strip()


def _value(written: str, source: str, seen: tuple[str, ...] = ()) -> Any:
    """None for what only running it could tell."""
    written = re.sub(r"^process\.env\.\w+\s*(\|\||\?\?)\s*", "", written)
    if written.startswith("["):
        return [_value(part, source, seen) for part in _parts(written[1:]) if part]
    if written.startswith("{"):
        pairs = (part.partition(":") for part in _parts(written[1:]) if part)
        return {
            "..." if key.startswith("...") else key.strip("'\" "): _value(value.strip() or key, source, seen)
            for key, _, value in pairs
        }
    if re.fullmatch(_STRING, written):
        pieces = re.split(r"\$\{(.*?)\}", written[1:-1]) if written[0] == "`" else [written[1:-1]]
        values = [_value(it, source, seen) if at % 2 else re.sub(r"\\(.)", r"\1", it) for at, it in enumerate(pieces)]
        return None if None in values else "".join(map(str, values))
    if re.fullmatch(r"\d[\d_]*(\s*\*\s*\d[\d_]*)*", written):
        return math.prod(int(factor.replace("_", "")) for factor in written.split("*"))
    if written in ("true", "false"):
        return json.loads(written)
    declared = re.search(rf"\bconst\s+{re.escape(written)}\s*(?::[^=]+)?=\s*", source) if written not in seen else None
    if not (declared and written.isidentifier()):
        return None
    rest = next(_parts(source[declared.end() :]))
    return _value(rest if rest.startswith(("[", "{")) else rest.partition("\n")[0].strip(), source, (*seen, written))
