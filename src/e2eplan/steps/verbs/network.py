"""The network"""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from e2eplan.apps.core.sent import with_body
from e2eplan.base.errors import Blocked
from e2eplan.base.readings import Gap, Reading, ViewEntry, WiderView, gathered, history, url_decoded
from e2eplan.base.shapes import Fields, http_method
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Nothing, Probe, step

if TYPE_CHECKING:
    from e2eplan.network.rules import Rules

Request = dict[str, Any]
_FIELDS = ("method", "url", "status", "failure")
_ONLY_PAGES = "`process: page` means only the pages"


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

    A check for absence also sees the requests of the app's other processes, those that still await an answer, and
    what any of them sends in a header, a cookie or a body, or a page by WebSocket.
    """

    network: Nothing
    process: Literal["page", "all"] | None = None
    """`page` keeps a check for absence to the pages. `all` yields the requests of all processes and of `run` steps,
    needs no window, and gives each request a `process`.
    """
    always_exists = True
    value_shape: ClassVar[Any] = [Fields(_FIELDS, method=http_method)]
    needs = "window"

    @classmethod
    def needs_as_written(cls, raw: dict[str, Any]) -> str | None:
        return None if cls.needs_proxy(raw) else cls.needs

    @classmethod
    def needs_proxy(cls, raw: dict[str, Any]) -> bool:
        return bool(raw.get("process") not in (None, "page"))

    @classmethod
    def shape_of(cls, raw: dict[str, Any]) -> Any:
        return (
            [Fields((*cls.value_shape[0], "process"), method=http_method)] if cls.needs_proxy(raw) else cls.value_shape
        )

    async def read(self, context: StepContext) -> Any:
        return history(self.verb, *await (self._of_all(context) if self.process == "all" else self._of_pages(context)))

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        if self.process == "all":
            requests, gap = await self._of_all(context, unanswered=True)
        else:
            app = context.window_app
            others, gap = ([], None) if self.process else _of_other_processes(context)
            requests = [*app.events.network, *app.events.unanswered, *others]
        answered = [it for it in requests if it["status"] or it["failure"]]
        elsewhere = history(self.verb, answered, gap).lacking(*_unseen_programs(context, self.process))
        views = [
            WiderView(elsewhere, "in the app's other processes", _ONLY_PAGES, is_alike=True),
            WiderView(Reading(requests), "with the requests that still await an answer"),
        ]
        decoded = gathered([ViewEntry(it | {"url": url_decoded(Reading(it["url"]))}) for it in requests])
        views += [WiderView(decoded, "once the addresses are decoded")] if decoded.parts else []
        if context.hosted and context.hosted.window:
            sent, gap = await self._sent(context)
            for headers in (it.parts["headers"].wider for it in sent if "headers" in it.parts):
                # From here on their credentials are masked wherever they show.
                context.redacted({"headers": dict(it.whole.split(": ", 1) for it in headers)})
            whole = history(self.verb, gathered(sent), gap)
            views.append(WiderView(whole, "with the WebSockets, and the headers and bodies that were sent"))
        return reading.with_views(it for it in views if not it.reading.is_plain or it.reading.value != reading.value)

    async def _sent(self, context: StepContext) -> tuple[list[ViewEntry], str | None]:
        assert context.hosted
        events = context.window_app.events
        of_node, gap = ([], None) if self.process == "page" else context.hosted.node_network.sent()
        sent = [*((it, "page") for it in await events.sent()), *((with_body(it), it["process"]) for it in of_node)]
        for entry, process in sent if self.process == "all" else ():
            entry.put(process=process)
        return [entry for entry, _ in sent], events.with_bodies.gap or gap

    async def _of_pages(self, context: StepContext) -> tuple[list[Request], str | None]:
        await (app := context.window_app).catch_up()
        return list(app.events.network), app.unseen(self.verb) or app.events.network.gap

    async def _of_all(self, context: StepContext, *, unanswered: bool = False) -> tuple[list[Request], str | None]:
        traffic, app = _rules(context, "`process: all`").traffic, context.app_name(needed=True)
        has_pages = context.hosted and context.hosted.window
        pages, gap = await self._of_pages(context) if has_pages else ([], None)
        told = [*pages, *context.window_app.events.unanswered] if has_pages else []
        own = [entry | {"process": "page"} for entry in (told if unanswered else pages)]
        return [*own, *map(dict, traffic.of(app, told, unanswered=unanswered))], gap or traffic.gap(app)


def _unseen_programs(context: StepContext, process: str | None) -> list[Gap]:
    """Only the plan's author can know that such a program sends nothing, so a comment can silence these."""
    networks = [context.hosted.node_network] if context.hosted and process != "page" else []
    networks += [context.parts.commands_network] if process == "all" else []
    return [Gap(gap, lacks="entries") for network in networks if (gap := network.gap)]


def _of_other_processes(context: StepContext) -> tuple[list[Request], str | None]:
    """Node processes tell of their own. Those of other programs show only if they pass the session's proxy."""
    requests, gap = list[Request](), None
    if context.hosted and context.app.spec.is_electron:
        made = context.hosted.node_network.requests
        requests, gap = list(made), context.electron_app("`network`").gaps.why("requests") or made.gap
    if (gateway := context.parts.gateway) and gateway.rules:
        traffic, name = gateway.rules.traffic, context.app_name(needed=True)
        told = {(it["method"], it["url"]) for it in requests}
        passed = (it for it in traffic.of(name, [], unanswered=True) if it["process"] == "child")
        requests += [it for it in passed if (it["method"], it["url"]) not in told]
        gap = gap or traffic.gap(name, "child")
    return [{key: it[key] for key in _FIELDS} for it in requests], gap and f"{gap}; {_ONLY_PAGES}"
