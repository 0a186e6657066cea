"""The JSON Schema of plans and of `e2e.yaml`. It is draft 7, the newest that every editor reads."""

import json
from typing import Any

from e2eplan.apps.core.registry import APPS
from e2eplan.apps.core.spec import NamedApp
from e2eplan.authoring.reference.shapes import Json, Shapes, name_in, read_shapes
from e2eplan.fixtures.base import FIXTURES
from e2eplan.plan.models import ANY_CASE, Config, PlanSpec
from e2eplan.steps.core.step import STEPS, Probe

_NOTES = ("description", "default")


def _ref(name: str) -> Json:
    return {"$ref": f"#/definitions/{name}"}


def _one_or_more(item: Json) -> Json:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _takes_any_text(schema: Json) -> bool:
    if "anyOf" in schema:
        return any(map(_takes_any_text, schema["anyOf"]))
    return not schema or ("string" in schema.get("type", ()) and not schema.keys() & {"enum", "const", "pattern"})


class _Builder:
    def __init__(self, shapes: Shapes, *, apps_by_name: bool) -> None:
        self.shapes = shapes
        self.apps_by_name = apps_by_name
        self.definitions: dict[str, Json] = {"expression": {"type": "string", "pattern": r"\$\{\{"}}

    def value(self, shape: Json) -> Json:
        """What may be written for a key or an item: its shape, or an expression."""
        notes = {key: shape[key] for key in _NOTES if shape.get(key) is not None}
        schema = self._spelt_out({key: item for key, item in shape.items() if key not in _NOTES})
        if _takes_any_text(schema):
            return notes | schema
        return notes | {"anyOf": [*schema.get("anyOf", [schema]), _ref("expression")]}

    def _spelt_out(self, shape: Json) -> Json:
        if "$ref" in shape:
            return self._model(name_in(shape))
        if "x-step" in shape:
            return _one_or_more(self._step())
        if "x-app" in shape:
            kinds = [self._model(self.shapes.names[kind]) for kind in APPS.values()]
            kinds += [self._model(self.shapes.names[NamedApp])] if shape["x-app"] == "or named" else []
            return {"anyOf": [{"type": "string"}, *kinds] if self.apps_by_name else kinds}
        if "x-fixture" in shape:
            return self._fixture()
        schema = dict(shape)
        if "anyOf" in shape:
            schema["anyOf"] = [self._spelt_out(option) for option in shape["anyOf"]]
        for key in ("items", "additionalProperties"):
            if isinstance(inner := shape.get(key), dict):
                schema[key] = self._step() if "x-step" in inner else self.value(inner)
                if inner.get("x-step") == "or a sentence":
                    schema[key] = {"anyOf": [schema[key], {"type": "string"}]}
        if "prefixItems" in shape:
            schema["items"] = [self.value(item) for item in schema.pop("prefixItems")]
        if "properties" in shape:
            schema["properties"] = self._keys(shape["properties"])
        return schema

    def _keys(self, keys: dict[str, Json]) -> dict[str, Json]:
        return {key: self.value(shape) for key, shape in keys.items()}

    def _model(self, name: str) -> Json:
        if name not in self.definitions:
            self.definitions[name] = {}  # it may hold itself
            self.definitions[name] = self.mapping(self.shapes.definitions[name])
        return _ref(name)

    def mapping(self, shape: Json) -> Json:
        schema = self._spelt_out({key: item for key, item in shape.items() if key not in ("title", "x-shorthand")})
        if "oracle" in shape.get("properties", ()):
            self._case(schema)
        if "x-shorthand" in shape:
            lone = schema["properties"][shape["x-shorthand"]]
            return {"anyOf": [schema, {"allOf": [{"not": {"type": "object"}}, lone]}]}
        return schema

    def _case(self, schema: Json) -> None:
        keys = schema["properties"]
        keys["how"] = {"description": keys["how"]["description"]}
        keys["how"] |= _one_or_more({"anyOf": [self._step(), {"type": "string"}]})
        patterns = {key: "^" + "".join(f"[{letter}{letter.upper()}]" for letter in key) + "$" for key in ANY_CASE}
        schema["patternProperties"] = {f"(?!^{key}$){pattern}": keys[key] for key, pattern in patterns.items()}
        schema["required"] = [key for key in schema["required"] if key not in ANY_CASE]
        schema["allOf"] = [
            {"anyOf": [{"required": [key]}, {"not": {"propertyNames": {"not": {"pattern": pattern}}}}]}
            for key, pattern in patterns.items()
        ]

    def _step(self) -> Json:
        """The verbs and the shared options are said once; each verb then narrows the keys, and adds its own."""
        if "step" not in self.definitions:
            step = self.definitions["step"] = {"type": "object"}
            shapes = {verb: self.shapes.of(kind) for verb, kind in STEPS.items()}
            verbs = {verb: shape["properties"][verb] for verb, shape in shapes.items()}
            by_verb = {
                verb: {
                    "properties": self._keys(self.shapes.own_keys(STEPS[verb])),
                    "required": shape.get("required", [verb]),
                    "propertyNames": {"enum": list(shape["properties"])},
                }
                for verb, shape in shapes.items()
            }
            step.update(
                properties=self._keys(verbs | self.shapes.of(Probe)["properties"]),
                dependencies=by_verb,
                anyOf=[{"required": [verb]} for verb in STEPS],
            )
        return _ref("step")

    def _fixture(self) -> Json:
        if "fixture" not in self.definitions:
            fixture = self.definitions["fixture"] = {"type": "object", "minProperties": 1, "maxProperties": 1}
            kinds: dict[str, Any] = {
                kind: {
                    "description": self.shapes.of(spec)["description"],
                    "anyOf": [_ref(self.shapes.names[spec]), {"type": "null"}],
                }
                for kind, spec in FIXTURES.items()
            }
            fixture.update(properties=self._keys(kinds), additionalProperties=False)
        return _ref("fixture")


def schema_text(*, config: bool) -> str:
    """Open the project first, so that its plugins are registered."""
    shapes = read_shapes()
    builder = _Builder(shapes, apps_by_name=not config)
    root = builder.mapping(shapes.of(Config if config else PlanSpec))
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "e2e.yaml" if config else "An e2e plan"}
    return json.dumps(head | root | {"definitions": builder.definitions}, indent=1) + "\n"
