"""Finds the keywords of a JSON Schema that a validator would pass over in silence."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from e2eplan.base.errors import nearest
from e2eplan.base.source import Map, Position, Template

_ANNOTATIONS = {
    *("title", "description", "default", "examples", "example", "deprecated", "readOnly", "writeOnly", "id"),
    *("contentEncoding", "contentMediaType", "contentSchema", "definitions"),
    *("$schema", "$id", "$defs", "$comment", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary"),
}
_READ_BY_OTHERS = {"then", "else", "minContains", "maxContains", "exclusiveMinimum", "exclusiveMaximum"}
_NAMED_SCHEMAS = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
_SCHEMAS = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains"),
    *("unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames"),
}


class Ignored(NamedTuple):
    at: Position | None
    message: str
    certain: bool  # else it may be meant for another tool, as OpenAPI's `nullable` is

    @property
    def rule(self) -> str:
        return "unknown-keyword" if self.certain else "ignored-keyword"


def is_annotation(keyword: str) -> bool:
    return keyword in _ANNOTATIONS or keyword.startswith("x-")


def ignored_keywords(schema: Any) -> Iterator[Ignored]:
    import jsonschema

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        return
    kind: Any = jsonschema.validators.validator_for(schema)
    known = {*kind.VALIDATORS, *_READ_BY_OTHERS}
    found = list(_ignored(schema, known))
    yield from found
    if not any(one.certain for one in found) and not any(key in known or isinstance(key, Template) for key in schema):
        message = "this schema has no keyword that demands anything; keys belong under `properties` or `required`"
        yield Ignored(getattr(schema, "at", None), message, certain=True)


def _ignored(schema: Any, known: set[str]) -> Iterator[Ignored]:
    for item in schema if isinstance(schema, list) else ():
        yield from _ignored(item, known)
    for key, value in schema.items() if isinstance(schema, dict) else ():
        at = schema.key_at[key] if isinstance(schema, Map) else None
        if key == "format":
            yield Ignored(at, "JSON Schema does not check a `format`; use `pattern`", certain=False)
        elif not (key in known or is_annotation(key) or isinstance(key, Template)):
            close = nearest(key, known, cutoff=0.75)
            misspelt = close is not None and abs(len(close) - len(key)) < 2
            message = f"JSON Schema ignores the keyword `{key}`" + (f"; did you mean `{close}`?" if close else "")
            yield Ignored(at, message, misspelt)
        elif key in _NAMED_SCHEMAS and isinstance(value, dict):
            yield from _ignored(list(value.values()), known)
        elif key in _SCHEMAS:
            yield from _ignored(value, known)
