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
_MCP_WORDS = {"calls": "got a call of the tool", "prompts": "was asked for the prompt"}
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
            happened = _MCP_WORDS.get(kind, "was asked for")
            details = {"arguments": "with the arguments"} if asked else {"text": "and answered"}
            traits = {"arguments": params["arguments"]} if params.get("arguments") else {}
            return _Subject(kind, {key: name}, f"{happened} {name}", details, traits)
    if other := message.get("method"):
        return _Subject("requests", {"method": other}, f"got {other}", {})
    return None


def _of_ipc(entry: Json) -> _Subject | None:
    if not (key := next((key for key in ("call", "reply", "sent") if isinstance(entry.get(key), dict)), None)):
        return None
    kind, happened = ("sent", "saw the page being sent") if key == "sent" else ("calls", "saw a call of")
    field, words = ("result", "with the result") if key == "reply" else ("args", "with the arguments")
    channel = entry[key]["channel"]
    return _Subject(kind, {"channel": channel}, f"{happened} {channel}", {field: words}, {field: entry[key][field]})


def _of_http(entry: Json) -> _Subject | None:
    request = entry.get("request") or {}
    if "path" in request:
        method, path = request["method"], request["path"]
    elif line := re.match(r"([A-Z]+) (/[^\s?]*)", entry.get("summary", "")):
        method, path = line.groups()
    else:
        return None
    sent = {"json": "with the JSON", "query": "with the query", "body": "with the body"}
    details = sent if request else {"status": "and answered"}
    traits = {key: request[key] for key in ("query", "body") if key in request}
    return _Subject("requests", {"method": method, "path": path}, f"got {method} {path}", details, traits)


def _times(count: int) -> str:
    return {1: "exactly once", 2: "exactly twice"}.get(count, f"exactly {count} times")


def _shown(value: Any, context: RunContext) -> str:
    if isinstance(value, str):
        return quoted(value, context)
    return quoted(json.dumps(value, ensure_ascii=False), context)[1:-1]


def _about(subject: _Subject, view: Json, context: RunContext) -> Iterator[Finding]:
    def having(items: list[Json], wanted: Json) -> list[Json]:
        return [item for item in items if all(item.get(key) == value for key, value in wanted.items())]

    def some_like(fields: Json) -> Json:
        return {"pick": subject.list, "some": {"like": fields}}

    items = having(view.get(subject.list, []), subject.known_by)
    if not items or (known_by := _lasting(subject.known_by, context)) is _GONE:
        return
    item = (having(items, subject.traits) or items)[-1]
    for key, words in subject.details.items():
        is_worth_saying = item.get(key) not in (None, "", []) and (key != "body" or item.get("json") is None)
        if is_worth_saying and (lasting := _lasting(item[key], context)) is not _GONE:
            shown = _shown(_part_of(item[key], lasting), context)
            yield f"{subject.happened} {words} {shown}", some_like(known_by | {key: lasting})
    yield subject.happened, some_like(known_by)
    if known_by == subject.known_by and not any(re.search(r"['\\]", value) for value in known_by.values()):
        test, count = " && ".join(f"{key} == '{value}'" for key, value in known_by.items()), len(items)
        yield f"{subject.happened} {_times(count)}", {"pick": f"{subject.list}[?{test}]", "length": plain(count)}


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
        usable = (it for it in reversed(lines) if it[:1] not in ("", "<") and _lasting(it, context) is not _GONE)
        if line := next(usable, None):
            probe = {"pick": f"requests[].{key}", "some": {"contains": literal(line, context)}}
            yield f"{words} {quoted(line, context)}", probe
    count = len(requests)
    yield f"was asked {_times(count)}", {"pick": "requests", "length": plain(count)}


def _subject(entry: Json, view: Json) -> _Subject | None:
    if isinstance(entry.get("message"), dict) and "sender" in entry:
        return _of_mcp(entry["message"], entry["summary"], view)
    return _of_ipc(entry) if "sent" in view else _of_http(entry)


def findings(context: RunContext, fixture: str, entry: Json) -> Iterator[Finding]:
    """The words of each follow the fixture's name."""
    view = context.view(fixture)
    if "side_requests" in view:
        yield from _of_model(entry, view["requests"], context)
    elif "exit_code" in view:
        if (code := view["exit_code"]) is not None and code == entry.get("exit_code"):
            yield f"ended with the exit code {code}", {"pick": "exit_code", "equals": plain(code)}
    elif subject := _subject(entry, view):
        yield from _about(subject, view, context)
