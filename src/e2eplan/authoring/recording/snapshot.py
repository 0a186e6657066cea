"""Playwright's ARIA snapshot, with each element's test id beside it, and why it cannot be seen if it cannot."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import first_few
from e2eplan.language.compare import shortened

if TYPE_CHECKING:
    from playwright.async_api import Locator, Page

Node = dict[str, Any]
_NOT_SHOWN = {"role", "name", "text", "children", "ref", "box", "cursor", "baseURI"}
_OTHER_IDS = 60


def _nodes(nodes: list[Any]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from _nodes(node.get("children", []))


async def snapshot(page: "Page", root: "Locator", attribute: str) -> list[str]:
    from playwright.async_api import Error

    tree = await root.aria_snapshot_json(mode="ai", boxes=True)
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

    # Each question is a round trip, so outside frames only a node of the size of some marked element is asked.
    framed = {id(inner) for node in _nodes(tree) if node["role"] == "iframe" for inner in _nodes([node])}
    likely = [node for node in _nodes(tree) if "ref" in node and (id(node) in framed or _size(node) in sizes)]
    doubtful = [node for node in _nodes(tree) if "ref" in node and (id(node) in framed or [*_size(node)] in unseen)]
    await asyncio.gather(*map(label, likely), *map(judge, doubtful))
    shown = {node.get("testid") for node in likely}
    lines = list(_lines(tree, ""))
    for title, visible in (("other test ids", True), ("hidden or empty test ids", False)):
        names = list({name: None for name, *_, seen in marked if name not in shown and seen == visible})
        lines += [f"{title}: {first_few(names, _OTHER_IDS)}"] if names else []
    return lines


def _size(node: Node) -> tuple[Any, Any]:
    box = node.get("box") or {}
    return box.get("width"), box.get("height")


def _lines(nodes: list[Any], indent: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, str):
            yield f"{indent}- text: {node}"
            continue
        facts = {key: value for key, value in node.items() if key not in _NOT_SHOWN and value not in (None, False, "")}
        if node["role"] == "generic" and not node.get("name") and facts.keys() <= {"active"}:  # a mere wrapper
            yield from _lines([node["text"]] if node.get("text") else node.get("children", []), indent)
            continue
        words = [node["role"], *([json.dumps(node["name"], ensure_ascii=False)] if node.get("name") else [])]
        words += [f"[{key}]" if it is True else f"[{key}={shortened(str(it), 200)}]" for key, it in facts.items()]
        yield f"{indent}- {' '.join(words)}" + (f": {node['text']}" if node.get("text") else "")
        yield from _lines(node.get("children", []), indent + "  ")
