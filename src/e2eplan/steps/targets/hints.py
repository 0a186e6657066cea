"""What is said when a target finds nothing: what it nearly found."""

import difflib
import json
from collections.abc import Awaitable, Callable
from typing import Any

from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import locate, locator_for
from e2eplan.steps.targets.target import MATCHES, Target

Reader = Callable[[Target, str, StepContext], Awaitable[list[Any]]]  # `read_elements`, which asks for these hints


async def left_out(target: Target, context: StepContext, read: Reader) -> list[str]:
    """Lists what a target would find if it were visible."""
    sketches = await read(target.model_copy(update={"visible": False, "nth": None}), "sketch", context)
    return sketches and ["what is not visible is left out; `visible: false` in the target reads it:", *sketches[:10]]


async def closest(target: Target, context: StepContext, read: Reader) -> list[str]:
    page, _ = await locate(target, context)
    attribute = context.window_app.spec.testid_attribute
    if target.in_ and not await (await locate(target.in_, context)).locator.count():
        return [f"nothing matches {target.in_}, which it is `in`", *await closest(target.in_, context, read)]
    if target.visible is None and target.visibility and (hidden := await left_out(target, context, read)):
        return hidden
    for key in target.filters:
        wider = target.model_copy(update={target.keys()[key]: None, "nth": None})
        if sketches := await read(wider, "sketch", context):
            return [f"without `{key}`, it would match:", *sketches[:10]]
    for source in target.sources:
        if not await read(source, "count", context):
            return [f"nothing matches {source}", *await closest(source, context, read)]
    ids: list[str] = await page.locator(f"[{attribute}]").evaluate_all(
        "(all, name) => all.slice(0, 2000).map((element) => element.getAttribute(name))", attribute
    )
    texts = [line.strip()[:80] for line in (await page.locator("body").inner_text()).splitlines()[:2000]]
    texts += await page.locator("button, a, label, [role]").evaluate_all(
        "(all) => all.slice(0, 2000).map((element) => (element.ariaLabel ?? element.textContent).trim().slice(0, 80))"
    )
    titles = "(all) => all.slice(0, 2000).map((element) => element.title)"
    tooltips: list[str] = await page.locator("[title]").evaluate_all(titles) if target.tooltip else []
    matches = [getattr(target, key) for key in MATCHES]
    wanted = next((match.equals or match.matches for match in matches if match), target.css or target.role or "")
    lines = []
    for kind, candidates in (("tooltips", tooltips), ("test ids", ids), ("texts", texts)):
        if close := difflib.get_close_matches(wanted[:80], set(filter(None, candidates)), n=4, cutoff=0.3):
            lines.append(f"closest {kind}: {json.dumps(close, ensure_ascii=False)[1:-1]}")
    lines = lines or [
        f"the page is {page.url[:200]}, with the test ids: {', '.join(dict.fromkeys(ids[:20])) or 'none'}"
    ]
    for other in (it for it in list(context.window_app.pages) if it is not page and not target.its_window):
        if await locator_for(target, other, attribute).count():
            lines.append(f"it is in another window; add `window: {{title: {json.dumps(await other.title())}}}`")
    return lines
