"""What must be kept out of the evidence of some cases, as far as it is known before they run."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.source import Map, Template, as_text, plain_data
from e2eplan.base.spec import as_list
from e2eplan.evidence.credentials import names_a_secret, passwords_in
from e2eplan.evidence.redact import Redactor
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.expressions import Scope
from e2eplan.plan.apps import possible_apps
from e2eplan.plan.plans import Case


def redactor_for(cases: Sequence[Case], given_vars: Mapping[str, str]) -> Redactor:
    return Redactor(secrets_of(cases, given_vars))


def secrets_of(cases: Sequence[Case], given_vars: Mapping[str, str]) -> Iterator[str]:
    """The values of `secrets`, the credentials under `pass_env`, and those that the plans give their fixtures."""
    seen = set()
    for case in cases:
        plan, fixtures = case.plan, list(case.spec.fixtures.values())
        if is_new := (variant := (plan, repr(case.matrix))) not in seen:
            seen.add(variant)
            fixtures += [*plan.project.config.fixtures.values(), *plan.spec.fixtures.values()]
        if not (is_new or fixtures):
            continue
        scope = Scope(case.names(given_vars))
        for raw in fixtures:
            yield from credentials_of(raw, scope)
        if is_new:
            yield from plan.secrets.values()
            for owner in (plan.raw, *plan.project.config.apps.values(), *possible_apps(plan)):
                for name in as_list(_under(owner, ["pass_env"], scope)):
                    yield from _credentials_passed(as_text(_under(name, [], scope)))


def credentials_of(fixture: Map, scope: Scope) -> Iterator[str]:
    """The values of the fixture's `credential_keys` that `scope` can give."""
    for kind, body in fixture.items():
        for keys in FIXTURES[kind].credential_keys if kind in FIXTURES else ():
            if plain_data(value := _under(body, keys.split("."), scope)) is not None:
                yield as_text(value)


def _under(value: Any, keys: list[str], scope: Scope) -> Any:
    with suppress(Failure, Blocked):
        value = scope.expand(value) if isinstance(value, Template) else value
        return _under(value.get(keys[0]) if isinstance(value, dict) else None, keys[1:], scope) if keys else value
    return None


def _credentials_passed(name: str) -> list[str]:
    value = os.environ.get(name, "")
    is_a_path = os.path.isabs(value) and os.path.exists(value)  # as GOOGLE_APPLICATION_CREDENTIALS is
    return [value] if names_a_secret(name, any_key=True) and not is_a_path else passwords_in(value)
