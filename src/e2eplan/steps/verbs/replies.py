"""Replies"""

from typing import Any, Self

from pydantic import Field, model_validator

from e2eplan.apps.core.answers import Armed
from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Template, as_text, plain_data
from e2eplan.base.spec import Text, as_list
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, step
from e2eplan.steps.files.outside import MayChangeOutside
from e2eplan.steps.files.paths import input_path, output_path

DIALOGS = ("open", "save", "message", "alert", "confirm", "prompt", "beforeunload")


@step
class Answer(MayChangeOutside, Action):
    """Sets the reply to the app's next request of this kind. Put it before the step that causes the request.

    The kinds are the native dialogs `open`, `save` and `message`; the page's `alert`, `confirm`, `prompt` and
    `beforeunload`; or the method of a JSON-RPC request.
    """

    answer: Text
    with_: Any = Field(None, alias="with")
    """Paths, a button's label, true or false, the text to enter, or a JSON-RPC result. Null cancels a dialog."""
    checkbox: bool | None = None
    """For `message`: whether the box's check box is left ticked. The default is as the app set it."""
    optional: bool = False
    """The app need not ask. Otherwise an answer that is never used fails the case."""

    @model_validator(mode="after")
    def _box_has_a_checkbox(self) -> Self:
        if self.checkbox is not None and self.answer != "message" and not isinstance(self.answer, Template):
            raise ValueError("`checkbox` goes with `answer: message`", "checkbox")
        return self

    def _reply(self, context: StepContext) -> Any:
        reply = plain_data(self.with_)
        if context.hosted and not context.app_takes("window"):
            return reply
        if self.answer not in DIALOGS:
            raise Failure(unknown("dialog", self.answer, DIALOGS))
        if self.answer in ("confirm", "beforeunload") and isinstance(reply, str):  # even "Cancel" would accept
            raise Failure(f"`{self.answer}` takes true or false, not the text `{reply}`", at=self.at("with"))
        if self.answer in ("alert", "confirm", "beforeunload"):
            return not self.has("with") or bool(reply)
        if reply is None:
            return None
        if self.answer == "open":
            return [str(input_path(as_text(path), self, context)) for path in as_list(self.with_)]
        if reply == []:
            raise Failure(f"an empty list is no answer to `{self.answer}`; null cancels the dialog")
        text = as_text(as_list(self.with_)[0])
        return str(output_path(text, self, context)) if self.answer == "save" else text

    async def run(self, context: StepContext) -> None:
        reply = self._reply(context)
        if self.checkbox is not None:
            reply = {"button": reply, "checkbox": self.checkbox}
        if context.hosted:
            await context.hosted.answers.arm(self.answer, Armed(reply, self.at(self.verb), expected=not self.optional))


@step
class Release(Action):
    """Opens a gate for the rest of the case: the replies that `hold` there go out."""

    release: Text
    refers_to = "gate"

    async def run(self, context: StepContext) -> None:
        context.release(self.release)
