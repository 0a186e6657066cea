"""The first half of `save`: it writes what is recorded into a plan, as a case, a flow or a state."""

import hashlib
import json
from pathlib import Path
from typing import Any

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import ToolReply
from e2eplan.authoring.recording.draft import Draft
from e2eplan.authoring.recording.entries import Entry
from e2eplan.base.errors import UsageError
from e2eplan.base.source import plain_data, shown_path
from e2eplan.base.spec import as_list
from e2eplan.base.yaml_file import load_yaml, read_source


def save(call: tools.SaveCall, draft: Draft, secrets: dict[str, str], sandbox: Path, store: Path) -> ToolReply:
    """`store` has a mark for all that this server has written, which alone is replaced without being asked."""
    path, key = draft.destination(call.id, call.plan), f"{call.as_}s"

    def mark(written: Any) -> Path:
        return store / hashlib.sha256(json.dumps([str(path), key, plain_data(written)]).encode()).hexdigest()

    if (earlier := _written_in(path, key, call.id)) and not (call.replace or mark(earlier).exists()):
        cure = "give another `id`, or `replace: true` if the user wants it replaced"
        taken = f"the {call.as_} `{call.id}` is already on line {earlier.at.line} of {shown_path(path)}"
        raise UsageError(f"{taken}, and somebody else wrote or edited it; {cure}")
    for number in (number for number in call.omit if not 1 <= number <= len(draft.entries)):
        raise UsageError(f"`omit`: nothing has the number {number}; `look` at `case` lists what is recorded")
    entries = [entry for number, entry in enumerate(draft.entries, 1) if number not in call.omit]
    if call.as_ == "case":
        if not (call.what.strip() and call.why.strip()):
            raise UsageError("a case needs `what`, which says what it shows, and `why`, which says what could go wrong")
        if not any(entry.is_check for entry in entries):
            raise UsageError("a case with no check proves nothing; call `check` with what must be true, then `save`")
        draft.original = earlier
        draft.save(call.model_dump(include={"id", "what", "why"}), entries, call.plan, secrets, sandbox)
        use = ""
    else:
        use = _save_steps(call, draft, entries, path, sandbox)
    mark(written := _written_in(path, key, call.id)).touch()
    text = f"{'Replaced' if earlier else 'Saved'} in {shown_path(path)}:{written.at.line}, and it lints.{use}"
    return ToolReply(text=text, saved=None if use else str(path))


def _written_in(path: Path, key: str, name: str) -> Any:
    """The case, flow or state of that name that the file has now, if any."""
    root = load_yaml(read_source(path)) if path.exists() else None
    parts = root.get(key) if isinstance(root, dict) else None
    if isinstance(parts, list):
        return next((it for it in parts if isinstance(it, dict) and it.get("id") == name), None)
    return parts.get(name) if isinstance(parts, dict) else None


def _save_steps(call: tools.SaveCall, draft: Draft, entries: list[Entry], path: Path, sandbox: Path) -> str:
    """A check becomes a wait, as only a case has claims. Returns how to use what was saved."""
    steps: list[Any] = []
    for entry in entries:
        app = {"app": entry.data["app"]} if "app" in entry.data else {}
        steps += [app | probe for probe in as_list(entry.data["expect"])] if entry.is_check else [entry.data]
    if not steps:
        raise UsageError("nothing is recorded; `do` some steps first")
    if call.as_ == "flow":
        if any(step.get("use") == call.id for step in steps):
            raise UsageError(f"the recorded steps use the flow `{call.id}`; give another `id`")
        draft.save_shared(path, "flows", call.id, {"steps": steps}, sandbox)
        if call.omit or any(entry.is_check for entry in draft.entries):
            return f" `use: {call.id}` performs it."
        draft.entries = [Entry({"use": call.id})]
        return f" The recorded steps are now `1. use: {call.id}`."
    if own := sorted(draft.own.keys() - {"from"}):
        raise UsageError(f"a state is made without a case's own `{own[0]}`; put that into the plan, and `open` again")
    start = {"from": draft.case.state} if draft.case.state else {}
    # A state is made without the plan's `setup`, after which these steps were recorded.
    draft.save_shared(path, "states", call.id, start | {"steps": [*draft.case.plan.spec.setup, *steps]}, sandbox)
    return f" To start from it, `open` that plan with `from: {call.id}`."
