"""An app as a plan writes it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from e2eplan.base.spec import Duration, PlanPath, Spec, Text, Texts
from e2eplan.language.patterns import Pattern, search

KINDS = ("electron", "executable", "web", "stdio")
LAUNCH_SECONDS = 30.0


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
        return " and ".join(f"{key} {match}" for key, match in (("title", self.title), ("url", self.url)) if match)


def _url_or_folder(value: Any, as_path: ValidatorFunctionWrapHandler) -> Any:
    return str(value) if isinstance(value, str) and "://" in value else as_path(value)


class AppSpec(Spec):
    """The app under test. Give one of `electron`, `executable`, `web` and `stdio`."""

    electron: PlanPath | None = None
    """The folder or main script of an unpackaged Electron app."""
    executable: PlanPath | None = None
    """The binary, or `.app` bundle, of a packaged Electron app."""
    web: Annotated[PlanPath, WrapValidator(_url_or_folder)] | None = None
    """A URL, or a folder or page to serve, for Chromium."""
    stdio: list[Text] | None = Field(None, min_length=1)
    """A command that speaks JSON-RPC in lines on its standard input and output."""
    args: list[Text] = []
    """More arguments for the app; for `web`, for Chromium."""
    env: dict[str, Text] = {}
    """Environment variables."""
    pass_env: Texts = []
    """Names of the user's own environment variables that the app may see."""
    cwd: PlanPath | None = None
    """The folder that the app starts in. The default is the workspace."""
    logs: Texts = []
    """Globs of files to copy into the evidence, from the workspace unless absolute."""
    window: WindowMatch | None = None
    """Which window is the main one. The default is the oldest that is showing and has no parent."""
    within: Duration = LAUNCH_SECONDS
    """How long the app may take to show its window."""
    testid_attribute: Annotated[Text, Field(pattern=r"^[\w-]+$")] = "data-testid"
    """The attribute that holds test ids."""
    viewport: tuple[int, int] | None = None
    """For `web`: the page's width and height."""
    device: Text | None = None
    """For `web`: a device that Playwright knows, such as `Pixel 7`."""
    color_scheme: Literal["light", "dark"] | None = None
    """For `web`: the colour scheme that the page is told to prefer."""
    locale: Text | None = None
    """For `web`: the browser's language, such as `zh-CN`."""

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError(f"an app has exactly one of {', '.join(f'`{kind}`' for kind in KINDS)}")
        for key in ("viewport", "device", "color_scheme", "locale"):
            if self.has(key) and self.kind != "web":
                raise ValueError(f"`{key}` is only for a `web` app", key)
        return self
