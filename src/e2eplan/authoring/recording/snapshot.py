"""Playwright's ARIA snapshot, with what finds each element beside it, and why it cannot be seen if it cannot."""

import asyncio
import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.async_api import Error, Locator, Page, TimeoutError

from e2eplan.apps.core.scripts import linked
from e2eplan.authoring.recording.targets.naming import target_of, window_keys
from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.base.errors import Failure, first_few
from e2eplan.base.source import plain_data
from e2eplan.language.compare import shortened
from e2eplan.session.context import RunContext

Node = dict[str, Any]
_NOT_SHOWN = {"role", "name", "text", "children", "ref", "box", "cursor", "baseURI", "by_icon", "element"}
_OTHER_IDS = 60
_CONTROLS = {"button", "link", "textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio"}
_CONTROLS |= {"switch", "tab", "option", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio"}
_TARGETS = 60  # at a time, as each takes several round trips


class Line(NamedTuple):
    text: str
    element: Locator | None = None  # of a control that nothing on its line would find alone
    by_icon: str | None = None  # a selector that may


def _nodes(nodes: list[Any]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from _nodes(node.get("children", []))


async def _tree(page: Page, root: Locator) -> Any:
    # Playwright waits its whole time limit for the frame of a `<webview>`, which never answers, then gives the rest.
    if await page.locator("webview").count():
        with suppress(TimeoutError):  # the page itself needs longer
            return await root.aria_snapshot_json(mode="ai", boxes=True, timeout=2000)
    return await root.aria_snapshot_json(mode="ai", boxes=True)


async def snapshot(page: Page, root: Locator, attribute: str) -> list[Line]:
    tree = await _tree(page, root)
    unseen = await root.evaluate(linked("unseenSizesIn", "authoring/recording/targets/clues"))
    selector = f"[{attribute}]"
    test_ids = linked("testIdsOf", "authoring/recording/targets/clues")
    marked = await root.locator(selector).or_(root.and_(page.locator(selector))).evaluate_all(test_ids, attribute)
    sizes = {(width, height) for _, width, height, _ in marked}

    async def label(node: Node) -> None:
        with suppress(Error):  # it may have gone since
            node["testid"] = await page.locator(f"aria-ref={node['ref']}").get_attribute(attribute, timeout=3000)

    async def judge(node: Node) -> None:
        with suppress(Error):
            read = linked("readInvisible", "steps/targets/read")
            node["unseen"] = await page.locator(f"aria-ref={node['ref']}").evaluate(read, timeout=3000)

    async def find_icon(node: Node) -> None:
        with suppress(Error):
            if icon := await node["element"].evaluate(linked("iconOf", "authoring/recording/icons"), timeout=3000):
                node["icon"], node["by_icon"] = icon["name"], icon["css"]

    # Each question is a round trip, so outside frames only a node of the size of some marked element is asked.
    framed = {id(inner) for node in _nodes(tree) if node["role"] == "iframe" for inner in _nodes([node])}
    likely = [node for node in _nodes(tree) if "ref" in node and (id(node) in framed or _size(node) in sizes)]
    doubtful = [node for node in _nodes(tree) if "ref" in node and (id(node) in framed or [*_size(node)] in unseen)]
    await asyncio.gather(*map(label, likely), *map(judge, doubtful))
    vague = list(_vague_controls(tree, Counter(name for name, *_ in marked), framed))
    for node in vague:
        node["element"] = page.locator(f"aria-ref={node['ref']}")
    await asyncio.gather(*(find_icon(node) for node in vague[: 2 * _TARGETS] if not _has_a_name(node)))
    shown = {node.get("testid") for node in likely}
    lines = list(_lines(tree, ""))
    for title, visible in (("other test ids", True), ("hidden or empty test ids", False)):
        names = list({name: None for name, *_, seen in marked if name not in shown and seen == visible})
        lines += [Line(f"{title}: {first_few(names, _OTHER_IDS)}")] if names else []
    return lines


def _is_a_glyph(text: str) -> bool:
    return all(unicodedata.category(character) == "Co" for character in text)


def _has_a_name(node: Node) -> bool:
    """An icon font's character is none."""
    return any(map(str.isalnum, node.get("name", "")))


def _vague_controls(tree: list[Any], test_ids: Counter[str], framed: set[int]) -> Iterator[Node]:
    names = Counter((node["role"], node.get("name")) for node in _nodes(tree))
    for node in _nodes(tree):
        has_own_name = _has_a_name(node) and names[node["role"], node["name"]] == 1
        is_found = id(node) not in framed and (has_own_name or test_ids[node.get("testid", "")] == 1)
        if "ref" in node and (node["role"] in _CONTROLS or node.get("cursor") == "pointer") and not is_found:
            yield node


async def with_targets(lines: list[Line], context: RunContext) -> list[str]:
    """For lines of the page's latest snapshot. Each target was tried, and found that element alone."""

    async def target(spot: Spot, by_icon: str | None) -> Any:
        is_it = "(all, it) => all.length === 1 && all[0] === it"
        is_tried = by_icon and spot.frame is spot.page.main_frame
        if is_tried and await spot.page.locator(f"css={by_icon}").evaluate_all(is_it, spot.element):
            return {"css": by_icon} | await window_keys(context, spot.page)
        return await target_of(context, spot)

    async def spot_of(element: Locator) -> Spot | None:
        with suppress(Error):  # it may have gone since
            handle = await element.element_handle(timeout=1000)
            return Spot(element.page, await handle.owner_frame() or element.page.main_frame, handle)
        return None

    async def shown(line: Line, spot: Spot | None) -> str:
        with suppress(Error, Failure):
            if spot and (found := await target(spot, line.by_icon)):
                return f"{line.text}  => {json.dumps(plain_data(found), ensure_ascii=False)}"
        return line.text

    # All are held first: naming takes snapshots of its own, which end the references of this one.
    elements = dict([(at, line.element) for at, line in enumerate(lines) if line.element][:_TARGETS])
    spots = dict(zip(elements, await asyncio.gather(*map(spot_of, elements.values())), strict=True))
    return await asyncio.gather(*(shown(line, spots.get(at)) for at, line in enumerate(lines)))


def _size(node: Node) -> tuple[Any, Any]:
    box = node.get("box") or {}
    return box.get("width"), box.get("height")


def _lines(nodes: list[Any], indent: str) -> Iterator[Line]:
    for node in nodes:
        if isinstance(node, str):
            yield Line(f"{indent}- text: {node}")
            continue
        is_empty = not any(map(node.get, ("children", "testid", "element"))) and _is_a_glyph(node.get("text", ""))
        if node.get("ariaHidden") and is_empty:
            continue
        facts = {key: value for key, value in node.items() if key not in _NOT_SHOWN and value not in (None, False, "")}
        is_bare = not (node.get("name") or "element" in node) and facts.keys() <= {"active"}
        if node["role"] == "generic" and is_bare:  # a mere wrapper
            yield from _lines([node["text"]] if node.get("text") else node.get("children", []), indent)
            continue
        words = [node["role"], *([json.dumps(node["name"], ensure_ascii=False)] if node.get("name") else [])]
        words += [f"[{key}]" if it is True else f"[{key}={shortened(str(it), 200)}]" for key, it in facts.items()]
        text = f"{indent}- {' '.join(words)}" + (f": {node['text']}" if node.get("text") else "")
        yield Line(text, node.get("element"), node.get("by_icon"))
        yield from _lines(node.get("children", []), indent + "  ")
