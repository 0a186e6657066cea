"""Claims that hold now, made from an element or from what a fixture has seen."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Error, Page

from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.targets.hovers import hovers_for
from e2eplan.authoring.recording.targets.lists import items_around
from e2eplan.authoring.recording.targets.naming import TEXT_KEYS, read_target, spoken, target_of
from e2eplan.authoring.recording.targets.spots import Spot, spot_at
from e2eplan.authoring.recording.traffic import findings
from e2eplan.authoring.recording.written import (
    has_secret,
    in_app,
    is_fleeting,
    lasting_pattern,
    literal,
    plain,
    quoted,
    with_keys,
)
from e2eplan.base.errors import Failure
from e2eplan.base.spec import as_list
from e2eplan.language.compare import shortened
from e2eplan.session.context import RunContext
from e2eplan.steps.targets.reading import read_elements

_LONGEST_TEXT = 200
_MOST_TEXTS = 30
_Said = tuple[str, dict[str, Any]]


@dataclass
class Offer:
    that: str
    expect: list[dict[str, Any]]
    before: list[dict[str, Any]]  # steps without which it would not hold in a run
    left_out: list[str]  # the parts of a message that it does not check


def _about_text(text: str, context: RunContext) -> _Said | None:
    """Words to follow "shows", and the matcher."""
    if not is_fleeting(literal(text, context)) and len(text) <= _LONGEST_TEXT:
        return quoted(text, context), {"equals": literal(text, context)}
    if len(text) <= _LONGEST_TEXT and (pattern := lasting_pattern(text, context)):
        return f"text like {quoted(text, context)}", {"matches": pattern}
    pieces = (piece.strip() for piece in re.findall(r"[^\d\n]{8,60}(?=\s|$)", text))
    piece = next((piece for piece in pieces if piece and not is_fleeting(piece)), None)
    return (f"text that includes {quoted(piece, context)}", {"contains": literal(piece, context)}) if piece else None


async def _about_list(context: RunContext, spot: Spot) -> list[_Said]:
    """That it is in, if any."""
    clues = await spot.ask("cluesOf", context.window_app.spec.testid_attribute)
    if not (items := await items_around(context, spot, clues)):
        return []
    noun = spoken(items.kind).removeprefix("the ")
    where = "in " + re.sub(r'^(the (".*?" )?)element', r"\1list", spoken(items.holder))
    that = f"there are {items.found} {noun}s" if items.found > 1 else f"there is one {noun}"
    said: list[_Said] = [(f"{that} {where}", {"count": items.target, "equals": plain(items.found)})]
    if items.found > _MOST_TEXTS:
        return said
    texts = await read_elements(read_target(items.target, context), "text", context)
    written = [literal(text, context) for text in texts]
    is_private = any(word and word in text for word in clues["passwords"] for text in texts)
    if any(texts) and not is_private and not any(is_fleeting(it) or len(it) > _LONGEST_TEXT for it in written):
        listed = ", ".join(quoted(text, context) for text in texts)
        said.append((f"the {noun}s {where} are exactly {listed}", {"texts": items.target, "equals": written}))
    return said


async def _about(context: RunContext, spot: Spot) -> list[_Said]:
    if (target := await target_of(context, spot)) is None:
        return []
    name, facts = spoken(target), await spot.ask("claimed")
    said: list[_Said] = []
    shown: list[_Said] = [(f"{name} is visible", {"visible": target})] if facts["visible"] else []
    if switch := await spot.related("switchOf"):
        said += [it for it in await _about(context, switch) if "checked" in it[1]]
    if facts["tick"] == "on":
        said.append((f"{name} is checked", {"checked": target}))
    elif facts["tick"] == "off":
        said.append((f"{name} is not checked", {"checked": target, "equals": plain(False)}))
    elif isinstance(value := facts["value"], str):
        if not value:
            said.append((f"{name} is empty", {"value": target, "equals": ""}))
        elif about := _about_text(value, context):
            said.append((f"{name} holds {about[0]}", {"value": target} | about[1]))
    elif facts["text"] and (about := _about_text(facts["text"], context)):
        # A target that holds the text would find nothing when the text is wrong, and the failure would say less.
        holder = await target_of(context, spot, without=TEXT_KEYS)
        if holder is not None:
            place = "the page" if with_keys(holder).keys() & {"css", "nth"} else spoken(holder)
            said.append((f"{place} shows {about[0]}", {"text": holder} | about[1]))
            if "nth" in with_keys(holder) and "nth" not in with_keys(target):
                said, shown = [*shown, *said], []
    if facts["is_control"]:
        state = "enabled" if facts["enabled"] else "disabled"
        said.insert(len(said) * facts["enabled"], (f"{name} is {state}", {state: target}))
    focus: list[_Said] = [(f"{name} has the focus", {"focused": target})] if facts["focused"] else []
    return [*said, *shown, *await _about_list(context, spot), *focus]


def _offers(
    context: RunContext, said: list[_Said], before: Iterable[Any] = (), left_out: Iterable[str] = ()
) -> Iterator[Offer]:
    for words, probe in said:
        if not has_secret(probe, context):
            that = shortened(context.redacted(words), 300)
            yield Offer(f"{that[0].upper()}{that[1:]}.", [probe], list(before), list(left_out))


async def about_element(context: RunContext, page: Page, x: float, y: float) -> list[Offer]:
    """The best comes first. Those about its tooltip come last."""
    offers: list[Offer] = []
    with suppress(Error, Failure):  # the page may change meanwhile
        spot = await spot_at(context, page, x, y, seen=True)
        for its in filter(None, [spot, spot and await spot.related("tipOf")]):
            said = [(words, probe | in_app(context)) for words, probe in await _about(context, its)]
            hovers = [step | in_app(context) for step in await hovers_for(context, its)]
            if its is not spot:
                said = [(re.sub("^.*? shows ", "the tooltip shows ", words), probe) for words, probe in said[:1]]
            offers += _offers(context, said, hovers)
    return offers


def about_traffic(context: RunContext, fixture: str, line: dict[str, Any], entries: list[Entry]) -> list[Offer]:
    """`line` is of that fixture's journal. The best comes first."""
    entered = [str(it) for entry in entries for it in as_list(entry.data.get("with")) if isinstance(it, str)]
    return [
        offer
        for words, probe, left_out in findings(context, fixture, line, entered)
        for offer in _offers(context, [(f"`{fixture}` {words}", {"fixture": fixture} | probe)], (), left_out)
    ]
