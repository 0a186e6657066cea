"""The targets that find one element and no other, best first. Each is tried with the runner's own locators."""

import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Error, Page

from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.authoring.recording.written import (
    escaped,
    has_secret,
    is_fleeting,
    lasting_pattern,
    literal,
    plain,
    shortest,
    with_keys,
)
from e2eplan.authoring.recording.yaml_text import Unsaved, dump
from e2eplan.base.errors import Failure
from e2eplan.base.source import Position
from e2eplan.base.spec import resolve
from e2eplan.base.yaml_file import load_yaml
from e2eplan.session.context import RunContext
from e2eplan.steps.engine.wording import ROLE_WORDS
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.target import Target

Keys = dict[str, Any]
TEXT_KEYS = ("name", "text", "has_text")  # those that may hold an element's own text
_SPOKEN_KEYS = ("name", "label", "placeholder", "tooltip", "text", "has_text")
_PLACE = "(all, element) => [all.length, all.indexOf(element)]"
_LONGEST_NAME = 80
_SCOPES = 8
_SHORTEST_PASSWORD = 4  # a shorter one could be part of any word
_VAGUE_ROLES = ("generic", "text", "none", "presentation", "paragraph", "iframe")


def read_target(written: Any, context: RunContext) -> Target:
    """As a run would read it from a saved plan."""
    source = Unsaved(Path("target"), dump({"target": written}))
    target: Target = resolve(Target, load_yaml(source)["target"], Position(source), context.scope, context.case.targets)
    return target


async def window_keys(context: RunContext, page: Page) -> Keys:
    """What a target needs to be in that window: nothing, for the main one."""
    app = context.window_app
    with suppress(Failure):  # there may be no main one
        if await app.page() is page:
            return {}
    windows = [(its, facts) for its, facts in await app.windows.described() if its or facts["url"]]
    if (own := next((facts for its, facts in windows if its is page), None)) is None:
        raise Failure("the window has closed")
    address = urlsplit(own["url"])
    ending = address.path.rpartition("/")[2] + f"#{address.fragment}" * bool(address.fragment)
    by_url = {"url": {"matches": escaped(ending) if ending and not is_fleeting(ending) else "."}}
    # A page with no title is listed under its address, which may hold a port.
    has_title = own["title"] and own["title"] not in own["url"] and not is_fleeting(own["title"])
    matches: list[Keys] = [{"title": literal(own["title"], context)}, by_url] if has_title else [by_url]

    def fitting(match: Keys) -> list[Page | None]:
        window = read_target({"window": match}, context).window
        return [its for its, facts in windows if window and window.fits(facts)]

    alone = next((match for match in matches if fitting(match) == [page]), None)
    return {"window": alone or matches[0] | {"nth": plain(fitting(matches[0]).index(page))}}


class _Tried(NamedTuple):
    keys: Keys
    found: int
    place: int  # of the element among them, or -1


class _Naming:
    def __init__(self, context: RunContext, spot: Spot, clues: Any, window: Keys, frame: Keys) -> None:
        self._context, self._spot, self._clues = context, spot, clues
        self._window, self._frame = window, frame

    def _is_secret(self, text: str) -> bool:
        typed = any(len(it) >= _SHORTEST_PASSWORD and it in text for it in self._clues["passwords"])
        return typed or has_secret(text, self._context)

    def _match(self, key: str, text: str | None) -> Keys:
        """Nothing, if the text is of no use."""
        if not text or len(text) > _LONGEST_NAME or self._is_secret(text):
            return {}
        if not is_fleeting(text):
            return {key: literal(text, self._context)}
        pattern = lasting_pattern(text, self._context) if key != "has_text" else None
        return {key: {"matches": pattern}} if pattern else {}

    async def _role(self) -> tuple[str, str]:
        """Its role and name, as Playwright computes them."""
        if self._clues["is_small"]:
            with suppress(Error):
                alike = self._spot.frame.locator(f"css={self._clues['selectors'][-1]}")
                if (place := (await alike.evaluate_all(_PLACE, self._spot.element))[1]) >= 0:
                    nodes = await alike.nth(place).aria_snapshot_json(depth=1, timeout=2000)
                    if len(nodes) == 1 and isinstance(nodes[0], dict) and nodes[0]["role"] not in _VAGUE_ROLES:
                        return nodes[0]["role"], "" if self._clues["holds_password"] else nodes[0].get("name", "")
        return "", ""

    def _scopes(self) -> Iterator[Keys]:
        """Those that say what they are come first, and among them the nearest."""
        by_css = []
        for outer in self._clues["around"]:
            testid, label = self._match("testid", outer["testid"]), self._match("name", outer["label"])
            role = {"role": outer["role"]} if outer["role"] not in ("", *_VAGUE_ROLES) else {}
            words = self._match("has_text", outer["words"]) if outer["repeats"] else {}
            if testid:
                yield from (testid, testid | words) if words else (testid,)
            elif role and (label or words or not outer["repeats"]):
                yield role | (label or words)
            if outer["id"]:
                by_css.append({"css": f"#{outer['id']}"})
            elif words or len(outer["selectors"]) > 1 or "-" in outer["selectors"][0]:
                by_css.append({"css": outer["selectors"][0]} | words)
        yield from by_css

    def _whole(self, keys: Keys) -> Keys:
        # Beside `frame`, an `in` would be what holds the frame.
        framed = keys | {"in": keys["in"] | self._frame} if "in" in keys else keys | self._frame
        return framed | self._window

    async def _try(self, keys: Keys) -> _Tried:
        try:
            locator = (await locate(read_target(self._whole(keys), self._context), self._context)).locator
            return _Tried(keys, *await locator.evaluate_all(_PLACE, self._spot.element))
        except (Error, Failure):  # such as a role that the page made up
            return _Tried(keys, 0, -1)

    async def _groups(self, unsaid: frozenset[str]) -> AsyncIterator[list[Keys]]:
        """Names for the element alone. One of an earlier group is better, even if it needs a scope."""
        clues = self._clues
        if testid := self._match("testid", clues["testid"]):
            yield [testid]
        role, name = await self._role()
        is_content = not clues["label"] and bool(clues["text"])
        named = {} if is_content and "name" in unsaid else self._match("name", name)
        keys = [key for key in ("label", "placeholder", "tooltip", "text") if key not in unsaid]
        said = [{"role": role} | named if named else {}, *(self._match(key, clues[key]) for key in keys)]
        yield list(filter(None, said))
        if "has_text" not in unsaid and (words := self._match("has_text", clues["text"])):  # a child may hold the text
            yield [({"role": role} if role else {"css": clues["selectors"][0]}) | words]
        yield [{"css": f"#{clues['id']}"}] if clues["id"] else []
        yield [{"role": role}] * bool(role) + [{"css": css} for css in clues["selectors"]]

    def _narrowed(self, keys: Keys, unsaid: frozenset[str]) -> Iterator[Keys]:
        if not keys.keys() & TEXT_KEYS and "has_text" not in unsaid:
            yield from [keys | words] if (words := self._match("has_text", self._clues["words"])) else []
        for scope in list(self._scopes())[:_SCOPES]:
            yield keys | {"in": scope}
        if "role" not in keys:
            yield keys | {"visible": plain(True)}

    async def _narrowest(self, wide: _Tried, unsaid: frozenset[str]) -> _Tried:
        best = wide
        for keys in self._narrowed(wide.keys, unsaid):
            if (tried := await self._try(keys)).place >= 0 and tried.found < best.found:
                best = tried
            if best.found == 1:
                break
        return best

    async def targets(self, unsaid: frozenset[str]) -> AsyncGenerator[Keys, None]:
        several: list[_Tried] = []
        async for group in self._groups(unsaid):
            shared = []
            for keys in group:
                if (tried := await self._try(keys))[1:] == (1, 0):
                    yield self._whole(keys)
                elif tried.place >= 0:
                    shared.append(tried)
            for wide in shared[:2]:
                if (narrow := await self._narrowest(wide, unsaid)).found == 1:
                    yield self._whole(narrow.keys)
                else:
                    several.append(narrow)
        for tried in sorted(several, key=lambda it: it.found)[:2]:
            # A target without its own text is for `text`, whose `nth` counts only what is visible.
            seen = await self._try(tried.keys | {"visible": plain(True)})
            keys, _, place = seen if seen.place not in (-1, tried.place) and unsaid else tried
            if (await self._try(keys := keys | {"nth": plain(place)}))[1:] == (1, 0):
                yield self._whole(keys)


async def _targets(context: RunContext, spot: Spot, window: Keys, unsaid: frozenset[str], most: int) -> list[Keys]:
    frame: Keys = {}
    if parent := spot.frame.parent_frame:
        holder = Spot(spot.page, parent, await spot.frame.frame_element())
        if not (holders := await _targets(context, holder, window, frozenset(), 1)):
            return []
        frame = {"frame": {key: value for key, value in holders[0].items() if key != "window"}}
    clues = await spot.ask("cluesOf", context.window_app.spec.testid_attribute)
    found: list[Keys] = []
    async with aclosing(_Naming(context, spot, clues, window, frame).targets(unsaid)) as targets:
        async for keys in targets:
            found += [keys] * (keys not in found)
            if len(found) == most:
                break
    return found


async def targets_of(context: RunContext, spot: Spot, *, most: int = 1, without: tuple[str, ...] = ()) -> list[Any]:
    """`without` are those of `TEXT_KEYS` that must not hold the element's own text."""
    window = await window_keys(context, spot.page)
    return [shortest(keys) for keys in await _targets(context, spot, window, frozenset(without), most)]


async def target_of(context: RunContext, spot: Spot, *, without: tuple[str, ...] = ()) -> Any:
    """None if it has gone, or nothing tells it from the others."""
    return next(iter(await targets_of(context, spot, without=without)), None)


def spoken(target: Any) -> str:
    """The element in a few words, such as `the "Save" button`."""
    keys = {key: it for key, it in with_keys(target).items() if isinstance(it, str)}
    name = next((keys[key] for key in _SPOKEN_KEYS if key in keys), "")
    role = ROLE_WORDS.get(keys.get("role", ""), keys.get("role"))
    kind = role or ("field" if "placeholder" in keys else "text" if "text" in keys else "element")
    if name and "${{" not in name:
        return f'the text "{name}"' if kind == "text" else f'the "{name}" {kind}'
    # A class says how it looks, and an id or a field's name what it is.
    mark = keys.get("testid") or " ".join(re.findall(r"(?:#|\[name=)([\w-]+)", keys.get("css", "")))
    code = re.findall(r"[A-Z]?[a-z]+", mark)
    if len("".join(code)) > 2:
        return f'the "{" ".join(code).lower()}" {kind}'
    scope = spoken(with_keys(target)["in"]) if "in" in with_keys(target) else "the element"
    return f"the {kind} in {scope}" if scope != "the element" else f"the {kind}"
