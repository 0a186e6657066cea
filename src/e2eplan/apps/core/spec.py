"""An app as a plan writes it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from e2eplan.base.errors import Blocked
from e2eplan.base.spec import Duration, PlanPath, Spec, Text, Texts, with_program_found
from e2eplan.language.patterns import Pattern, search

LAUNCH_SECONDS = 30.0
BUILD_SECONDS = 600.0
# What a step can name as its `needs`.
NEEDS = {
    "app": "an app",
    "window": "an Electron or web app",
    "rpc": "a stdio or WebSocket app",
    "screen": "a terminal app",
    "display": "an Electron, web or terminal app",
}


class TextMatch(Spec):
    """Text, taken literally and whole, or `{matches: PATTERN}`."""

    shorthand = "equals"

    equals: Text | None = None
    """The whole text."""
    matches: Pattern | None = None
    """A regular expression that is found anywhere in the text."""

    @model_validator(mode="after")
    def _one(self) -> Self:
        if (self.equals is None) == (self.matches is None):
            raise ValueError("give text, or {matches: PATTERN}")
        return self

    def fits(self, text: str) -> bool:
        return text == self.equals if self.matches is None else search(self.matches, text)

    def __str__(self) -> str:
        return f'"{self.equals}"' if self.matches is None else f"/{self.matches}/"


class WindowMatch(Spec):
    """A window, a `WebContentsView` or a `<webview>`."""

    title: TextMatch | None = None
    """Its title."""
    url: TextMatch | None = None
    """Its address."""
    nth: int | None = None
    """Which of several that fit, in the order of `windows`: 0 is the first, and -1 the last."""

    @model_validator(mode="after")
    def _some(self) -> Self:
        if self.title is None and self.url is None:
            raise ValueError("a window is named by `title` or `url`")
        return self

    def fits(self, window: dict[str, Any]) -> bool:
        return all(
            match is None or match.fits(window[key]) for key, match in (("title", self.title), ("url", self.url))
        )

    def __str__(self) -> str:
        given = (("title", self.title), ("url", self.url), ("nth", self.nth))
        return " and ".join(f"{key} {match}" for key, match in given if match is not None)


class BuildSpec(Spec):
    """A command that makes the app from its source. It runs before the first case, in the user's own environment."""

    command: list[Text] = Field(min_length=1)
    """The program and its arguments, such as `[npm, run, build]`."""
    inputs: Texts = []
    """Globs, from this file's folder, of the only files whose change causes a new build. `!` leaves files out."""
    cwd: PlanPath | None = None
    """The folder that it runs in. The default is the app's: the nearest with a `package.json`, or else this file's."""
    within: Duration = BUILD_SECONDS
    """How long it may take."""


class InCase(Spec):
    """What one of a plan's `apps` may say of its place among the others."""

    home: Text | None = None
    """Under a plan's `apps`: the name of another app, whose home and user data this one uses."""
    start: bool = True
    """Under a plan's `apps`: false makes the app wait for a `start` step."""


class NamedApp(InCase):
    """One of a plan's `apps` that is written in `e2e.yaml`, with something added."""

    app: Text
    """Its name in `e2e.yaml`."""
    args: list[Text] = []
    """Arguments after its own."""
    env: dict[str, Text] = {}
    """Environment variables, which override its own."""


class AppSpec(InCase):
    """The app under test. One key, such as `electron`, names its kind. Every kind takes these keys."""

    kind: ClassVar[str]  # its key
    # The `App` that runs it. A built-in kind gives `module:class`, as lint must not pay for importing that.
    runs_as: ClassVar[str | Callable[..., Any]]
    takes: ClassVar[frozenset[str]] = frozenset({"app"})  # each `needs` of a step that it can meet
    lacks: ClassVar[frozenset[str]] = frozenset()  # the verbs that it cannot take all the same
    program: ClassVar[str | None] = None  # what must be installed for it, which `e2e doctor` looks for
    has_source: ClassVar[bool] = False  # its key may name the folder that it is run from, which a fault can patch
    is_package: ClassVar[bool] = False  # its key names a package, which holds all that it needs
    is_electron: ClassVar[bool] = False  # it has IPC, draws on the worker's display, and can be launched ahead
    when_late: ClassVar[str] = "did not start"  # what to say if it is not up in time

    args: list[Text] = []
    """More arguments for the app; for `web`, for Chromium."""
    env: dict[str, Text] = {}
    """Environment variables."""
    pass_env: Texts = []
    """Your own environment variables to pass on to the app."""
    build: BuildSpec | None = None
    """How to build it. `--no-build` skips the build."""
    cwd: PlanPath | None = None
    """The folder that the app starts in. The default is the workspace."""
    logs: Texts = []
    """Globs of files to copy into the evidence, from the workspace unless absolute."""
    window: WindowMatch | None = None
    """Which window is the main one. The default is the oldest that is showing and has no parent.
    False says that an Electron app starts with none.
    """
    within: Duration = LAUNCH_SECONDS
    """How long the app may take to show its window, or to connect."""
    background: Texts = []
    """Parts of URLs, IPC channels and commands that never keep the app from being at rest."""
    testid_attribute: Annotated[Text, Field(pattern=r"^[\w-]+$")] = "data-testid"
    """The attribute that holds test ids."""

    @classmethod
    def find_program(cls, place: Path) -> Path:
        """Where `program` is, for the app at `place`. Raises Blocked if it is missing."""
        import shutil

        if not (found := shutil.which(cls.program or "")):
            raise Blocked(f"the `{cls.kind}` app needs `{cls.program}`, which is not on the PATH")
        return Path(found)

    @classmethod
    def entry_in(cls, place: Path) -> Path:
        """The file that starts the app at `place`, which may not be there."""
        return place

    @property
    def argument(self) -> Any:
        """What is written after its kind."""
        return getattr(self, self.kind)

    @property
    def own_zone(self) -> str | None:
        """The time zone that one of its keys gives it."""
        return None

    def at_place(self, place: Path) -> Self:
        return self.model_copy(update={self.kind: place})

    def adding(self, args: Sequence[str], env: Mapping[str, str]) -> Self:
        return self.model_copy(update={"args": [*self.args, *args], "env": {**self.env, **env}})


class ProgramSpec(AppSpec):
    """A kind of app whose key holds a command."""

    def command_line(self) -> list[str]:
        return with_program_found(self.argument + self.args, self, self.cwd)
