"""Where the documents of a page show a secret, as Chromium's snapshot of their layout tells.

The snapshot has what a script could not read: closed shadow roots, generated content, and frames of another origin.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from e2eplan.evidence.redact import Redactor

_FRAMES = ("IFRAME", "FRAME", "EMBED", "OBJECT", "FENCEDFRAME")
_SVG_TEXTS = ("text", "tspan", "textPath", "a")
_OVERHANG = 0.15  # of a line's height: italics and shadows reach past its box


class Region(NamedTuple):
    """In fractions of a viewport, so that neither zoom nor the screen's density matters."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Region"]) -> "Region":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, across: float, down: float) -> "Region":
        return Region(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def holds(self, other: "Region") -> bool:
        return Region.around([self, other]) == self

    def placed_in(self, outer: "Region") -> "Region":
        """This box of a frame's viewport, in the viewport in which the frame has the box `outer`."""
        x, y, width, height = outer.left, outer.top, outer.right - outer.left, outer.bottom - outer.top
        left, top, right, bottom = (min(max(edge, 0), 1) for edge in self)
        return Region(x + left * width, y + top * height, x + right * width, y + bottom * height)


WHOLE = Region(0, 0, 1, 1)


class FrameElement(NamedTuple):
    node: int  # Chromium's id of the element
    box: Region
    document: str | None  # its frame's id, unless it is in another process
    is_plugin: bool


class Document:
    def __init__(self, snapshot: dict[str, Any], index: int) -> None:
        self._all, self._strings = snapshot["documents"], snapshot["strings"]
        self._own = own = self._all[index]
        self._nodes, self._layout = own["nodes"], own["layout"]
        self.id: str = self._strings[own["frameId"]]
        self.size: list[float] = self._layout["bounds"][0][2:] if self._layout["bounds"] else [0, 0]

    @classmethod
    def all_in(cls, snapshot: dict[str, Any]) -> list["Document"]:
        """The outermost is first."""
        return [cls(snapshot, index) for index in range(len(snapshot["documents"]))]

    def _text(self, index: int) -> str:
        return str(self._strings[index]) if index >= 0 else ""

    def _name(self, node: int) -> str:
        return self._text(self._nodes["nodeName"][node]).upper()

    def _attributes(self, node: int) -> dict[str, str]:
        texts = list(map(self._text, self._nodes["attributes"][node]))
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def _sparse(self, name: str) -> dict[int, int]:
        return dict(zip(self._nodes[name]["index"], self._nodes[name]["value"], strict=True))

    def _box(self, bounds: list[float], overhang: float = 0) -> Region:
        x, y, more = bounds[0] - self._own["scrollOffsetX"], bounds[1] - self._own["scrollOffsetY"], overhang
        edges = (x - more, y - more, x + bounds[2] + more, y + bounds[3] + more)
        return Region(*(edge / (self.size[index % 2] or 1) for index, edge in enumerate(edges)))

    @cached_property
    def _bounds(self) -> dict[int, list[float]]:
        """Of each node that takes up room."""
        laid_out = zip(self._layout["nodeIndex"], self._layout["bounds"], strict=True)
        return {node: bounds for node, bounds in laid_out if bounds[2] and bounds[3]}

    @cached_property
    def frames(self) -> list[FrameElement]:
        inner = {
            node: self._text(self._all[at]["frameId"]) for node, at in self._sparse("contentDocumentIndex").items()
        }
        return [
            FrameElement(
                self._nodes["backendNodeId"][node], self._box(bounds), inner.get(node), name in ("EMBED", "OBJECT")
            )
            for node, bounds in self._bounds.items()
            if (name := self._name(node)) in _FRAMES
        ]

    def canvases(self) -> set[Region]:
        return {self._box(bounds) for node, bounds in self._bounds.items() if self._name(node) == "CANVAS"}

    def secrets(self, redactor: Redactor) -> set[Region]:
        fields = list(self._fields())
        shown = sorted([*self._lines(), *fields], key=lambda each: each[0])
        found = [shown[index] for index in redactor.showing([text for _, text, _ in shown])]
        found += [field for field in fields if redactor.is_typed_in(field[1])]
        return {self._box(bounds, _OVERHANG * min(*bounds[2:], 100)) for _, _, bounds in found}

    def _lines(self) -> Iterator[tuple[float, str, list[float]]]:
        """Each line of each text, with its turn in the reading of the page."""
        boxes, after = self._own["textBoxes"], self._turns_of_after()
        lines = zip(boxes["layoutIndex"], boxes["bounds"], boxes["start"], boxes["length"], strict=True)
        for at, own in groupby(lines, lambda line: line[0]):
            units = self._text(self._layout["text"][at]).encode("utf-16-le", "replace")  # which Chromium counts in
            node = self._layout["nodeIndex"][at]
            parent = self._text(self._nodes["nodeName"][self._nodes["parentIndex"][node]])
            is_svg = parent in _SVG_TEXTS  # its lines' boxes ignore its scale
            for _, bounds, start, length in own:
                text = units[2 * start : 2 * (start + length)].decode("utf-16-le", "replace")
                yield after.get(node, node), text, self._layout["bounds"][at] if is_svg else bounds

    def _turns_of_after(self) -> dict[int, float]:
        """An `::after` is listed before its element's children, and read after them."""
        parents = self._nodes["parentIndex"]
        last = list(range(len(parents)))
        for node in range(len(parents) - 1, 0, -1):
            last[parents[node]] = max(last[parents[node]], last[node])
        pseudo = self._sparse("pseudoType").items()
        return {node: last[parents[node]] + 0.5 for node, kind in pseudo if self._text(kind) == "after"}

    def _fields(self) -> Iterator[tuple[float, str, list[float]]]:
        """The texts that the browser's own controls draw."""
        values, parents = self._sparse("inputValue") | self._sparse("textValue"), self._nodes["parentIndex"]
        for node, parent in enumerate(parents):
            name, texts, owner = self._name(node), [], node
            if name in ("INPUT", "TEXTAREA"):
                written, value = self._attributes(node), self._text(values.get(node, -1))
                is_unseen = written.get("type", "").lower() in ("password", "checkbox", "radio")
                texts = [written.get("placeholder", "")] if not value else [] if is_unseen else [value]
            elif name == "IMG":
                written = self._attributes(node)
                texts = [written.get("alt", ""), *[src for src in [written.get("src", "")] if "image/svg" in src[:20]]]
            elif name in ("OPTION", "OPTGROUP"):
                texts = [self._attributes(node).get("label", "")]
            elif name == "#TEXT" and self._name(parent) == "OPTION":
                texts = [self._text(self._nodes["nodeValue"][node])]
            while texts and name in ("OPTION", "OPTGROUP", "#TEXT") and owner > 0 and self._name(owner) != "SELECT":
                owner = parents[owner]
            if owner and owner in self._bounds:
                yield from ((node, text, self._bounds[owner]) for text in texts if text)
