"""What can be claimed of a fixture's view, from one line of its journal."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from e2eplan.authoring.recording.written import is_fleeting, literal, plain, quoted
from e2eplan.fixtures.mcp.traffic import VIEWED
from e2eplan.session.context import RunContext

Json = dict[str, Any]
Finding = tuple[str, Json]  # words, and the keys of a `fixture` probe
_FLEETING_KEY = re.compile(
    r"(^|_)(id|uuid|nonce|time|timestamp|date|at|ms|pid|port|token|password|secret)$|[a-z](Id|At|Ms|Time|Token)$|^_"
)
_LONGEST_TEXT = 200
_MOST_ITEMS = 20
_GONE: Any = object()


class _Subject(NamedTuple):
    """Items of one of the view's lists."""

    list: str
    known_by: Json
    happened: str  # as in `got GET /notes`
    details: dict[str, str]  # the fields that are worth a claim, and the words for each
    traits: Json = {}  # tell the line's own item from the others


def _lasting(value: Any, context: RunContext) -> Any:
    """For `like`: as much of the value as another run would have too."""
    if isinstance(value, dict):
        kept = {key: _lasting(item, context) for key, item in value.items() if not _FLEETING_KEY.search(key)}
        kept = {literal(key, context): item for key, item in kept.items() if item is not _GONE}
        return kept or _GONE
    if isinstance(value, list):  # `like` wants all of a list
        items = [_lasting(item, context) for item in value[:_MOST_ITEMS]]
        return items if len(items) == len(value) and all(item is not _GONE for item in items) else _GONE
    if isinstance(value, str):
        text = literal(str(value), context)
        lasts = len(value) <= _LONGEST_TEXT and not is_fleeting(text) and context.redacted(text) == text
        return text if lasts else _GONE
    return _GONE if is_fleeting(json.dumps(value)) else plain(value)


def _of_mcp(message: Json, summary: str, view: Json) -> _Subject | None:
    for method, (kind, key) in VIEWED.items():
        params = message.get("params") or {}
        asked = params.get("name") or params.get("uri") if message.get("method") == method else None
        # A reply names its request only in the summary.
        replied = (it[key] for it in view[kind] if summary.startswith(f"← {method} {it[key]}: "))
        if name := asked or next(replied, None):
            happened = {"calls": "got a call of the tool", "prompts": "was asked for the prompt"}.get(
                kind, "was asked for"
            )
            details = {"arguments": "with the arguments"} if asked else {"text": "and answered"}
            traits = {"arguments": params["arguments"]} if params.get("arguments") else {}
            return _Subject(kind, {key: name}, f"{happened} {name}", details, traits)
    if other := message.get("method"):
        return _Subject("requests", {"method": other}, f"got {other}", {})
    return None


def _of_ipc(entry: Json) -> _Subject | None:
    for key, kind, happened in (
        ("call", "calls", "saw a call of"),
        ("reply", "calls", "saw a call of"),
        ("sent", "sent", "saw the page being sent"),
    ):
        if isinstance(message := entry.get(key), dict):
            field, words = ("result", "with the result") if key == "reply" else ("args", "with the arguments")
            channel = message["channel"]
            return _Subject(
                kind, {"channel": channel}, f"{happened} {channel}", {field: words}, {field: message[field]}
            )
    return None


def _of_http(entry: Json, view: Json) -> _Subject | None:
    request = entry.get("request") or {}
    line = re.match(r"([A-Z]+) (/[^\s?]*)", entry.get("summary", ""))
    method, path = (
        (request["method"], request["path"]) if "path" in request else line.groups() if line else (None, None)
    )
    if path is None:
        return None
    details = (
        {"json": "with the JSON", "query": "with the query", "body": "with the body"}
        if request
        else {"status": "and answered"}
    )
    traits = {key: request[key] for key in ("query", "body") if key in request}
    return _Subject("requests", {"method": method, "path": path}, f"got {method} {path}", details, traits)


def _times(count: int) -> str:
    return {1: "exactly once", 2: "exactly twice"}.get(count, f"exactly {count} times")


def _shown(value: Any, context: RunContext) -> str:
    return (
        quoted(value, context)
        if isinstance(value, str)
        else quoted(json.dumps(value, ensure_ascii=False), context)[1:-1]
    )


def _about(subject: _Subject, view: Json, context: RunContext) -> Iterator[Finding]:
    def having(items: list[Json], wanted: Json) -> list[Json]:
        return [item for item in items if all(item.get(key) == value for key, value in wanted.items())]

    if not (items := having(view.get(subject.list, []), subject.known_by)):
        return
    if not (
        known_by := {
            key: it for key, value in subject.known_by.items() if (it := _lasting(value, context)) is not _GONE
        }
    ):
        return
    item = (having(items, subject.traits) or items)[-1]
    for key, words in subject.details.items():
        is_said = key == "body" and item.get("json") is not None
        if (
            item.get(key) not in (None, "", [])
            and not is_said
            and (lasting := _lasting(item[key], context)) is not _GONE
        ):
            shown = _shown(_part_of(item[key], lasting), context)
            yield (
                f"{subject.happened} {words} {shown}",
                {"pick": subject.list, "some": {"like": known_by | {key: lasting}}},
            )
    yield subject.happened, {"pick": subject.list, "some": {"like": known_by}}
    if known_by == subject.known_by and not any(re.search(r"['\\]", value) for value in known_by.values()):
        test = " && ".join(f"{key} == '{value}'" for key, value in known_by.items())
        yield (
            f"{subject.happened} {_times(len(items))}",
            {"pick": f"{subject.list}[?{test}]", "length": plain(len(items))},
        )


def _part_of(value: Any, lasting: Any) -> Any:
    """The value with only the keys that are claimed."""
    if isinstance(value, dict):
        return {key: _part_of(item, lasting[key]) for key, item in value.items() if key in lasting}
    return list(map(_part_of, value, lasting)) if isinstance(value, list) else value


def _of_model(entry: Json, requests: list[Json], context: RunContext) -> Iterator[Finding]:
    numbered = re.match(r"request (\d+)", entry.get("summary", ""))
    if not requests or (numbered and int(numbered[1]) > len(requests)):
        return
    request = requests[int(numbered[1]) - 1] if numbered else requests[-1]
    for key, words in (("tool_output", "was given the tool's output"), ("user", "was asked")) if numbered else ():
        lines = [line.strip() for line in str(request.get(key) or "").splitlines()]
        # Agents put their own context ahead of what the person wrote.
        if line := next(
            (it for it in reversed(lines) if it[:1] not in ("", "<") and _lasting(it, context) is not _GONE), None
        ):
            yield (
                f"{words} {quoted(line, context)}",
                {"pick": f"requests[].{key}", "some": {"contains": literal(line, context)}},
            )
    count = len(requests)
    yield f"was asked {_times(count)}", {"pick": "requests", "length": plain(count)}


def findings(context: RunContext, fixture: str, entry: Json) -> list[Finding]:
    view = context.view(fixture)
    found: list[Finding] = []
    if "side_requests" in view:
        found += _of_model(entry, view["requests"], context)
    elif "exit_code" in view:
        if (code := view["exit_code"]) is not None and code == entry.get("exit_code"):
            found.append((f"ended with the exit code {code}", {"pick": "exit_code", "equals": plain(code)}))
    else:
        is_mcp = isinstance(entry.get("message"), dict) and "sender" in entry
        subject = (
            _of_mcp(entry["message"], entry["summary"], view)
            if is_mcp
            else _of_ipc(entry)
            if "sent" in view
            else _of_http(entry, view)
        )
        found += _about(subject, view, context) if subject else ()
    return [(f"the fixture {fixture} {words}", probe) for words, probe in found]
