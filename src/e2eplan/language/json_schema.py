"""Validates against a plan's JSON Schema, offline, and with our time limit on its patterns."""

from collections.abc import Hashable, Iterable
from functools import partial
from itertools import islice
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.language.compare import shortened
from e2eplan.language.doubts import note_key, note_misspelling
from e2eplan.language.growth import Deadline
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


def _unique_items(_validator: Any, wanted: bool, subject: Any, _schema: Any) -> Iterable[Any]:
    """The library compares each mapping with each other one."""
    from jsonschema import ValidationError

    if wanted and isinstance(subject, list) and len(set(map(_hashable, subject))) < len(subject):
        yield ValidationError(f"{subject!r} has non-unique elements")


def _hashable(value: Any) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    return ("list", *map(_hashable, value)) if isinstance(value, list) else (isinstance(value, bool), value)


def _watched(name: str, keyword: Any, deadline: Deadline, negative: bool) -> Any:
    def check(validator: Any, value: Any, subject: Any, schema: Any) -> Any:
        deadline.check()
        if name == "properties" and isinstance(subject, dict):
            for key in value:
                note_misspelling(key, subject, value)
        elif name == "required" and negative and isinstance(subject, dict):
            for key in value:
                note_key(key, subject)
        return keyword(validator, value, subject, schema)

    return check


def schema_validator(schema: Any, deadline: Deadline | None = None, *, negative: bool = False) -> Any:
    """Raises ValueError if it is no schema."""
    import jsonschema
    import referencing

    kind: Any = jsonschema.validators.validator_for(schema if isinstance(schema, dict) else {})
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValueError(f"not a JSON Schema: {error.message}", "schema") from None
    keywords: dict[str, Any] = {"pattern": _pattern, "patternProperties": _pattern_properties}
    keywords["uniqueItems"] = _unique_items
    for name in {"additionalProperties", "unevaluatedProperties"} & kind.VALIDATORS.keys():
        keywords[name] = partial(_other_properties, kind.VALIDATORS[name])
    if deadline:
        keywords = {name: _watched(name, one, deadline, negative) for name, one in (kind.VALIDATORS | keywords).items()}
    kind = jsonschema.validators.extend(kind, keywords)  # type: ignore[no-untyped-call]
    return kind(schema, registry=referencing.Registry())  # an empty registry fetches no remote $ref


def schema_faults(schema: Any, subject: Any, deadline: Deadline, *, negative: bool) -> list[str]:
    from referencing.exceptions import Unresolvable

    try:
        errors = schema_validator(schema, deadline, negative=negative).iter_errors(subject)
        return [f"{error.json_path}   {shortened(error.message, 300)}" for error in islice(errors, 40)]
    except (ValueError, Unresolvable, RecursionError) as error:
        raise Failure(f"bad schema: {error}") from None
