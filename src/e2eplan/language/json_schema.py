"""Validates against a plan's JSON Schema, offline, and with our time limit on its patterns."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.language.patterns import search


def _pattern(_validator: Any, pattern: str, subject: Any, _schema: Any) -> Iterable[Any]:
    from jsonschema import ValidationError

    if isinstance(subject, str) and not search(pattern, subject):
        yield ValidationError(f"{subject!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: dict[str, Any], subject: Any, _schema: Any) -> Iterable[Any]:
    for pattern, schema in patterns.items():
        for key in _matching(pattern, subject):
            yield from validator.descend(subject[key], schema, path=key, schema_path=pattern)


def _other_properties(keyword: Any, validator: Any, value: Any, subject: Any, schema: dict[str, Any]) -> Any:
    """The library's own keyword, told by name of the keys that the patterns cover."""
    covered: dict[str, Any] = {
        key: {} for pattern in schema.get("patternProperties", ()) for key in _matching(pattern, subject)
    }
    named = {name: part for name, part in schema.items() if name != "patternProperties"}
    return keyword(validator, value, subject, named | {"properties": covered | schema.get("properties", {})})


def _matching(pattern: str, subject: Any) -> list[str]:
    return [key for key in subject if search(pattern, str(key))] if isinstance(subject, dict) else []


def schema_validator(schema: Any) -> Any:
    """Raises ValueError if it is no schema."""
    import jsonschema
    import referencing

    kind: Any = jsonschema.validators.validator_for(schema if isinstance(schema, dict) else {})
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValueError(f"not a JSON Schema: {error.message}", "schema") from None
    keywords: dict[str, Any] = {"pattern": _pattern, "patternProperties": _pattern_properties}
    for name in {"additionalProperties", "unevaluatedProperties"} & kind.VALIDATORS.keys():
        keywords[name] = partial(_other_properties, kind.VALIDATORS[name])
    kind = jsonschema.validators.extend(kind, keywords)  # type: ignore[no-untyped-call]
    return kind(schema, registry=referencing.Registry())  # an empty registry fetches no remote $ref


def schema_faults(schema: Any, subject: Any) -> list[str]:
    from referencing.exceptions import Unresolvable

    try:
        return [f"{error.json_path}   {error.message[:300]}" for error in schema_validator(schema).iter_errors(subject)]
    except (ValueError, Unresolvable) as error:
        raise Failure(f"bad schema: {error}") from None
