"""Makes cases of the tests that ran in one app."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.changes import Changes, needless
from e2eplan.authoring.from_playwright.claims import take_claims
from e2eplan.authoring.from_playwright.flows import slug
from e2eplan.authoring.from_playwright.journal import Recording, Test
from e2eplan.authoring.from_playwright.launches import Launches
from e2eplan.authoring.from_playwright.locators import Keys
from e2eplan.authoring.from_playwright.outline import give_repeated_probes_their_time, outlined
from e2eplan.authoring.from_playwright.places import Places
from e2eplan.authoring.from_playwright.times import ANY_TIME_NOTE
from e2eplan.authoring.from_playwright.transcript import Item, Transcript, duration
from e2eplan.authoring.recording.portable import SHORTEST_SECRET
from e2eplan.base.source import path_within
from e2eplan.evidence.credentials import names_a_secret, parts_of, passwords_in
from e2eplan.evidence.spellings import spellings
from e2eplan.plan.models import CASE_SECONDS

_LONGEST_ID = 70


@dataclass
class ImportedCase:
    test: Test
    keys: Keys
    sentences: list[str]
    pinned: list[str]  # the places of the assertions that became stricter
    skips_a_time: bool
    errors: list[str]  # that the app threw in the recorded run
    segment: str = ""


@dataclass
class ImportedSession:
    """One test, or several that went on from each other."""

    cases: list[ImportedCase]
    apps: dict[str, Keys]
    prepare: list[Any]
    secrets: list[str]


def _own_folders(test: Test) -> set[str]:
    """The temporary folders that it has made, and the user data that it has chosen, as JSON spells them."""
    made = [it.file for it in test.entries if it.kind == "change" and it.file.parent.parent == test.worker]
    user_data = [it.value["user_data"] for it in test.entries if it.kind == "launch"]
    user_data = [folder for folder in user_data if not Path(folder).is_relative_to(Path(test.worker or "", "home"))]
    return {json.dumps(str(folder), ensure_ascii=False)[1:-1] for folder in (*made, *user_data)}


def _stands_alone(test: Test, earlier: list[Test]) -> bool:
    launched = {entry.app for entry in test.entries if entry.kind == "launch"}
    used = {entry.app for entry in test.entries if entry.app and entry.began < test.body_ended}
    said = "".join(
        it.model_dump_json(include={"args", "value", "file"}) for it in test.entries if it.began < test.body_ended
    )
    return bool(launched) and used <= launched and not any(name in said for it in earlier for name in _own_folders(it))


def sessions_of(tests: list[Test]) -> Iterator[list[Test]]:
    for _, run in groupby(tests, lambda test: test.worker):
        its = list(run)
        are_apart = all(_stands_alone(test, its[:index]) for index, test in enumerate(its) if index)
        yield from [[test] for test in its] if are_apart else [its]


def _without_clean_up(items: list[Item], test: Test) -> list[Item]:
    """The runner ends the apps and removes the sandbox."""

    def is_clean_up(item: Item) -> bool:
        only_looks = item.entry.kind == "file" and item.entry.began > test.body_ended and not item.assertion
        return bool(item.keys) and (only_looks or bool(item.keys.keys() & {"stop", "remove", "windows"}))

    return items[: len(items) - len(list(takewhile(is_clean_up, reversed(items))))]


def _name_the_app(item: Item, launches: Launches) -> None:
    if (verb := next(iter(item.keys), None)) in ("start", "stop"):
        item.keys.update({verb: None} if len(launches.apps) == 1 else {})
    elif item.app and len(launches.apps) > 1:
        item.keys["app"] = item.app.name


def _case_of(test: Test, items: list[Item], places: Places, root: Path, *, is_alone: bool) -> ImportedCase:
    def is_set_up(item: Item) -> bool:
        return is_alone and bool(item.keys) and "verify" not in item.keys and item.entry.ended <= test.body_began

    sentences = [item.step for item in items if isinstance(item.step, str)]
    pinned = [f"{at.file.name}:{at.line}" for it in items if it.is_pin and (at := (it.assertion or it.entry).place)]
    thrown = (entry.value.strip().partition("\n")[0] for entry in test.entries if entry.kind == "error")
    errors = places.put_into(list(dict.fromkeys(filter(None, thrown))))
    skips_a_time = any(item.keys.get("note") == ANY_TIME_NOTE for item in items)
    give_repeated_probes_their_time(items)
    claims = take_claims(items, test)
    setup = list(takewhile(is_set_up, items))
    keys = {
        "id": slug(test.title)[:_LONGEST_ID].rstrip("-") or "test",
        "what": places.put_into(": ".join([*test.groups, test.title])),
        "why": f"It comes from the Playwright test at {path_within(test.file, root)}:{test.line}.",
        "tags": [tag.removeprefix("@") for tag in test.tags],
        "timeout": 2 * test.timeout > 1000 * CASE_SECONDS and duration(round(2 * test.timeout, -4)),
        "allow_errors": errors,
        "setup": outlined(setup),
    }
    keys = {key: value for key, value in keys.items() if value}
    keys |= {"how": outlined(items[len(setup) :]), "oracle": claims}
    return ImportedCase(test, keys, sentences, list(dict.fromkeys(pinned)), skips_a_time, errors)


def _secrets_of(recording: Recording) -> dict[str, str]:
    variables = (recording.inherited | recording.set_by_suite).items()
    return {
        name: value
        for name, value in variables
        if len(value) >= SHORTEST_SECRET and (names_a_secret(name) or passwords_in(value))
    }


def _other_spellings(secrets: list[str]) -> list[str]:
    """No expression gives these, so a step that holds one is not written."""
    parts = [part for secret in secrets for part in (secret, *parts_of(secret)) if len(part) >= SHORTEST_SECRET]
    return [spelling for part in parts for spelling in spellings(part)]


def convert(tests: list[Test], recording: Recording, root: Path) -> ImportedSession:
    """`root` is the project's folder."""
    worker = tests[0].worker
    assert worker
    names = {value: f"secrets.{name}" for name, value in _secrets_of(recording).items()}
    hidden = _other_spellings(list(names))
    launches = Launches(recording.inherited, tests[0].testid_attribute)
    changes = Changes(worker.parent, [*names, *hidden])
    by_test = [Transcript(test, recording, launches, changes).items for test in tests]
    by_test[-1] = _without_clean_up(by_test[-1], tests[-1])
    every = [item for items in by_test for item in items]
    dropped = {every[index] for index in needless([it.step for it in every], repr(launches.apps), worker / "temp")}

    names |= {str(root): "project_dir", str(worker / "home"): "home", str(worker / "temp"): "temp"}
    names |= {str(test.output): "workspace" for test in tests}
    for app in reversed(launches.apps):
        names[app.user_data] = f"apps.{app.name}.user_data" if len(launches.apps) > 1 else "user_data"
    places = Places(names)
    for item in every:
        _name_the_app(item, launches)
        item.step = places.put_into(item.step)
        if any(spelling in str(item.step) for spelling in hidden):
            where = item.entry.place
            item.step = f"Not converted, as it holds a part of a secret. {where and f'{where.file.name}:{where.line}'}"
        item.entry = item.entry.model_copy(update={"path": [places.put_into_title(it) for it in item.entry.path]})

    prepare = [item for item in every if item.is_before_launch and item.keys and item not in dropped]
    dropped.update(prepare)
    cases = [
        _case_of(test, [it for it in items if it not in dropped], places, root, is_alone=len(tests) == 1)
        for test, items in zip(tests, by_test, strict=True)
    ]
    apps = {app.name: places.put_into(app.keys) for app in launches.apps}
    for env in (keys.get("env", {}) for keys in apps.values()):
        env.update({name: "[redacted]" for name, it in env.items() if any(spelling in it for spelling in hidden)})
    secrets = sorted(name.removeprefix("secrets.") for name in places.used if name.startswith("secrets."))
    return ImportedSession(cases, apps, [item.step for item in prepare], secrets)
