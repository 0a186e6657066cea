"""TypeScript"""

import json
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.javascript_code import ScriptFunction
from e2eplan.base.source import Position, SourceFile
from e2eplan.base.spec import Data, show_duration
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Repeatable, step
from e2eplan.steps.verbs.page import InWindow

if TYPE_CHECKING:
    from e2eplan.apps.browser.scripting.script_host import ScriptHost

_SHOWN_LINES = 30
_NO_PLAYWRIGHT = "the project has no Playwright, so Node alone loads the file; run `npm install -D @playwright/test`"


@step
class Script(InWindow, Repeatable):
    """Calls `file.ts:function` as `function(page, with)`, with a Playwright `Page`, and yields what it returns.

    `file.ts:Class.method` calls `new Class(page).method(with)`.
    """

    script: ScriptFunction
    with_: Data = Field(None, alias="with")
    """The argument after the page."""
    args: list[Data] = []
    """In place of `with`, all the arguments after the page."""
    default_seconds = 30.0
    _host: "ScriptHost | None" = None

    @model_validator(mode="after")
    def _one_way_to_pass(self) -> Self:
        if self.has("with") and self.has("args"):
            raise ValueError("`script` takes either `with` or `args`", "args")
        return self

    def so_far(self) -> list[str]:
        return ["its file was still being loaded"] if self._host and self._host.is_loading else []

    async def run(self, context: StepContext) -> Any:
        app, seconds = context.window_app, context.seconds_left
        target = app.pages.link_to(await app.page(self.window)).address.rpartition("/")[2]
        order = {
            "name": self.script.name,
            "args": [self.with_] if self.has("with") else self.args,
            "address": app.devtools,
            "target": target,
            "attribute": app.spec.testid_attribute,
            "deadline": (time.time() + context.seconds_left) * 1000,
        }
        await context.apps.turn_to(context.hosted)
        await context.performer.passing.before_input()
        self._host, log = app.host.desktop.scripts, partial(context.case.evidence.log, "logs/script.log")
        env = context.parts.environment(sandbox=(context.chosen or context.parts).sandbox)
        reply = await self._host.call(self.script.path, order, Path(context.names["project_dir"]), env, log)
        if "exports" in reply:
            name = self.script.name.partition(".")[0]
            raise Failure(f"{self.script.path.name}: {unknown('function', name, reply['exports'])}")
        if "error" in reply or "late" in reply:
            raise self._failure(reply, seconds)
        if "json" in reply:
            return json.loads(reply["json"])
        why = f"the script returned {reply['unusable']}, which is no data"
        if self.given or self.save or self.pick:
            raise Failure(why, ["return text, numbers, lists or plain objects"])
        return Missing(why)

    def _failure(self, reply: dict[str, Any], seconds: float) -> Failure:
        from e2eplan.apps.browser.scripting.script_host import playwright_for

        first, *rest = [line for line in reply.get("error", "").splitlines() if line.strip()] or ["the script failed"]
        if "late" in reply:
            first = f"the script did not finish within {show_duration(round(seconds, 1))}"
        elif "unawaited" in reply:
            first = "the script returned while this was still running; is an `await` missing?"
        details = rest[:_SHOWN_LINES]
        if self._host and self._host.is_loading and not playwright_for(self.script.path):
            details.append(_NO_PLAYWRIGHT)
        places = [_position(Path(file), *at) for file, *at in reply.get("places", ()) if Path(file).is_file()]
        callers = [*places[1:], self.at(self.verb)] if places else []
        details += [f"called from {it.source.path.name}:{it.line}" for it in callers if it]
        return Failure(first, details, places[0] if places else None)


def _position(file: Path, line: int, column: int) -> Position:
    at = Position(SourceFile(file, file.read_text(encoding="utf-8", errors="replace")), line, column)
    return at._replace(length=max(1, len(at.text.rstrip()) - column + 1))
