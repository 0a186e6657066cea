"""What is said when a target finds nothing: what it nearly found."""

from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.offers import Reader, offers_for
from e2eplan.steps.targets.target import Target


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
    if offers := await offers_for(target, context, read):
        return offers
    ids: list[str] = await page.locator(f"[{attribute}]").evaluate_all(
        "(all, name) => all.slice(0, 20).map((element) => element.getAttribute(name))", attribute
    )
    return [f"the page is {page.url[:200]}, with the test ids: {', '.join(dict.fromkeys(ids)) or 'none'}"]
