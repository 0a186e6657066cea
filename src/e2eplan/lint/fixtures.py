"""Checks each written fixture by itself."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.hosts import host_name
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import as_list, check
from e2eplan.fixtures.base import FIXTURES, FixtureSpec
from e2eplan.fixtures.rules import hosts_written
from e2eplan.language.expressions import is_literal
from e2eplan.lint.steps import NameUse, uses_in
from e2eplan.plan.discovery import absolute
from e2eplan.plan.walk import values_under


@dataclass
class WrittenFixture:
    at: Position
    kind: type[FixtureSpec] | None = None
    body: Map | None = None
    uses: dict[NameUse, None] = field(default_factory=dict)
    hosts: dict[str, Position] = field(default_factory=dict)
    gates: dict[str, Position] = field(default_factory=dict)  # a computed name is ""

    def named(self, key: str) -> Iterator[tuple[str, Position]]:
        """The literal names under a key, at any depth."""
        for owner, value in values_under(self.body, key):
            for item in as_list(value):
                name = item.get("name") if isinstance(item, Map) else item
                if is_literal(name):
                    yield str(name), owner.value_at[key]

    @property
    def cassette(self) -> Path | None:
        name = self.body and self.body.get("cassette")
        return absolute(self.at.folder / name) if isinstance(name, str) else None


def check_fixtures(owner: Map | None, problems: list[Problem]) -> dict[str, WrittenFixture]:
    written = owner.get("fixtures") if owner is not None else None
    if not isinstance(written, Map):
        return {}
    return {name: _check(raw, written.key_at[name], problems) for name, raw in written.items()}


def _check(raw: Any, at: Position, problems: list[Problem]) -> WrittenFixture:
    if not isinstance(raw, Map) or len(raw) != 1:
        where = list(raw.key_at.values())[-1] if isinstance(raw, Map) and raw else at
        problems.append(Problem(where, "invalid", f"a fixture has one key, its kind: {', '.join(FIXTURES)}"))
        return WrittenFixture(at)
    ((name, body),) = raw.items()
    if name not in FIXTURES:
        problems.append(Problem(raw.key_at[name], "unknown-key", unknown("kind of fixture", name, FIXTURES)))
        return WrittenFixture(at)
    body = Map(raw.key_at[name]) if body is None else body
    spec, invalid = check(FIXTURES[name], body, raw.value_at[name])
    problems += invalid or spec.lint()
    fixture = WrittenFixture(at, FIXTURES[name], body if isinstance(body, Map) else None)
    fixture.uses = uses_in(body, problems)
    if not invalid:
        fixture.hosts = {host_name(host): body.value_at["hosts"] for host in filter(is_literal, hosts_written(raw))}
    for owner, gate in values_under(body, "hold"):
        if isinstance(gate, str):
            fixture.gates[str(gate) if is_literal(gate) else ""] = owner.value_at["hold"]
    if fixture.body and is_literal(tape := fixture.body.get("cassette")) and not (at.folder / tape).exists():
        message = f"there is no {tape}; run with --record to write it"
        problems.append(Problem(fixture.body.value_at["cassette"], "missing-file", message))
    return fixture


def shared_hosts(fixtures: Mapping[str, WrittenFixture]) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for name, fixture in fixtures.items():
        for host, at in fixture.hosts.items():
            if (owner := owners.setdefault(host, name)) != name:
                cure = f"put all of its routes into one fixture, or name this one `{owner}` to replace that one"
                yield Problem(at, "repeated-id", f"the fixture `{owner}` answers for {host} already; {cure}")


def misspelt_tools(fixtures: list[WrittenFixture]) -> Iterator[Problem]:
    """A turn may name one of the agent's own tools, which no plan lists, so only a near miss is reported."""
    tables = [it.body.get("tools") for it in fixtures if it.body and it.kind and it.kind.kind == "mcp"]
    tools = [name for table in tables if isinstance(table, Map) for name in table]
    for fixture in fixtures if tools else ():
        for name, at in (*fixture.named("use_tool"), *fixture.named("find_tool")):
            short = name.rpartition("__")[2].rpartition(".")[2]
            if short not in tools and " " not in name and (close := difflib.get_close_matches(short, tools, 1, 0.8)):
                yield Problem(at, "unknown-tool", f"unknown tool `{short}`; did you mean `{close[0]}`?")
