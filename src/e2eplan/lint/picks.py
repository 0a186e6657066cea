"""Follows a pick through the shape of a value that we make, such as a fixture's view."""

from typing import Any

from e2eplan.base.errors import unknown
from e2eplan.language.picks import parse_pick


def item_shape(shape: Any) -> Any:
    return shape[0] if isinstance(shape, list) and shape else None


def follow_pick(pick: str, view: Any) -> tuple[list[str], Any]:
    """The pick's mistakes, and the shape of its result.

    In a shape, a dict lists its fields, a list holds the shape of its items, and None is anything.
    """
    found: list[str] = []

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
                return shape.get(node["value"]) if isinstance(shape, dict) else None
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
        for child in children:
            follow(child, shape)
        return None

    try:
        picked = follow(parse_pick(pick), view)
    except ValueError:
        return [], None  # reported as a bad pick
    return found, None if found else picked
