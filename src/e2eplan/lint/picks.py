"""Follows a pick through the shape of a value that we make, such as a fixture's view."""

from typing import Any

from e2eplan.base.errors import unknown
from e2eplan.base.shapes import Never, shape_of_field
from e2eplan.language.picks import parse_pick


def item_shape(shape: Any) -> Any:
    return shape[0] if isinstance(shape, list) and shape else None


def never_among(values: Any, texts: list[Any], written: str) -> list[Never]:
    """`written` is the whole of what the plan compares, which may allow for the right spelling too."""
    nevers = [values(text) for text in texts if isinstance(text, str)] if callable(values) else []
    return [never for never in nevers if never and not (never.meant and never.meant in written)]


def _never_met(shape: Any, literal: Any, pick: str, *, whole: bool) -> list[Never]:
    if isinstance(literal, list):
        return never_among(shape, literal, pick)
    if isinstance(shape, list):
        return never_among(item_shape(shape), [literal], pick)
    # Of a text that is only a part, nothing is known but that no field of these holds a query.
    return never_among(shape, [literal], pick) if whole or "?" in str(literal) else []


def follow_pick(pick: str, view: Any) -> tuple[list[str | Never], Any]:
    """The pick's mistakes, and the shape of its result.

    In a shape, a dict lists its fields, a list holds the shape of its items, a function knows which
    texts a field never has, and None is anything.
    """
    found: list[str | Never] = []

    def follow(node: Any, shape: Any) -> Any:
        if not isinstance(node, dict):
            return None
        children = node["children"]
        match node["type"]:
            case "field":
                if isinstance(shape, list):
                    found.append(
                        f"`{node['value']}` is asked of a list; write `[].{node['value']}` or `[0].{node['value']}`"
                    )
                elif isinstance(shape, dict) and node["value"] not in shape:
                    found.append(unknown("field", node["value"], shape))
                return shape_of_field(shape, node["value"]) if isinstance(shape, dict) else None
            case "subexpression" | "index_expression" | "pipe":
                for child in children:
                    shape = follow(child, shape)
                return shape
            case "identity" | "current" | "slice":
                return shape
            case "index":
                return item_shape(shape)
            case "flatten":
                listed = follow(children[0], shape)
                each = item_shape(listed)
                return each if isinstance(each, list) else listed if each else None
            case "projection" | "filter_projection":
                each = item_shape(follow(children[0], shape))
                for condition in children[2:]:
                    follow(condition, each)
                return [follow(children[1], each)]
            case "expref" | "value_projection":
                return None
        shapes = [follow(child, shape) for child in children]
        if node.get("value") in ("eq", "ne", "contains") and len(children) == 2:
            for values, other in zip(shapes, reversed(children), strict=True):
                if other["type"] == "literal":
                    found.extend(_never_met(values, other["value"], pick, whole=node["value"] != "contains"))
        return None

    try:
        picked = follow(parse_pick(pick), view)
    except ValueError:
        return [], None  # reported as a bad pick
    return found, None if found else picked
