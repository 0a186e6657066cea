"""Turns a locator into a target that finds the same elements."""

import json
import re
from typing import Any

from e2eplan.authoring.from_playwright.journal import Entry, Link, Unconvertible
from e2eplan.authoring.from_playwright.texts import escaped, is_pattern, pattern_of, text_match
from e2eplan.authoring.recording.written import shortest

Keys = dict[str, Any]

_BY_TEXT = {"getByText": "text", "getByLabel": "label", "getByPlaceholder": "placeholder", "getByTitle": "tooltip"}
_NARROWING = ("filter", "visible", "first", "last", "nth", "describe", "and", "or")
_ARIA_STATES = ("selected", "pressed", "expanded")
_PART = re.compile(r"""(?:^|>>)((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?!>>).)+)""", re.DOTALL)
_PARENTS = re.compile(r"(?:xpath=)?\.\.(?:/\.\.)*")
_TEXT_ENGINE = re.compile(r"""text=(?:/(?P<source>.*)/(?P<flags>[a-z]*)|(?P<loose>[^"'].*))""", re.DOTALL)
_OTHER_ENGINE = re.compile(r"""[\w:-]+=|\(*//|\.\.|["']""")


class _Builder:
    def __init__(self, attribute: str, *, may_be_whole: bool) -> None:
        self.target: Keys | None = None
        self._attribute = attribute
        self._may_be_whole = may_be_whole
        self._is_frame = False

    def follow(self, links: list[Link]) -> Keys:
        for link in links:
            self._add(link)
        assert self.target
        return self.target

    def _inner(self, locator: dict[str, Any]) -> Keys:
        return _Builder(self._attribute, may_be_whole=False).follow(_links_of(locator))

    def _descend(self, **keys: Any) -> None:
        self.target = keys | ({"frame" if self._is_frame else "in": self.target} if self.target else {})
        self._is_frame = False

    def _narrow(self, key: str, value: Any) -> None:
        assert self.target
        if key == "nth" and "nth" in self.target and value in (0, -1):
            return
        if key in self.target or "nth" in self.target:
            self.target = {"css": ":scope", "in": self.target}
        self.target = self.target | {key: value}

    def _filter(self, options: dict[str, Any]) -> None:
        for option, key in (("hasText", "has_text"), ("hasNotText", "has_not_text")):
            if text := options.get(option):
                self._narrow(key, text_match(text, whole=True))
        for option, key in (("has", "has"), ("hasNot", "has_not")):
            if option in options:
                self._narrow(key, self._inner(options[option]))
        if "visible" in options:
            self._narrow("visible", options["visible"])

    def _select(self, selector: str) -> None:
        for part in filter(None, map(str.strip, _PART.findall(selector))):
            testid = re.fullmatch(rf"""\[{re.escape(self._attribute)}=(["'])([^"'\\]+)\1\]""", part)
            if testid:
                self._descend(testid=testid[2])
            elif _PARENTS.fullmatch(part) and self.target:
                for _ in range(part.count("..")):
                    self.target = {"parent": self.target}
            elif found := re.fullmatch(r"(nth|visible)=(-?\d+|true|false)", part):
                self._narrow(found[1], json.loads(found[2]))
            elif found := _TEXT_ENGINE.fullmatch(part):
                text = found["loose"] or {"$pattern": [found["source"], found["flags"]]}
                self._descend(text=text_match(text, whole=False))
            elif _OTHER_ENGINE.match(part.removeprefix("css=")):
                self._descend(css=f"{':scope' if self.target and not self._is_frame else ':root'} >> {part}")
            else:
                self._descend(css=part.removeprefix("css="))

    def _by_role(self, role: str, options: dict[str, Any], *, whole: bool) -> None:
        if others := options.keys() - {"name", "exact", "checked", "level", *_ARIA_STATES}:
            raise Unconvertible(f"a target has nothing like `{min(others)}`")
        keys: Keys = {"role": role} | ({"name": text_match(options["name"], whole=whole)} if "name" in options else {})
        keys |= {"checked": options["checked"]} if "checked" in options else {}
        css = "".join(f"[aria-{state}={json.dumps(options[state])}]" for state in _ARIA_STATES if state in options)
        css += f':is(h{level}:not([aria-level]), [aria-level="{level}"])' if (level := options.get("level")) else ""
        self._descend(**keys, **{"css": css} if css else {})

    def _add(self, link: Link) -> None:
        first: Any = link.args[0] if link.args else None
        options = link.args[1] if len(link.args) > 1 and "$undefined" not in link.args[1] else {}
        whole = bool(options.get("exact")) or (link.whole and self._may_be_whole)
        match link.method:
            case "locator" | "frameLocator":
                self._select(first) if isinstance(first, str) else self.follow(_links_of(first))
                self._filter(options)
                self._is_frame = link.method == "frameLocator"
            case "contentFrame":
                self._is_frame = True
            case "getByTestId":
                self._descend(testid={"matches": pattern_of(first)} if is_pattern(first) else first)
            case "getByRole":
                self._by_role(str(first), options, whole=whole)
            case "getByAltText" if isinstance(first, str):
                self._descend(css=f"[alt={json.dumps(first)}]" if whole else f"[alt*={json.dumps(first)} i]")
            case method if method in _BY_TEXT:
                self._descend(**{_BY_TEXT[method]: text_match(first, whole=whole)})
            case "filter" | "visible":
                self._filter({"visible": True} if link.method == "visible" else first or {})
            case "first" | "last" | "nth":
                self._narrow("nth", {"first": 0, "last": -1}.get(link.method, first))
            case "or":
                self.target = {"any": [self.target, self._inner(link.args[0])]}
            case "and" if self.target and not (other := self._inner(link.args[0])).keys() & {*self.target, "nth", "in"}:
                self.target = other | self.target
            case "describe":
                pass
            case method:
                raise Unconvertible(f"a target has nothing like this `{method}`")


def _links_of(locator: Any) -> list[Link]:
    return [Link.model_validate(link) for link in locator["$locator"]]


def window_of(entry: Entry) -> Keys:
    """Names the window, where the app had several."""
    if not (windows := entry.window):
        return {}
    title, url = windows.titles[windows.index], windows.urls[windows.index]
    if title and windows.titles.count(title) == 1:
        return {"window": {"title": title}}
    end = url.rpartition("/")[2]
    fitting = [index for index, other in enumerate(windows.urls) if other.endswith(end)]
    nth = {"nth": fitting.index(windows.index)} if len(fitting) > 1 else {}
    return {"window": {"url": {"matches": f"{escaped(end)}$"}} | nth}


class Targets:
    def __init__(self, attribute: str) -> None:
        self._attribute = attribute

    def _of(self, links: list[Link], entry: Entry, more: Keys, *, may_be_whole: bool) -> Any:
        target = _Builder(self._attribute, may_be_whole=may_be_whole).follow(links)
        return shortest(more | target | window_of(entry) if "visible" in target else target | more | window_of(entry))

    def one(self, entry: Entry, **more: Any) -> Any:
        """For a step that needs one element, which whole text may name if that found the same."""
        return self._of(entry.links, entry, more, may_be_whole=True)

    def around(self, entry: Entry, levels: int, **more: Any) -> Any:
        parents = [Link(method="locator", args=[".."])] * levels
        return self._of([*entry.links, *parents], entry, more, may_be_whole=True)

    def every(self, entry: Entry, **more: Any) -> Any:
        """What a target is `in` must exist. So if an outer element was missing, this is the target for that."""
        links = entry.links
        empty = next((index for index, link in enumerate(links) if link.count == 0), len(links))
        if all(link.method != "or" for link in links):
            inner = (index for index in range(empty + 1, len(links)) if links[index].method not in _NARROWING)
            links = links[: next(inner, len(links))]
        return self._of(links, entry, more, may_be_whole=False)

    def given(self, locator: Any, entry: Entry, **more: Any) -> Any:
        """For a locator or a selector among a call's arguments."""
        links = [Link(method="locator", args=[locator])] if isinstance(locator, str) else _links_of(locator)
        return self._of(links, entry, more, may_be_whole=False)

    def as_css(self, entry: Entry) -> str:
        """For `querySelectorAll`."""
        parts, target = [], _Builder(self._attribute, may_be_whole=False).follow(entry.links)
        while target:
            css = target.get("css", f"[{self._attribute}={json.dumps(target.get('testid'))}]")
            if target.keys() - {"css", "testid", "in"} or re.search(r">>|:(has-text|text|visible|scope)|{", css):
                raise Unconvertible("`at` takes one element, and no plain CSS selector finds these")
            parts.append(f":is({css})" if "," in css else css)
            target = target.get("in", {})
        return " ".join(reversed(parts))
