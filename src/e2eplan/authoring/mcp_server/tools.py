"""The tools, as a client sees them. A class's docstring is its tool's description."""

import inspect
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from e2eplan.base.errors import UsageError, unknown
from e2eplan.base.spec import as_list
from e2eplan.worker.protocol import Message

INSTRUCTIONS = """\
Writes and runs end-to-end tests of Electron and web apps. To record a test: `open` the app, `do` steps, `check` what
the app made of them, then `save`, which writes the case into a plan, runs it afresh and tries whether it can fail.
You are done only when `save` begins with `proven`. `do` answers with what changed, so you seldom need `look`.
In a page's lines, an element is found by the target after `=>`, or else by its test id or by {role, name}.
`help` has every step and fixture."""

_TEXT, _MAPPING = {"type": "string"}, {"type": "object", "additionalProperties": True}
Steps = Annotated[
    str | list[Any] | dict[str, Any], WithJsonSchema({"anyOf": [_TEXT, {"type": "array", "items": _MAPPING}]})
]
Mapping = Annotated[str | dict[str, Any], WithJsonSchema({"anyOf": [_TEXT, _MAPPING]})]
Names = Annotated[list[str], BeforeValidator(as_list)]


class ToolCall(Message):
    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, coerce_numbers_to_str=True, serialize_by_alias=True
    )

    read_only: ClassVar[bool] = False


class Paged(ToolCall):
    read_only = True

    cursor: int = 0
    """Where to go on, as the last reply said. -20 gives the last 20 lines."""


class OpenCall(ToolCall):
    """Start an app with its fixtures in a new sandbox, show its page, and begin to record a test case.
    An app that is open is closed first, and what was recorded is dropped."""

    app: Mapping = ""
    """A name from e2e.yaml, an Electron folder, a built web folder, a URL, or a mapping as in a plan.
    The default is the plan's app, or the only one in e2e.yaml."""
    apps: Mapping = ""
    """In place of `app`: several by name, such as `{alice: ., bob: .}`. Steps and checks then take `app: bob`."""
    plan: str = ""
    """The plan file that the case is for. If it exists, its app, fixtures, flows and set-up are used."""
    fixtures: Mapping = ""
    """The case's fixtures by name, as YAML or JSON, such as `api: {http: {routes: {GET /a: {json: []}}}}`."""
    env: Mapping = ""
    """Environment variables for the app, such as `API_URL: ${{ fixtures.api.url }}`."""
    prepare: Steps = ""
    """Steps to run before the app starts, such as `write`."""
    from_: str = Field("", alias="from")
    """A saved state to start from, in place of the plan's. It is made once, and again when it or the app changes."""
    fresh: bool = False
    """Make the saved states again, as when a token in one has expired."""
    headed: bool = False
    """Show the app on the user's display."""


class LookCall(Paged):
    """See the open app: its ARIA snapshot with test ids, a screenshot, DOM elements, console, network, logs, windows
    or health. Nothing is recorded, and nothing is proven."""

    at: Literal[
        "page", "screenshot", "elements", "windows", "console", "network", "log", "native", "messages", "health", "case"
    ] = "page"
    """`page` is also a terminal's screen;
    `elements` lists the DOM elements of `target`; `log` is the app's output; `native` has dialogs and notifications;
    `messages` is JSON-RPC traffic; `case` is what is recorded so far."""
    target: Mapping = ""
    """For page, screenshot and elements: a test id, or a target such as `{css: li}` or `{window: {title: Help}}`."""
    app: str = ""
    """Which of several apps. The default is the first that is running."""


class DoCall(ToolCall):
    """Perform test steps in the open app (click, fill, press, eval, state, restart and all others), and record them.
    It waits until the app is at rest, and answers with what changed on the page, in the traffic and in the logs.
    It stops at the first that fails, which is not recorded. A probe with no matcher, such as `- state: window.store`
    or `- fixture: api`, only shows its value. There is no sleep: steps wait by themselves."""

    steps: Steps
    """As in a plan, in YAML or JSON: `[{fill: note, with: Hi}, {click: {role: button, name: Save}}]`.
    A lone string as a target is a test id."""
    turns: Mapping = ""
    """Before the steps, replaces the turns that a model fixture has not used yet, such as `llm: [{say: Hi}]`."""


class CheckCall(ToolCall):
    """Assert a claim about the open app now. If it holds, it is recorded in the test case's oracle, at this point."""

    that: str
    """The claim, as a sentence."""
    expect: Steps
    """Probes with matchers, in YAML or JSON: `[{text: status, equals: saved}, {visible: toast}]`."""
    requirements: Names = []
    """The requirement IDs that the claim verifies."""
    app: str = ""
    """Which of several apps the probes mean."""


class SaveCall(ToolCall):
    """Save the recorded steps and checks as a test case in a plan, lint it, run it in a fresh app, and try whether
    each claim depends on what the steps did to the app. The first line is the verdict: `proven`, or `no proof` and
    why. Saving an id that you saved before replaces that case. The app stays open."""

    id: str
    """The name of the case, flow or state, such as `saves-a-note`."""
    what: str = ""
    """What the case shows. A case needs it."""
    why: str = ""
    """What could go wrong without it. A case needs it."""
    as_: Literal["case", "flow", "state"] = Field("case", alias="as")
    """A `flow` is for the step `use`, and a `state` for `open`'s `from`. Neither needs a check, or is run."""
    replace: bool = False
    """Replace what has this id, although somebody else wrote or edited it."""
    plan: str = ""
    """A new or existing plan file. The default is the one given to `open`, or a new one named after the case."""
    omit: list[int] = []
    """The numbers of recorded steps and checks to leave out."""
    run: bool = True
    """False only saves and lints."""


class CloseCall(ToolCall):
    """Close the app and its fixtures, and remove the sandbox. What was not saved is dropped."""


class _Selection(ToolCall):
    plans: Names = []
    """Plan files or folders. The default is all."""
    segments: Names = []
    """Only these segments."""
    cases: Names = []
    """Only the cases with these ids."""
    tags: Names = []
    """Only cases with one of these tags."""
    grep: str = ""
    """Only cases whose name, What or Why matches this pattern."""


class RunCall(_Selection):
    """Run test plans, and give each case's verdict and each failure's cause."""

    failed: bool = False
    """Only the cases that failed or were blocked in the latest run."""
    changed: str = ""
    """A Git revision, such as `HEAD`. Runs the cases that the changes since then can affect, and lists the changed
    functions that no case checks. It finds those by emptying each one, and running its cases again."""
    budget: float = Field(300, gt=0)
    """With `changed`: the seconds to spend on that."""


class ListCall(Paged, _Selection):
    """List the test cases of the project's plans."""


class LintCall(Paged):
    """Find what is wrong with test plans, without starting anything."""

    plans: Names = []
    """Plan files or folders. The default is all."""


class EvidenceCall(Paged):
    """Read the evidence of a test run: its verdicts, one case's failure and files, or one of those files."""

    case: str = ""
    """A case's id, or SEGMENT/ID."""
    file: str = ""
    """One of the case's files, such as `app.log`, `ui.aria.yaml` or `screenshots/failure.png`."""
    full: bool = False
    """Give a journal's whole entries instead of their summaries."""
    folder: str = ""
    """The run's folder. The default is the latest run."""


class HelpCall(Paged):
    """Read the reference of the test plan format: steps, targets, matchers, fixtures and keys."""

    topic: str = ""
    """A verb, a kind of fixture or a section. Without one, it lists them all."""


class TryOpen(OpenCall):
    """No tool: the first half of `open`, so that a wrong call does not cost the open app and its recording."""

    store: str  # the folder in which the server keeps what outlives an app


class ProveSaved(ToolCall):
    """No tool: the second half of `save`."""

    plan: str
    id: str
    store: str


TOOLS: dict[str, type[ToolCall]] = {
    tool.__name__.removesuffix("Call").lower(): tool
    for tool in (
        OpenCall,
        LookCall,
        DoCall,
        CheckCall,
        SaveCall,
        CloseCall,
        RunCall,
        ListCall,
        LintCall,
        EvidenceCall,
        HelpCall,
    )
}


def description(tool: type[ToolCall]) -> str:
    return " ".join((inspect.getdoc(tool) or "").split())


def input_schema(tool: type[ToolCall]) -> dict[str, Any]:
    """Without titles and empty defaults, which only cost the model tokens."""
    schema = tool.model_json_schema()
    for value in schema["properties"].values():
        del value["title"]
        value["description"] = " ".join(value["description"].split())
        if not value.get("default", True):
            del value["default"]
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def read_call(name: str, arguments: dict[str, Any]) -> ToolCall:
    """Raises UsageError, which says how to put the call right."""
    fields = {field.alias or key: field for key, field in TOOLS[name].model_fields.items()}
    try:
        return TOOLS[name].model_validate({key: value for key, value in arguments.items() if value is not None})
    except ValidationError as error:
        mistakes: dict[str, str] = {}
        for entry in error.errors():
            key = str(entry["loc"][0])
            if key not in fields:
                mistakes[key] = unknown("argument", key, fields)
            else:
                cause = "is missing" if entry["type"] == "missing" else f"is wrong: {entry['msg']}"
                mistakes.setdefault(key, f"`{key}` {cause}. {' '.join((fields[key].description or '').split())}")
        raise UsageError("\n".join(mistakes.values())) from None
