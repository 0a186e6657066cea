"""The network"""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from e2eplan.base.errors import Blocked
from e2eplan.base.readings import history
from e2eplan.base.shapes import Fields, http_method
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Nothing, Probe, step

if TYPE_CHECKING:
    from e2eplan.network.rules import Rules


def _rules(context: StepContext, what: str) -> "Rules":
    if (gateway := context.parts.gateway) and gateway.needs.loopback and gateway.rules:
        return gateway.rules
    cure = "put `offline: false` under `prepare`, where the runner finds it before anything starts"
    raise Blocked(f"{what} needs the runner's proxy, which this session was started without; {cure}")


@step
class Offline(Action):
    """With true, takes the network away and cuts open requests; false gives it back.

    It applies to every app and to `run` steps, or else to the one app that `app` names.
    """

    offline: bool

    @classmethod
    def needs_proxy(cls, raw: dict[str, Any]) -> bool:
        return True

    async def run(self, context: StepContext) -> None:
        _rules(context, "`offline`")
        # An app that learns of a broken request asks whether it is online, and one that is back online asks again.
        turns = [context.apps.show_offline, context.fixtures.set_offline]
        for turn in turns if self.offline else reversed(turns):
            await turn(self.offline, context.app_name(needed=False))


@step
class Network(Probe):
    """Yields the pages' answered and failed requests: `method`, `url`, `status` and `failure`.

    A step that only denies (`not`, `length: 0` or `equals: []`) also sees the requests that still await an answer.
    """

    network: Nothing
    process: Literal["page", "all"] = "page"
    """`all` adds the requests of other processes, needs no window, and gives each request a `process`."""
    always_exists = True
    value_shape: ClassVar[Any] = [Fields(("method", "url", "status", "failure"), method=http_method)]
    needs = "window"

    @classmethod
    def needs_as_written(cls, raw: dict[str, Any]) -> str | None:
        return None if cls.needs_proxy(raw) else cls.needs

    @classmethod
    def needs_proxy(cls, raw: dict[str, Any]) -> bool:
        return bool(raw.get("process", "page") != "page")

    @classmethod
    def shape_of(cls, raw: dict[str, Any]) -> Any:
        return (
            [Fields((*cls.value_shape[0], "process"), method=http_method)] if cls.needs_proxy(raw) else cls.value_shape
        )

    @property
    def _denies(self) -> bool:
        none_wanted = self.expected("equals") == [] or ((it := self.expected("length")) and it.expected("equals") == 0)
        return self.given == ["not"] or bool(len(self.given) == 1 and none_wanted)

    async def read(self, context: StepContext) -> Any:
        return history(self.verb, *await (self._of_pages(context) if self.process == "page" else self._of_all(context)))

    async def _of_pages(self, context: StepContext) -> tuple[list[dict[str, Any]], str | None]:
        await (app := context.window_app).catch_up()
        requests = [*app.events.network, *(app.events.unanswered if self._denies else ())]
        return requests, app.unseen(self.verb) or app.events.network.gap

    async def _of_all(self, context: StepContext) -> tuple[list[dict[str, Any]], str | None]:
        traffic, app = _rules(context, "`process: all`").traffic, context.app_name(needed=True)
        has_pages = context.hosted and context.hosted.window
        pages, gap = await self._of_pages(context) if has_pages else ([], None)
        told = [*context.window_app.events.network, *context.window_app.events.unanswered] if has_pages else []
        others = traffic.of(app, told, unanswered=self._denies)
        return [*(entry | {"process": "page"} for entry in pages), *map(dict, others)], gap or traffic.gap(app)
