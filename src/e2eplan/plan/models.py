"""`e2e.yaml`, a plan, a case, a claim and a flow, as they are written."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from e2eplan.apps.core.registry import APPS
from e2eplan.base import limits
from e2eplan.base.hosts import check_url, host_name
from e2eplan.base.source import Plain, plain_data
from e2eplan.base.spec import LEVELS, Data, Duration, Late, PlanPath, Spec, Text, Texts, as_list
from e2eplan.fixtures.rules import Command
from e2eplan.language.normalise import Rule
from e2eplan.plan.requirement_documents import RequirementsSpec
from e2eplan.steps.core.params import Params
from e2eplan.steps.core.step import Expression, Name, StepSource
from e2eplan.steps.targets.named import has_params
from e2eplan.steps.targets.target import Target

FORMAT = 1
CASE_SECONDS = 120.0
ANY_CASE = ("what", "why", "how", "oracle")  # the keys that are read in any letter case


def _readable(version: int) -> int:
    if version > FORMAT:
        raise ValueError(f"this file has format {version}, and this e2e reads up to {FORMAT}; upgrade e2e")
    return version


def _port_or_url(ready: int | str) -> int | str:
    if isinstance(ready, str):
        check_url(ready)
    return ready


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this must not be empty")
    return text


def _by_name(values: Late[Any]) -> Late[Any]:
    """An expression can stand for one of the values, but not for all, as their names are needed before a run."""
    if not isinstance(values.raw, dict):
        raise ValueError("expected a mapping")
    return values


def _fit_for_a_folder(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise ValueError("an app's name has up to 40 letters, digits, `_` and `-`")
    return name


Sentence = Annotated[Text, AfterValidator(_not_blank)]
Steps = list[StepSource]
AppSource = Annotated[Any, WithJsonSchema({"x-app": True})]
FixtureSource = Annotated[Any, WithJsonSchema({"x-fixture": True})]
AppName = Annotated[Text, AfterValidator(_fit_for_a_folder)]
AmongApps = Annotated[Any, WithJsonSchema({"x-app": "or named"})]
_HOW = WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array", "items": {"x-step": "or a sentence"}}]})
Environment = Late[dict[str, Text]]


class Fixed(Spec):
    takes_expressions = False


class Flow(Fixed):
    """Steps with a name, for `use`."""

    params: Params = []
    """The names that `with` must give, as in `[text]`, or may give, as in `{text: hello}`. A list can hold both."""
    steps: Steps
    """The steps. They see the params, and all that the case has saved."""


class NamedTarget(Fixed):
    """A target with a name, for `{target: NAME}`. One without `params` is written as the target alone."""

    params: Params = []
    """The names that `with` gives, as for a flow."""
    target: Target
    """The target. It sees the params, and all that the case has saved."""


def _named_target(value: Any) -> Any:
    return value if has_params(value) else {"target": value}


class State(Fixed):
    """Steps that run once, after which cases start from copies of the home, the user data and the workspace."""

    steps: Annotated[Steps, Field(min_length=1)]
    """The steps. The plan's app, fixtures and `prepare` come first."""
    from_: Text | None = Field(None, alias="from")
    """Another state, which this one starts from."""


class Reason(Fixed):
    """Why a case does not run."""

    shorthand = "reason"

    reason: Sentence
    """Why, for whoever reads the report."""
    if_: Expression | None = Field(None, alias="if")
    """An expression on `platform`, `vars`, `secrets` and the matrix. The reason applies only if it is true."""

    @model_validator(mode="before")
    @classmethod
    def _needs_words(cls, data: Any) -> Any:
        reason = data.get("reason") if isinstance(data, dict) else data
        if data is None or isinstance(reason, Plain):
            raise ValueError("give a reason, in words")
        return data


class Known(Reason):
    """Why a case is expected to fail."""

    claim: Text | None = None
    """The `name` of the one claim that fails. Everything else must then pass."""
    says: Sentence | None = None
    """Text that the failure must hold. A crash is excused only in this way."""


class Live(Fixed):
    """How often a live case runs, and how often it must pass."""

    runs: int = Field(1, ge=1, le=100)
    """How many times the case runs."""
    passes: int | None = Field(None, ge=1)
    """How many of those must pass. The default is all."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if (self.passes or 0) > self.runs:
            raise ValueError("`passes` is more than `runs`", "passes")
        return self


def _live(value: Any) -> Any:
    return ({} if value.value else None) if isinstance(value, Plain) and isinstance(value.value, bool) else value


class Claim(Fixed):
    """One thing that must be true. A plain sentence is a claim that is not automated yet."""

    shorthand = "that"

    that: Sentence
    """The claim, in words."""
    expect: Steps = []
    """Probes that must all hold at the same time."""
    name: Text | None = None
    """A name, for `verify` and `known`."""
    requirements: Texts = []
    """The requirement IDs that it verifies."""
    hint: Text | None = None
    """What to check first if it fails."""
    manual: Sentence | None = None
    """Why a person must check this claim. The rest of the case runs; this claim verifies nothing."""
    within: Late[Duration] | None = None
    """The time limit of those probes that have none of their own."""
    soft: bool = False
    """If it fails, the case has failed, but goes on."""
    app: Late[Text] | None = None
    """Which of the plan's `apps` its probes mean."""


class CaseSpec(Fixed):
    """A test case. `what`, `why`, `how` and `oracle` are read in any letter case."""

    id: Sentence
    """The case's name, unique in its plan."""
    what: Sentence
    """What the case shows."""
    why: Sentence
    """Why that matters: what could go wrong."""
    how: Annotated[Steps, BeforeValidator(as_list), _HOW]
    """The steps. A plain sentence does nothing, and makes the case `todo` unless it fails."""
    oracle: Annotated[list[Claim], BeforeValidator(as_list), Field(min_length=1)]
    """The claims."""
    requirements: Texts = []
    """The requirement IDs that the case is about. A claim that names no IDs of its own verifies these."""
    tags: Texts = []
    """Labels, for `--tag`."""
    env: Environment | None = None
    """Environment variables, which override the plan's."""
    fixtures: dict[str, FixtureSource] = {}
    """More fixtures. One with the name of the plan's replaces it; in a shared session, it adds to its script."""
    from_: Text | None = Field(None, alias="from")
    """The state that it starts from, in place of the plan's, or null for none. An expression may use the matrix."""
    prepare: Steps = []
    """Steps after the plan's `prepare` and the copying of a state, before the app starts."""
    setup: Steps = []
    """Steps after the plan's `setup`. They are not what the case tests, so `e2e prove` keeps them."""
    timeout: Late[Duration] | None = None
    """The time limit of the whole case, its launch included."""
    matrix: dict[Name, Annotated[list[Data], Field(min_length=1)]] = {}
    """Lists of values. The case runs once for each combination, and expressions can use each key."""
    allow_errors: list[Text] = []
    """Errors of the app's that do not fail the case, besides the plan's."""
    exclusive: bool = False
    """No other case runs at the same time."""
    startup: bool = False
    """The case only checks the state that the app starts in, so `e2e prove` does not expect its actions to matter."""
    live: Annotated[Live | None, BeforeValidator(_live, json_schema_input_type=bool | Live)] = None
    """The case needs a real model, and runs only under `--live`: true, or `{runs: N, passes: K}`."""
    skip: Reason | None = None
    """Why the case does not run."""
    manual: Reason | None = None
    """Why a person runs this case."""
    known: Known | None = None
    """Why the case is expected to fail. If it passes, that is a failure."""


class Server(Fixed):
    """A program that all cases of a run share. It starts before the first, in the user's own environment."""

    command: Command
    """The program and its arguments."""
    ready: Annotated[
        Annotated[int, Field(ge=1, le=65535)] | Text, BeforeValidator(plain_data), AfterValidator(_port_or_url)
    ]
    """A URL that answers once it is ready, or a port that is open then."""
    cwd: PlanPath | None = None
    """The folder that it runs in. The default is this file's."""
    env: dict[str, Text] = {}
    """More environment variables."""
    within: Duration = 60
    """How long it may take to be ready."""
    reuse: bool = False
    """If something answers there already, the run uses that. Otherwise its cases are `blocked`."""

    @property
    def folder(self) -> Path:
        at = self.at()
        assert at
        return self.cwd or at.folder

    @property
    def identity(self) -> str:
        return hashlib.sha256(repr((self.command, self.ready, self.folder, self.env)).encode()).hexdigest()


class Shared(Fixed):
    """The keys of both a plan and `e2e.yaml`."""

    format: Annotated[int, AfterValidator(_readable)] = FORMAT
    """The version of the plan format."""
    vars: Annotated[Late[dict[str, Data]], AfterValidator(_by_name)] | None = None
    """Values for `${{ vars.NAME }}`. A plan overrides `e2e.yaml`, and `--var` overrides both."""
    fixtures: dict[str, FixtureSource] = {}
    """Fixtures by name, started in this order. One from `e2e.yaml` starts only for the plans that name it."""
    flows: dict[str, Flow] = {}
    """Flows by name."""
    targets: dict[str, Annotated[NamedTarget, BeforeValidator(_named_target, Target | NamedTarget)]] = {}
    """Targets by name."""
    states: dict[str, State] = {}
    """Saved states by name, for `from`."""
    servers: dict[str, Server] = {}
    """Servers by name, which are started once for a run. A plan adds to those of `e2e.yaml`."""
    secrets: Texts = []
    """Names of environment variables, for `${{ secrets.NAME }}`. Their values are redacted."""
    normalise: list[Rule] = []
    """More rules for what differs from run to run in golden files and cassettes."""
    network: Literal["open", "closed"] = "open"
    """`closed` refuses requests to hosts that no fixture has, and fails their case. A plan overrides `e2e.yaml`."""
    ignore_hosts: Annotated[Texts, AfterValidator(lambda hosts: [*map(host_name, hosts)])] = []
    """Hosts that are refused without failing the case, such as `*.tracker.test`. A plan adds to those of `e2e.yaml`."""
    strict: bool = False
    """Makes each warning a failure, and a `flaky` case too. A plan overrides `e2e.yaml`."""
    within: Late[Duration] | None = None
    """The time limit of each step that sets none, in place of 5s. A plan overrides `e2e.yaml`."""
    timeout: Late[Duration] | None = None
    """The time limit of each case: 2m by default. A plan overrides `e2e.yaml`."""
    prepare: Steps = []
    """Steps that run when the fixtures are up and the app is not. Those of `e2e.yaml` come first."""
    setup: Steps = []
    """Steps that run once the app is up, and before each case of a reused app. Those of `e2e.yaml` come first."""
    teardown: Steps = []
    """Steps that always run at the end of a session or of a case in a reused app, also after the making of a state and
    after a kill. Those of `e2e.yaml` come last.
    """
    allow_errors: list[Text] = []
    """Errors of the app's that do not fail a case: a part of each one's text, or else a pattern. A plan adds to those
    of `e2e.yaml`.
    """


class PlanSpec(Shared):
    """A plan is one YAML file of cases."""

    segment: Sentence | None = None
    """The plan's name. The default is the file's name without its suffix."""
    title: Text | None = None
    """A title for reports."""
    app: AppSource = None
    """A name from `e2e.yaml`, or an app written in place. Steps such as `run` and `write` need none."""
    apps: dict[AppName, AmongApps] = Field({}, max_length=limits.APPS)
    """In place of `app`: several apps by name, started in this order. Each may also be a named app."""
    from_: Text | None = Field(None, alias="from")
    """The state that its cases start from."""
    session: Literal["fresh", "reused", "shared"] = "fresh"
    """`fresh` gives each case a new sandbox and app. With `reused`, the cases are independent, and a worker keeps its
    app from one to the next. With `shared`, they run in order in one app, and each goes on from the last.
    """
    env: Environment | None = None
    """Environment variables for the app, for commands and for fixtures' processes."""
    pass_env: Texts = []
    """Your own environment variables to pass on to the app, commands and fixtures' processes."""
    display: bool = False
    """Gives commands and fixtures' processes a display. A plan with an Electron app always gives them the app's."""
    watches: Texts = []
    """Globs of the files whose change selects this plan under `--changed`."""
    tags: Texts = []
    """Labels for all of its cases."""
    cases: list[CaseSpec] = Field(min_length=1)
    """The cases."""


class Config(Shared):
    """This optional file holds what plans share."""

    plans: Texts = ["plans"]
    """The folders, files or globs that hold the plans."""
    apps: dict[str, AppSource] = {}
    """Apps by name."""
    requirements: RequirementsSpec | None = None
    """The documents that define requirement IDs."""
    plugins: list[PlanPath] = []
    """Python files that add verbs, matchers, or kinds of fixture or app."""
    ignore: Texts = []
    """Globs of files whose change selects nothing under `--changed`."""
    keep_runs: int = Field(20, ge=1)
    """How many runs stay in `evidence/`. Older ones are deleted."""


LEVELS["on a case"] = lambda: [CaseSpec]
LEVELS["at the top of a plan"] = lambda: [PlanSpec]
LEVELS["at the top of e2e.yaml"] = lambda: [Config]
LEVELS["on an app"] = APPS.values
