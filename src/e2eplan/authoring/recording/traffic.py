"""What can be claimed of a fixture's view, from one line of its journal."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from e2eplan.authoring.recording.written import has_secret, is_fleeting, literal, plain, quoted, secret_for
from e2eplan.fixtures.mcp.traffic import VIEWED
from e2eplan.session.context import RunContext

Json = dict[str, Any]
Finding = tuple[str, Json, list[str]]  # words, the keys of a `fixture` probe, and the parts that it leaves out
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


class _Lasting:
    """For `like`: as much of a value as another run would have too. What the person has entered is entered again."""

    def __init__(self, context: RunContext, entered: list[str]) -> None:
        self._context, self._entered = context, sorted(filter(None, entered), key=len, reverse=True)
        self.left_out: list[str] = []

    def _was_entered(self, text: str) -> bool:
        """An app may change the punctuation, as of a phone number."""
        bare = re.sub(r"\W", "", text)
        return text in self._entered or (len(bare) > 3 and any(bare == re.sub(r"\W", "", it) for it in self._entered))

    def _text_lasts(self, text: str, key: str) -> bool:
        rest = text
        for entered in (it for it in self._entered if is_fleeting(it)):
            rest = rest.replace(entered, " ")
        is_stable = len(text) <= _LONGEST_TEXT and not _FLEETING_KEY.search(key) and not is_fleeting(rest)
        return (is_stable or self._was_entered(text)) and not has_secret(text, self._context)

    def of(self, value: Any, path: str = "") -> Any:
        if isinstance(value, dict):
            kept = {literal(key, self._context): self.of(it, f"{path}.{key}") for key, it in value.items()}
            return {key: item for key, item in kept.items() if item is not _GONE} or (_GONE if value else value)
        if isinstance(value, list):  # `like` wants all of a list
            items = [self.of(item, path) for item in value[:_MOST_ITEMS]]
            if len(items) == len(value) and all(item is not _GONE for item in items):
                return items
        elif isinstance(value, str) and (secret := secret_for(value, self._context)):
            return secret
        else:
            text = literal(value, self._context) if isinstance(value, str) else plain(value)
            if self._text_lasts(text, path.rpartition(".")[2]):
                return text
        self.left_out.append(path.lstrip("."))
        return _GONE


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


def _about(subject: _Subject, view: Json, context: RunContext, entered: list[str]) -> Iterator[Finding]:
    def having(items: list[Json], wanted: Json) -> list[Json]:
        return [item for item in items if all(item.get(key) == value for key, value in wanted.items())]

    def some_like(fields: Json) -> Json:
        return {"pick": subject.list, "some": {"like": fields}}

    items, naming = having(view.get(subject.list, []), subject.known_by), _Lasting(context, entered)
    if not items or (known_by := naming.of(subject.known_by)) is _GONE:
        return
    item = (having(items, subject.traits) or items)[-1]
    for key, words in subject.details.items():
        is_worth_saying = item.get(key) not in (None, "", [], {}) and (key != "body" or item.get("json") is None)
        if is_worth_saying and (lasting := (part := _Lasting(context, entered)).of(item[key])) is not _GONE:
            shown = _shown(_part_of(item[key], lasting), context) + ", among other values" * bool(part.left_out)
            left_out = list(dict.fromkeys(naming.left_out + part.left_out))
            yield f"{subject.happened} {words} {shown}", some_like(known_by | {key: lasting}), left_out
    yield subject.happened, some_like(known_by), naming.left_out
    if known_by == subject.known_by and not any(re.search(r"['\\]", value) for value in known_by.values()):
        test, count = " && ".join(f"{key} == '{value}'" for key, value in known_by.items()), len(items)
        yield f"{subject.happened} {_times(count)}", {"pick": f"{subject.list}[?{test}]", "length": plain(count)}, []


def _part_of(value: Any, lasting: Any) -> Any:
    """The value with only the keys that are claimed, and no secret."""
    if isinstance(value, dict):
        return {key: _part_of(item, lasting[key]) for key, item in value.items() if key in lasting}
    if isinstance(value, list):
        return list(map(_part_of, value, lasting))
    return "…" if "secrets." in lasting else value


def _of_model(entry: Json, requests: list[Json], context: RunContext, entered: list[str]) -> Iterator[Finding]:
    numbered = re.match(r"request (\d+)", entry.get("summary", ""))
    if not requests or (numbered and int(numbered[1]) > len(requests)):
        return
    request, lasting = requests[int(numbered[1]) - 1] if numbered else requests[-1], _Lasting(context, entered)
    for key, words in (("tool_output", "was given the tool's output"), ("user", "was asked")) if numbered else ():
        lines = [line.strip() for line in str(request.get(key) or "").splitlines()]
        # Agents put their own context ahead of what the person wrote.
        usable = (it for it in reversed(lines) if it[:1] not in ("", "<") and lasting.of(it) is not _GONE)
        if line := next(usable, None):
            probe = {"pick": f"requests[].{key}", "some": {"contains": literal(line, context)}}
            yield f"{words} {quoted(line, context)}", probe, []
    count = len(requests)
    yield f"was asked {_times(count)}", {"pick": "requests", "length": plain(count)}, []


def _subject(entry: Json, view: Json) -> _Subject | None:
    if isinstance(entry.get("message"), dict) and "sender" in entry:
        return _of_mcp(entry["message"], entry["summary"], view)
    return _of_ipc(entry) if "sent" in view else _of_http(entry)


def findings(context: RunContext, fixture: str, entry: Json, entered: list[str]) -> Iterator[Finding]:
    """The words of each follow the fixture's name."""
    view = context.view(fixture)
    if "side_requests" in view:
        yield from _of_model(entry, view["requests"], context, entered)
    elif "exit_code" in view:
        if (code := view["exit_code"]) is not None and code == entry.get("exit_code"):
            yield f"ended with the exit code {code}", {"pick": "exit_code", "equals": plain(code)}, []
    elif subject := _subject(entry, view):
        yield from _about(subject, view, context, entered)
