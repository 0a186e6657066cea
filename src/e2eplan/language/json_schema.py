"""Validates against a plan's JSON Schema, offline, and with our time limit on its patterns."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.base.readings import Reading
from e2eplan.language.compare import shortened, show
from e2eplan.language.doubts import slip
from e2eplan.language.judgements import Judgement, Judging, WrongKind, doubts_of
from e2eplan.language.patterns import search
from e2eplan.language.schema_keywords import is_annotation

_KEYWORDS_OF = {
    "object": "properties patternProperties additionalProperties propertyNames required minProperties maxProperties",
    "array": "items prefixItems contains minContains maxContains minItems maxItems uniqueItems",
    "string": "pattern minLength maxLength",
    "number": "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
}
_TYPE_OF = {keyword: kind for kind, keywords in _KEYWORDS_OF.items() for keyword in keywords.split()}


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


def _types_judged(schema: dict[str, Any]) -> set[str]:
    """A keyword holds for each value that is not of its type. Empty if some keyword judges values of all types."""
    types = {_TYPE_OF.get(keyword, "") for keyword in schema if not is_annotation(keyword)}
    return set() if "" in types else types


def _overlooks(validator: Any, schema: Any, subject: Any) -> str | None:
    types = _types_judged(schema) if isinstance(schema, dict) else set()
    if not types or any(validator.is_type(subject, one) for one in types):
        return None
    keyword = next(keyword for keyword in schema if keyword in _TYPE_OF)
    return f"the schema's `{keyword}` judges only the type `{_TYPE_OF[keyword]}`, and the value is {show(subject, 80)}"


@dataclass
class _Watch:
    """Stands before each keyword, to keep the time limit and to tell of what is compared."""

    judging: Judging
    negative: bool
    has_denied: bool = False

    def __call__(self, name: str, keyword: Any, validator: Any, value: Any, subject: Any, schema: Any) -> Any:
        self.judging.deadline.check()
        self._tell(name, value, subject)
        if name in _TYPE_OF and subject is not None:
            words = _overlooks(validator, schema, subject)
            self.judging.slips.note(("keywords", *schema), slip("wrong-type", words) if words else None)
        if name != "not":
            return keyword(validator, value, subject, schema)
        outer, self.negative, self.has_denied = self.negative, True, True
        errors = list(keyword(validator, value, subject, schema))
        self.negative = outer
        return errors

    def _tell(self, name: str, value: Any, subject: Any) -> None:
        if name == "properties" and isinstance(subject, dict):
            for key in value:
                self.judging.slips.misspelling(key, subject, value)
        elif name == "required" and self.negative and isinstance(subject, dict):
            for key in value:
                self.judging.slips.key(key, subject)
        elif name in ("const", "enum") and self.negative:
            for option in value if name == "enum" else [value]:
                self.judging.slips.types(option, subject)


def schema_validator(schema: Any, watch: _Watch | None = None) -> Any:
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
    if watch:
        keywords = {name: partial(watch, name, one) for name, one in (kind.VALIDATORS | keywords).items()}
    kind = jsonschema.validators.extend(kind, keywords)  # type: ignore[no-untyped-call]
    return kind(schema, registry=referencing.Registry())  # an empty registry fetches no remote $ref


def schema_judgement(schema: Any, subject: Reading, judging: Judging) -> Judgement:
    """Raises WrongKind if the schema has nothing to say of a value of the subject's type."""
    from referencing.exceptions import Unresolvable

    try:
        validator = schema_validator(schema, watch := _Watch(judging, judging.negative))
        if words := _overlooks(validator, schema, subject.value):
            raise WrongKind(words, subject.value)
        errors = islice(validator.iter_errors(subject.value), 40)
        lines = [f"{error.json_path}   {shortened(error.message, 300)}" for error in errors]
    except (ValueError, Unresolvable, RecursionError) as error:
        raise Failure(f"bad schema: {error}") from None
    return Judgement(not lines, lines, doubts_of(subject, gaps=subject.all_gaps if lines or watch.has_denied else None))
