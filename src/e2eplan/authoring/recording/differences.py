"""Which parts of a changed value are which parts of the old one."""

import difflib
import json
from collections.abc import Iterator
from typing import Any

from e2eplan.base.source import Map, Plain

_ALIKE = 0.6  # of its text, for a step to count as a changed one and not as another


def same(one: Any, other: Any) -> bool:
    return _spelling(one) == _spelling(other)


def _spelling(value: Any) -> str:
    """`1.10` differs from `1.1`, as a step may use it as text."""
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{key!s}:{_spelling(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_spelling, value)) + "]"
    return str(value) if isinstance(value, Plain) else json.dumps(value)


def _likeness(old: Any, new: Any) -> float:
    if same(old, new):
        return 2
    names = [it.get("that", it.get("id")) if isinstance(it, dict) else it for it in (old, new)]
    if names[0] is not None and names[0] == names[1]:
        return 1
    return difflib.SequenceMatcher(None, _spelling(old), _spelling(new), autojunk=False).ratio()


def item_pairs(old: list[Any], new: list[Any]) -> Iterator[tuple[int | None, int | None]]:
    """In the new order, each item's place before and now. One that has moved or changed has both."""
    changes = difflib.SequenceMatcher(None, [*map(_spelling, old)], [*map(_spelling, new)], False).get_opcodes()
    left = [was for kind, start, end, *_ in changes if kind != "equal" for was in range(start, end)]
    come = [now for kind, *_, start, end in changes if kind != "equal" for now in range(start, end)]
    source: dict[int, int] = {}
    for unlike, was, now in sorted((-_likeness(old[was], new[now]), was, now) for was in left for now in come):
        is_alike = -unlike >= (_ALIKE if isinstance(old[was], dict) else 1)
        if is_alike and now not in source and was not in source.values():
            source[now] = was
    for kind, old_from, old_to, new_from, new_to in changes:
        staying = [was for was in range(old_from, old_to) if was not in source.values()]
        others = [now for now in range(new_from, new_to) if now not in source]
        # A sentence is never changed into a step: it stays above the steps, as a comment.
        if kind == "equal" or [isinstance(old[it], dict) for it in staying] == [
            isinstance(new[it], dict) for it in others
        ]:
            source, staying = source | dict(zip(others, staying, strict=True)), []
        yield from ((was, None) for was in staying)
        yield from ((source.get(now), now) for now in range(new_from, new_to))


def key_pairs(old: Map, new: dict[str, Any]) -> tuple[dict[str, str | None], dict[str, Any]]:
    """What each key that is written in `old` becomes, and the rest of `new`. A new key takes a removed one's place."""
    own = [key for key in old if old.key_at[key][1:3] >= old.at[1:3]]  # the others come from a `<<`
    added = [key for key in new if key not in own and not (key in old and same(old[key], new[key]))]
    becomes = {key: key if key in new else added.pop(0) if added else None for key in own}
    return becomes, {key: new[key] for key in added}
