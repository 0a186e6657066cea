"""What a session's cases need of the network, and the proxy that gives it."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from e2eplan.base.errors import Failure
from e2eplan.base.source import Map
from e2eplan.fixtures.base import Fixture, FixtureSpec
from e2eplan.fixtures.rules import StandsInForHosts, hosts_written
from e2eplan.network.addresses import Address
from e2eplan.network.needs import Needs
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_of
from e2eplan.session.shared import SessionParts
from e2eplan.steps.core.step import kind_of_step

if TYPE_CHECKING:
    from e2eplan.fixtures.serving import Served
    from e2eplan.network.callers import Caller
    from e2eplan.network.gateway import Gateway


def needs_of(cases: list[Case], fixtures: dict[str, Map]) -> Needs:
    steps = (step for case in cases for step in steps_of(case, with_states=False))
    return Needs(
        refuses=bool(cases[0].plan.network_closed_at or cases[0].plan.ignored_hosts),
        hosts=any(map(hosts_written, fixtures.values())),
        loopback=any(kind.needs_proxy(step) for step in steps if (kind := kind_of_step(step))),
    )


def reads_requests(first: Case) -> bool:
    """Whether a step may look at the requests of the session that this case begins."""
    cases = first.plan.cases if first.plan.spec.session in ("shared", "reused") else [first]
    return any("network" in step for case in cases for step in steps_of(case, with_states=False))


class SessionNetwork:
    def __init__(self, parts: SessionParts, gateway: "Gateway") -> None:
        from e2eplan.network.rules import Rules

        self._parts, self._gateway, self._served = parts, gateway, list["Served"]()
        self.fail = parts.fail
        plan = parts.now.case.plan
        self.rules = gateway.rules = Rules(self, plan.network_closed_at, plan.ignored_hosts)
        parts.gateway = gateway

    def add(self, name: str, spec: FixtureSpec, fixture: Fixture) -> None:
        from e2eplan.network.rules import StandIn

        url, local = str(fixture.gives.get("url")), None
        with suppress(ValueError):
            if (address := Address.of_url(url)).is_local:
                self.rules.fixture_ports.add(address.port)
                local = address if url.startswith("http:") else None
        if isinstance(port := fixture.gives.get("port"), int):
            self.rules.fixture_ports.add(port)
        if not isinstance(spec, StandsInForHosts):
            return
        from e2eplan.fixtures.serving import Served

        served = ours if isinstance(ours := getattr(fixture, "served", None), Served) else None
        self._served += [served] if served else []
        for host in spec.hosts:
            if (server := served.connect if served else local) is None:
                raise Failure(
                    f"to take `hosts`, `{name}` must give a `url` like http://127.0.0.1:PORT", at=spec.at("hosts")
                )
            if (other := self.rules.stand_ins.get(host)) and other.fixture != name:
                raise Failure(f"the fixture `{other.fixture}` answers for {host} already", at=spec.at("hosts"))
            self.rules.stand_ins[host] = StandIn(name, spec.at("hosts"), server, spec.hosts_port)

    async def set_offline(self, offline: bool, app: str | None) -> None:
        """Without `app`, for all apps and commands."""
        everyone = {None, *self._parts.sandboxes}
        meant = {app} if app else everyone
        self.rules.offline = self.rules.offline | meant if offline else self.rules.offline - meant
        for served in self._served:  # some clients never take a proxy for this machine
            served.keep_to_this_process(self.rules.offline == everyone)
        await self._gateway.cut()

    def journal(self, caller: "Caller", entry: dict[str, Any]) -> None:
        brief = entry | {"url": entry["url"][:2000]}
        summary = f"{caller.process}: {entry['method']} {brief['url']} {entry['status'] or entry['failure'] or ''}"
        name = f"apps/{caller.app}/proxy.jsonl" if caller.app else "proxy.jsonl"
        self._parts.now.evidence.record(name, {"summary": summary.rstrip(), **brief})
        self._parts.now.hear("network")
        self._parts.changes.fire()

    def note(self, text: str) -> None:
        self._parts.now.note(text)

    def warn(self, text: str) -> None:
        self._parts.now.warn(text)

    def learn_keys(self, headers: dict[str, str]) -> None:
        self._parts.now.evidence.redactor.data(headers, "headers")
