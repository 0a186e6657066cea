"""Turns a session's launches into apps, and into the steps that start and stop them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.journal import Entry, Unconvertible
from e2eplan.authoring.from_playwright.locators import Keys

_NAMES = ("first", "second", "third", "fourth", "fifth")
_RUNNERS_OWN = re.compile(r"--(no-sandbox|user-data-dir|remote-debugging-port|inspect(-brk)?)(=|$)")
_TAKES_A_VALUE = ("-r", "--require", "--user-data-dir")
_NOT_THE_APPS = re.compile(
    r"(E2E|PW|PWTEST|XDG|BROWSERSLIST|npm)_|PLAYWRIGHT_(TEST|WORKER)|TEST_(WORKER|PARALLEL)_INDEX|(FORCE|DEBUG)_COLORS?$|NODE_OPTIONS$"
)
_SAME_OPTIONS = {"colorScheme": "color_scheme", "locale": "locale", "timezoneId": "timezone", "cwd": "cwd"}


@dataclass
class PlannedApp:
    name: str
    keys: Keys
    user_data: str
    launch: int | None  # while it runs


def _keys_of(options: dict[str, Any], inherited: dict[str, str]) -> Keys:
    folder = Path(options["runs_in"], options.get("cwd", ""))
    given, args, entry, required = iter(options.get("args", ())), [], None, []
    for argument in given:
        if argument in _TAKES_A_VALUE:
            required += [str(folder / next(given))][: argument != "--user-data-dir"]
        elif not (argument.startswith("-") or entry or options["packaged"]):
            entry = (folder / argument).resolve()
        elif not _RUNNERS_OWN.match(argument):
            args.append(argument)
    keys: Keys = {"electron": entry} if entry else {"executable": folder / options["executablePath"]}
    env = {
        name: str(value)
        for name, value in options["env"].items()
        if value != inherited.get(name) and not _NOT_THE_APPS.match(name)
    }
    keys |= {name: value for name, value in (("args", args), ("env", env), ("require", required)) if value}
    keys |= {key: options[option] for option, key in _SAME_OPTIONS.items() if options.get(option)}
    return keys | ({"cwd": folder} if "cwd" in keys else {})


class Launches:
    def __init__(self, inherited: dict[str, str], testid_attribute: str) -> None:
        self.apps: list[PlannedApp] = []
        self._inherited = inherited
        self._common: Keys = {} if testid_attribute == "data-testid" else {"testid_attribute": testid_attribute}
        self._by_launch: dict[int | None, PlannedApp] = {}

    def of(self, entry: Entry) -> PlannedApp | None:
        return self._by_launch.get(entry.app)

    @property
    def running(self) -> PlannedApp | None:
        return next((app for app in reversed(self.apps) if app.launch), None)

    def start(self, entry: Entry) -> Keys | None:
        """None for the first launch, which the case itself does."""
        keys, user_data = _keys_of(entry.value, self._inherited) | self._common, entry.value["user_data"]
        env, args = keys.get("env", {}), keys.get("args", [])
        for app in self.apps:
            own_env, own_args = app.keys.get("env", {}), app.keys.get("args", [])
            is_alike = {**app.keys, "env": None, "args": None} == {**keys, "env": None, "args": None}
            only_adds = own_env.keys() <= env.keys() and args[: len(own_args)] == own_args
            finds_its_data = user_data == app.user_data or any(user_data.startswith(it) for it in env.values() if it)
            if app.launch is None and is_alike and only_adds and finds_its_data:
                app.launch, self._by_launch[entry.app] = entry.app, app
                more = {
                    "env": {name: it for name, it in env.items() if own_env.get(name) != it},
                    "args": args[len(own_args) :],
                }
                return {"start": app.name} | {key: value for key, value in more.items() if value}
        if len(self.apps) == len(_NAMES):
            raise Unconvertible("it launches too many apps")
        home = next(({"home": app.name} for app in self.apps if app.user_data == user_data), {})
        app = PlannedApp(_NAMES[len(self.apps)], keys | home, user_data, entry.app)
        self.apps.append(app)
        self._by_launch[entry.app] = app
        return {"start": app.name} if len(self.apps) > 1 else None

    def stop(self, entry: Entry) -> Keys | None:
        if (app := self.of(entry)) is None or app.launch != entry.app:
            return None
        app.launch = None
        return {"stop": app.name}
