"""The reference, in Markdown, from the registries of steps, fixtures and lint rules."""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from e2eplan.apps.core.registry import APPS
from e2eplan.apps.core.spec import AppSpec, NamedApp
from e2eplan.authoring.reference.shapes import Json, Shapes, name_in
from e2eplan.base.spec import show_duration
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.matchers import Matchers
from e2eplan.lint import rules
from e2eplan.plan.models import Config, PlanSpec
from e2eplan.steps.core.step import DEFAULT_SECONDS, STEPS, Probe, Step, Yields

_OPEN_PLACES = {"x-step": "[step](#steps)", "x-app": "[app](#apps)", "x-fixture": "[fixture](#fixtures)"}
_TYPES = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean", "null": "nothing"}


def table(head: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    titles = list(head)
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def link(title: str) -> str:
    return f"[{title}](#{anchor(title)})"


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _title(shape: Json) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", shape["title"].removesuffix("Spec")).capitalize()


class Reference:
    """Each mapping is described where it is first needed, and each key once."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self._waiting: list[str] = []
        self._named = {"Matchers", "Target"}  # these have sections of their own
        self._said: dict[str, str] = {}  # a key with its shape, and the title under which it stands

    @property
    def sections(self) -> dict[str, Callable[[], list[str]]]:
        return {
            "Plans": partial(self._keys, self.shapes.of(PlanSpec), "Plans"),
            "e2e.yaml": partial(self._keys, self.shapes.of(Config), "e2e.yaml"),
            "Apps": self._apps,
            "Target": partial(self._keys, self.shapes.definitions["Target"], "Target"),
            "Steps": self._steps,
            "Matchers": partial(self._keys, self.shapes.definitions["Matchers"], "Matchers"),
            "Fixtures": self._fixtures,
            "Lint rules": self._rules,
        }

    def section(self, title: str) -> str:
        return "\n\n".join([f"## {title}", *self.sections[title](), *self._mappings()])

    def step(self, verb: str) -> str:
        return "\n\n".join([self._family([STEPS[verb]]), *self._mappings()])

    def fixture(self, kind: str) -> str:
        spec, title = FIXTURES[kind], f"The {kind} fixture"
        facts = [f"It gives {_codes(spec.gives)}." if spec.gives else ""]
        facts += [f"Its view: {self.fields(spec.view)}." if spec.view else ""]
        facts += [f"Its expressions may also use {_codes(spec.late_names)}." if spec.late_names else ""]
        about, *keys = self._keys(self.shapes.of(spec), title)
        return "\n\n".join([f"### {title}", " ".join(filter(None, [about, *facts])), *keys, *self._mappings("####")])

    def fields(self, view: Any) -> str:
        view = view[0] if isinstance(view, list) and view else view
        if not isinstance(view, dict):
            return ""
        return ", ".join(self.field(key, self.fields(item)) for key, item in view.items())

    def field(self, key: str, inner: str) -> str:
        return f"`{key}` ({inner})" if inner else f"`{key}`"

    def _mappings(self, level: str = "###") -> list[str]:
        parts = []
        while self._waiting:
            shape = self.shapes.definitions[self._waiting.pop(0)]
            parts += [f"{level} {_title(shape)}", *self._keys(shape, _title(shape))]
        return parts

    def _type(self, shape: Json) -> str:
        if "$ref" in shape:
            if (name := name_in(shape)) not in self._named:
                self._named.add(name)
                self._waiting.append(name)
            return link(_title(self.shapes.definitions[name]).lower())
        if place := next((words for mark, words in _OPEN_PLACES.items() if mark in shape), None):
            return place
        if "anyOf" in shape:
            return " or ".join(dict.fromkeys(self._type(one) for one in shape["anyOf"] if one.get("type") != "null"))
        if "enum" in shape:
            return _codes(shape["enum"])
        if "prefixItems" in shape:
            return f"[{', '.join(map(self._type, shape['prefixItems']))}]"
        if "items" in shape:
            return f"list of {self._type(shape['items'])}" if shape["items"] else "list"
        if shape.get("type") == "object":
            values = shape.get("additionalProperties")
            return f"mapping of {self._type(values)}" if isinstance(values, dict) and values else "mapping"
        kind = shape.get("type")
        return str(shape.get("title") or _TYPES.get(str(kind), "text" if kind else "any"))

    def _value(self, key: str, owner: Json) -> str:
        shape = owner["properties"][key]
        words, default = self._type(shape), shape.get("default")
        if key in owner.get("required", ()):
            return f"{words}; required"
        if words == "duration" and default:
            default = show_duration(default)
        written = default if isinstance(default, str) else json.dumps(default)
        return f"{words}; default `{written}`" if default else words

    def _said_before(self, key: str, shape: Json, title: str) -> str | None:
        where = self._said.setdefault(json.dumps([key, shape], sort_keys=True), title)
        return where if where != title else None

    def _keys(self, shape: Json, title: str, only: Iterable[str] | None = None) -> list[str]:
        rows = []
        elsewhere: dict[str, list[str]] = {}
        for key in shape["properties"] if only is None else only:
            if where := self._said_before(key, shape["properties"][key], title):
                elsewhere.setdefault(where, []).append(key)
            else:
                rows.append([f"`{key}`", self._value(key, shape), shape["properties"][key]["description"]])
        about = [shape["description"]]
        unsaid = "x-shorthand" in shape and not re.search(r"\b(lone|alone|stands for)\b", about[0])
        about += [f"A lone value stands for `{shape['x-shorthand']}`."] if unsaid else []
        about += [f"It takes {_codes(keys)} as in {link(where)}." for where, keys in elsewhere.items()]
        return [" ".join(about), *([table(["Key", "Value", "Meaning"], rows)] if rows else [])]

    def _apps(self) -> list[str]:
        parts = self._keys(self.shapes.of(AppSpec), "Apps")
        for name, kind in APPS.items():
            own = [key for key in kind.keys() if key not in AppSpec.keys()]  # noqa: SIM118
            parts += [f"### The {name} app", *self._keys(self.shapes.of(kind), f"The {name} app", own)]
        return [*parts, "### A named app", *self._keys(self.shapes.of(NamedApp), "A named app")]

    def _steps(self) -> list[str]:
        probe, every = self.shapes.of(Probe), list(Step.keys())
        yielding = [key for key in Yields.keys() if key not in every and key not in Matchers.keys()]  # noqa: SIM118
        groups = {
            "A step is one verb with its options beside it. Every step takes:": every,
            "A *probe* only reads, and is tried again until its [matchers](#matchers) hold. An *action* runs once. "
            "A *query* is an action that yields a value. Probes and queries take matchers, and:": yielding,
            "Probes also take:": [key for key in Probe.keys() if key not in Yields.keys()],  # noqa: SIM118
        }
        parts = [part for words, keys in groups.items() for part in (words, self._keys(probe, "Steps", keys)[1])]
        for title, kinds in families().items():
            parts += [f"### {title}", self._family(kinds)]
        return parts

    def _family(self, kinds: list[type[Step]]) -> str:
        rows = []
        for kind in kinds:
            shape = self.shapes.of(kind)
            lines = [shape["description"]]
            known: dict[str, list[str]] = {}
            if isinstance(kind.default_seconds, int | float) and kind.default_seconds != DEFAULT_SECONDS:
                lines[0] += f" Its time limit is {show_duration(kind.default_seconds)}."
            for key, option in self.shapes.own_keys(kind).items():
                if where := self._said_before(f"option {key}", option, kind.verb):
                    known.setdefault(where, []).append(key)
                else:
                    lines.append(f"`{key}` ({self._value(key, shape)}): {option['description']}")
            lines += [f"{_codes(keys)} as for `{where}`." for where, keys in known.items()]
            argument = shape["properties"][kind.verb]
            optional = {"type": "null"} in argument.get("anyOf", ())
            rows.append(
                [f"`{kind.verb}`", self._type(argument) + " or nothing" * optional, _role(kind), "<br>".join(lines)]
            )
        return table(["Verb", "Value", "Kind", "What it does, and its options"], rows)

    def _fixtures(self) -> list[str]:
        about = (
            "A fixture is `NAME: {KIND: {…}}`. It gives values to `${{ fixtures.NAME.… }}`, and a view to `fixture`."
        )
        return [about, *map(self.fixture, sorted(FIXTURES))]

    def _rules(self) -> list[str]:
        groups = {
            "A plan that breaks one of these cannot run, and they cannot be silenced:": rules.STRUCTURAL,
            "These stop `e2e run` too. `# e2e: ignore[RULE] REASON` on or above a line silences one:": rules.ERRORS,
            "Only a run can tell these. Each fails its case, and they can be silenced too:": rules.DOUBTS,
            "Only `e2e lint` reports these, and they can be silenced too:": rules.ADVICE,
            "These are warnings. They fail a case only under `strict`, and they can be silenced too:": rules.WARNINGS,
        }
        return [
            part
            for words, group in groups.items()
            for part in (words, table(["Rule", "Meaning"], [[f"`{rule}`", text] for rule, text in group.items()]))
        ]


def _role(kind: type[Step]) -> str:
    return "probe" if issubclass(kind, Probe) else "query" if issubclass(kind, Yields) else "action"


def families() -> dict[str, list[type[Step]]]:
    """The steps, under the first line of their module's docstring."""
    found: dict[str, list[type[Step]]] = {}
    for name in dict.fromkeys(kind.__module__ for kind in STEPS.values()):
        built_in = name.startswith("e2eplan.")
        title = (inspect.getdoc(sys.modules[name]) or name).splitlines()[0].rstrip(".") if built_in else "Plugins"
        found.setdefault(title, []).extend(kind for kind in STEPS.values() if kind.__module__ == name)
    return found
