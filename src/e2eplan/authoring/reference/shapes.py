"""What the registered models accept, as plain JSON Schema. The editors' schema and the reference both start here."""

import ast
import inspect
import itertools
import textwrap
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from e2eplan.apps.core.registry import APPS
from e2eplan.apps.core.spec import AppSpec, NamedApp
from e2eplan.base.spec import Spec, as_list, listed
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.matchers import MATCHERS, Matchers
from e2eplan.plan.models import Config, PlanSpec
from e2eplan.plan.project import load_installed_plugins
from e2eplan.steps.core.step import STEPS, Probe, Step

Json = dict[str, Any]


@cache
def _field_docstrings(model: type) -> dict[str, str]:
    """pydantic can read these as each class is made, but every lint and run would wait for that."""
    if not issubclass(model, Spec):
        return {}
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(model))).body
    except OSError:  # a class that `type()` made has no source
        return {}
    return {
        ast.unparse(field.target): str(below.value.value)
        for field, below in itertools.pairwise(getattr(definition, "body", ()))
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr) and isinstance(below.value, ast.Constant)
    }


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Json:
        shape, model = super().model_schema(schema), schema["cls"]
        shape["description"] = " ".join((inspect.getdoc(model) or "").split())
        docstrings = {name: text for base in reversed(model.__mro__) for name, text in _field_docstrings(base).items()}
        written = {info.alias or name: docstrings.get(name, "") for name, info in model.model_fields.items()}
        for key, value in shape["properties"].items():
            # A verb is described by its class, and so is a key that a plugin left without words.
            own = "" if key == getattr(model, "verb", None) else value.get("description") or written.get(key, "")
            value["description"] = " ".join(own.split()) or shape["description"]
        if shorthand := getattr(model, "shorthand", None):
            shape["x-shorthand"] = shorthand
        return shape

    def function_before_schema(self, schema: Any) -> Json:
        shape = super().function_before_schema(schema)
        if schema["function"]["function"] in (as_list, listed) and shape.get("type") == "array":
            return {"anyOf": [shape["items"], shape]}
        return shape


@dataclass
class Shapes:
    definitions: dict[str, Json]
    names: dict[type[Spec], str]

    def of(self, model: type[Spec]) -> Json:
        return self.definitions[self.names[model]]

    def own_keys(self, kind: type[Step]) -> dict[str, Json]:
        """A step's options, less those that it shares with every step, probe or yielding action."""
        shared = self.of(Probe)["properties"]
        keys = self.of(kind)["properties"]
        return {key: value for key, value in keys.items() if key != kind.verb and value != shared.get(key)}


def name_in(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def read_shapes() -> Shapes:
    """Open the project first, so that its plugins are registered."""
    load_installed_plugins()
    models: list[type[Spec]] = [Config, PlanSpec, AppSpec, NamedApp, Probe, Matchers, *MATCHERS.values()]
    return _shapes_of((*models, *APPS.values(), *STEPS.values(), *FIXTURES.values()))


@lru_cache(maxsize=1)
def _shapes_of(models: tuple[type[Spec], ...]) -> Shapes:
    references, schema = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/definitions/{model}", schema_generator=_Generator
    )
    shapes = Shapes(schema["$defs"], {model: name_in(references[model, "validation"]) for model in models})
    matchers = {key: shapes.of(kind)["properties"]["expected"] for key, kind in MATCHERS.items()}
    for kind in (kind for kind in models if issubclass(kind, Matchers)):
        shapes.of(kind)["properties"] |= {key: matchers[key] for key in kind.matchers_in(matchers)}
    return shapes
