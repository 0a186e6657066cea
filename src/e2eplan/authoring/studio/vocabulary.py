"""The words that may be typed in a step, each with what it means. The page completes from these."""

from typing import Any

from e2eplan.authoring.reference.shapes import Json, read_shapes
from e2eplan.steps.core.step import STEPS, Step
from e2eplan.steps.targets.target import Target


def takes_target(kind: type[Step]) -> bool:
    annotation = kind.model_fields[kind.keys()[kind.verb]].annotation
    return Target in (annotation, *getattr(annotation, "__args__", ()))


def _meanings(keys: dict[str, Json]) -> dict[str, str]:
    return {key: shape.get("description", "") for key, shape in keys.items()}


def vocabulary() -> dict[str, Any]:
    shapes = read_shapes()
    verbs = {}
    for verb, kind in sorted(STEPS.items()):
        options = _meanings(shapes.own_keys(kind) | shapes.of(kind)["properties"])
        verbs[verb] = {"meaning": options.pop(verb), "options": options, "takes_target": takes_target(kind)}
    return {"verbs": verbs, "target": _meanings(shapes.definitions[Target.__name__]["properties"])}
