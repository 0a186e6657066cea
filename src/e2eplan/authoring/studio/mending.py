"""A step's failure as the page shows it, and the step with another target in it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.targets.naming import read_target
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.authoring.studio.script import read_entry
from e2eplan.authoring.studio.vocabulary import takes_target
from e2eplan.base.errors import Failure, PlanError, UsageError
from e2eplan.evidence.records import CaseResult
from e2eplan.report.failures import failure_for_page
from e2eplan.session.context import RunContext
from e2eplan.steps.core.step import STEPS
from e2eplan.steps.targets.offers import OFFER

_MISSED = "nothing matches "
_KEYS_OF_TARGETS = ("to", "at", "until", "in", "frame")


def _replaced(value: Any, target: Any, is_meant: Callable[[Any], bool]) -> Any:
    def under(key: str, item: Any) -> Any:
        is_target = key in _KEYS_OF_TARGETS or (key in STEPS and takes_target(STEPS[key]))
        return target if is_target and item and is_meant(item) else _replaced(item, target, is_meant)

    if isinstance(value, list):
        return [_replaced(item, target, is_meant) for item in value]
    return {key: under(key, item) for key, item in value.items()} if isinstance(value, dict) else value


def with_target(text: str, target: str) -> str:
    """The text of a step, with that in place of its first target."""
    seen: list[Any] = []

    def is_first(item: Any) -> bool:
        seen.append(item)
        return len(seen) == 1

    changed = _replaced(read_entry(text).data, read_value(target), is_first)
    if not seen:
        raise UsageError("the step that you are editing has no target")
    return dump(changed).rstrip("\n")


def _mended(entry: Entry, missed: str, target: str, context: RunContext) -> str | None:
    """None if the target is not in the step itself, but in a flow."""

    def is_missed(item: Any) -> bool:
        with suppress(Failure, PlanError):
            return str(read_target(item, context)) == missed
        return False

    changed = _replaced(entry.data, read_value(target), is_missed)
    return None if changed == entry.data else dump(changed).rstrip("\n")


def failure_shown(result: CaseResult, entry: Entry | None, context: RunContext) -> dict[str, Any]:
    failure, offers, missed = result.failure and failure_for_page(result.failure), [], ""
    if failure and not failure["called_from"]:
        failure["place"] = None  # its row is marked, and its line is of a text that is in no file
    for line in [failure["message"], *failure["details"]] if failure else ():
        missed = line.partition(_MISSED)[2].removesuffix(", which it is `in`") or missed
        if failure and entry and (it := OFFER.match(line)) and (text := _mended(entry, missed, it["target"], context)):
            offers.append(it.groupdict() | {"text": text})
            failure["details"].remove(line)
    summary = result.model_dump(include={"verdict", "reason", "claims"})
    return {"number": entry and entry.number, "result": summary, "failure": failure, "offers": offers}
