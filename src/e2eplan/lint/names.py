"""Checks that the names in expressions, and the fields picked from fixtures, exist."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import Map
from e2eplan.language.expressions import is_literal
from e2eplan.language.matchers import Matchers
from e2eplan.lint.fixtures import WrittenFixture
from e2eplan.lint.matchers import misfits
from e2eplan.lint.steps import NameUse

_FOLDERS = ("home", "user_data")


@dataclass
class Declared:
    """What a case's `vars`, `secrets`, `fixtures` and `apps` hold."""

    vars: Collection[str]
    secrets: Collection[str]
    fixtures: Mapping[str, WrittenFixture]
    apps: Collection[str]

    def check_names(self, uses: Iterable[NameUse], known: set[str], later: Collection[str] = ()) -> Iterator[Problem]:
        """`later` are the names that are saved, but not before these uses."""
        for (name, *fields), at in uses:
            if name in later and name not in known:
                yield Problem(at, "unknown-name", f"`{name}` is used before it is saved")
            elif name not in known:
                yield Problem(at, "unknown-name", unknown("name", name, sorted({*known, *later})))
            elif name in ("vars", "secrets") and fields and fields[0] not in getattr(self, name):
                yield Problem(at, "unknown-name", unknown(name[:-1], fields[0], getattr(self, name)))
            elif name == "apps" and self.apps and fields and name not in later:
                for kind, field, choices in zip(("app", "folder"), fields, (self.apps, _FOLDERS), strict=False):
                    yield from [] if field in choices else [Problem(at, "unknown-name", unknown(kind, field, choices))]
            elif name == "fixtures" and fields and (message := self._not_given(*fields[:2])):
                yield Problem(at, "unknown-fixture", message)

    def _not_given(self, fixture: str, value: str | None = None) -> str | None:
        if fixture not in self.fixtures:
            return unknown("fixture", fixture, self.fixtures)
        kind = self.fixtures[fixture].kind
        if value and kind and kind.gives and value not in kind.gives:
            return f"the fixture `{fixture}`: {unknown('value', value, kind.gives)}"
        return None

    def check_view(self, probe: Map) -> Iterator[Problem]:
        """`probe` is a `fixture:` step."""
        if not is_literal(name := probe["fixture"]):
            return
        if message := self._not_given(name):
            yield Problem(probe.value_at["fixture"], "unknown-fixture", message)
        elif kind := self.fixtures[name].kind:
            yield from misfits(Matchers, probe, kind.view)
