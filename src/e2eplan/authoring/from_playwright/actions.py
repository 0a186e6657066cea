"""Turns the calls that act on a page into steps."""

import json
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.journal import Entry, Unconvertible, is_json
from e2eplan.authoring.from_playwright.locators import Keys, Targets, window_of
from e2eplan.base.spec import as_list

_MODIFIERS = ("Alt", "Control", "ControlOrMeta", "Meta", "Shift")
_DISPATCH = "element.dispatchEvent(new {kind}({name}, {{bubbles: true, cancelable: true, composed: true, ...{init}}}))"
_SELECT_TEXT = "element.select ? element.select() : getSelection().selectAllChildren(element)"
_EVENT_KINDS = {
    "MouseEvent": ("click", "mouse", "contextmenu"),
    "KeyboardEvent": ("key",),
    "PointerEvent": ("pointer",),
}


def _offset(position: dict[str, float] | None) -> Keys:
    return {"offset": [round(position["x"], 1), round(position["y"], 1)]} if position else {}


def _option_of(choice: Any) -> str:
    if isinstance(choice, dict) and not choice.keys() & {"label", "value"}:
        raise Unconvertible("`select` takes a label or a value")
    return str(choice.get("label", choice.get("value")) if isinstance(choice, dict) else choice)


class Actions:
    """Keeps what the keyboard and the mouse hold, as a plan has no steps for half a gesture."""

    def __init__(self, targets: Targets, folder: Path) -> None:
        self._targets = targets
        self._folder = folder  # from which the suite's relative paths start
        self._held: list[str] = []
        self._pointer: Keys = {"css": "html", "offset": [0, 0]}  # the target that it is over
        self._drag: list[Any] | None = None  # where the button went down, and where it has been since

    def step(self, entry: Entry) -> Keys | None:
        if entry.on in ("Keyboard", "Mouse"):
            return self._of_keyboard(entry) if entry.on == "Keyboard" else self._of_mouse(entry)
        return self._of_element(entry) if entry.chain else self._of_page(entry)

    def files(self, given: Any) -> list[str]:
        if not all(isinstance(file, str) for file in as_list(given)):
            raise Unconvertible("`upload` takes files, and not their contents")
        return [str(self._folder / file) for file in as_list(given)]

    def _pointing(self, verb: str, target: Any, entry: Entry) -> Keys:
        modifiers = [*self._held, *entry.options.get("modifiers", ())]
        clicks = 2 if entry.method == "dblclick" else entry.options.get("clickCount", 1)
        step, button = {verb: target}, entry.options.get("button", "left")
        step |= {"modifiers": modifiers} if modifiers else {}
        step |= {"clicks": clicks} if clicks > 1 else {}
        return step | ({"button": button} if button != "left" else {})

    def _of_element(self, entry: Entry) -> Keys | None:
        options, first = entry.options, next(iter(entry.args), None)
        target = self._targets.one(entry, **_offset(options.get("position") or options.get("sourcePosition")))
        if entry.facts.hit and entry.method in ("click", "dblclick", "hover") and "position" not in options:
            levels, x, y = entry.facts.hit
            target = self._targets.around(entry, levels, **_offset({"x": x, "y": y}))
        match entry.method:
            case "click" | "tap" if options.get("trial"):
                return {"enabled": target}
            case "hover" if self._drag:
                self._drag.append(target)
                return None
            case "click" | "dblclick" | "tap" | "hover":
                self._pointer = target
                return self._pointing("hover" if entry.method == "hover" else "click", target, entry)
            case "fill" | "clear":
                return {"fill": target, "with": first if entry.method == "fill" else ""}
            case "type" | "pressSequentially":
                return {"type": target, "with": first}
            case "press":
                return {"press": "+".join([*self._held, str(first)]), "at": target}
            case "check" | "uncheck" | "setChecked":
                is_on = first if entry.method == "setChecked" else entry.method == "check"
                return {"check": target} | ({} if is_on else {"with": False})
            case "selectOption":
                choices = list(map(_option_of, as_list(first)))
                return {"select": target, "with": choices[0] if len(choices) == 1 else choices}
            case "setInputFiles":
                return {"upload": target, "with": self.files(first)}
            case "dragTo" | "dragAndDrop":
                to = self._targets.given(first, entry, **_offset(options.get("targetPosition")))
                return {"drag": target, "to": to}
            case "focus" | "scrollIntoViewIfNeeded":
                return {"focus" if entry.method == "focus" else "scroll": target}
            case "blur":
                return {"eval": "element.blur()", "at": target}
            case "selectText":
                return {"eval": _SELECT_TEXT, "at": target}
            case "dispatchEvent" if is_json(init := entry.args[1] if len(entry.args) > 1 else {}):
                kinds = (kind for kind, words in _EVENT_KINDS.items() if any(word in str(first) for word in words))
                code = _DISPATCH.format(kind=next(kinds, "Event"), name=json.dumps(first), init=json.dumps(init))
                return {"eval": code, "at": target}
        raise Unconvertible(f"no step is like `{entry.method}`")

    def _of_page(self, entry: Entry) -> Keys:
        window = window_of(entry)
        match entry.on, entry.method:
            case "Page", "reload":
                return {"reload": None} | window
            case "Page", "goto":
                return {"goto": entry.args[0]} | window
            case "Page", "setViewportSize":
                return {"resize": [entry.options["width"], entry.options["height"]]} | window
            case "Page", "bringToFront" | "close":
                return {"close" if entry.method == "close" else "focus": window.get("window")}
            case "Page", "emulateMedia" if entry.options.keys() == {"media"}:
                return {"media": entry.options["media"] or "screen"} | window
            case "BrowserContext", "setOffline":
                return {"offline": entry.args[0]}
        raise Unconvertible(f"no step is like `{entry.method}`")

    def _of_keyboard(self, entry: Entry) -> Keys | None:
        key, window = entry.args[0], window_of(entry) or None
        if entry.method in ("type", "insertText"):  # which comes whole, so that an editor closes no brackets
            return {"type" if entry.method == "type" else "paste": window, "with": key}
        if entry.method == "up":
            self._held = [held for held in self._held if held != key]
        elif entry.method == "down" and key in _MODIFIERS:
            self._held.append(key)
        else:
            return {"press": "+".join([*self._held, key])} | ({"at": window} if window else {})
        return None

    def _of_mouse(self, entry: Entry) -> Keys | None:
        if entry.method in ("move", "click", "dblclick"):
            point = {"css": "html"} | _offset(dict(zip("xy", entry.args, strict=False))) | window_of(entry)
            if self._drag:
                self._drag.append(point)
                return None
            self._pointer = point
            return self._pointing("hover" if entry.method == "move" else "click", point, entry)
        if entry.method == "wheel":
            return {"scroll": self._pointer, "by": entry.args}
        if entry.method == "down":
            self._drag = [self._pointer]
            return None
        (start, *moves), self._drag = self._drag or [self._pointer], None
        if not moves:
            return self._pointing("click", start, entry)
        self._pointer = moves[-1]
        if not all(isinstance(it, dict) and it.get("css") == "html" for it in (start, *moves)):
            return self._pointing("drag", start, entry) | {"to": moves[-1]}
        way = [[round(to - at, 1) for to, at in zip(move["offset"], start["offset"], strict=True)] for move in moves]
        return self._pointing("drag", start, entry) | ({"by": way[0]} if len(way) == 1 else {"through": way})

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None
