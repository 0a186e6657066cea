"""Targets that find nothing only by a slip, while the element that was meant shows."""

from e2eplan.apps.core.spec import TextMatch
from e2eplan.base.errors import NotYet
from e2eplan.language.patterns import without_slashes
from e2eplan.language.slips import Slips
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.reading import read_elements
from e2eplan.steps.targets.target import Target

# These hold text, and by WAI-ARIA take no name from it.
_NAMED_ONLY_BY_A_LABEL = """alert alertdialog article blockquote caption code definition dialog listitem log marquee
note paragraph status term timer""".split()  # noqa: SIM905
_NO_NAME = TextMatch.model_construct(matches="^$")


async def check_for_slips(target: Target, context: StepContext, slips: Slips, *, found: bool) -> None:
    if target.name and (target.role or "").lower() in _NAMED_ONLY_BY_A_LABEL:
        unnamed = target.model_copy(update={"name": _NO_NAME, "has_text": target.has_text or target.name})
        texts = [] if found else await read_elements(unnamed, "text", context)
        words = f"the role `{target.role}` takes no name from its text; find it with `has_text`, not `name`"
        if any(map(target.name.fits, texts)):
            raise NotYet(f"an element has the text {target.name}, but {words}")
        slips.near_miss("name", words if texts and not target.has_text else None)
    for source in () if found else target.sources:
        await check_for_slips(source, context, slips, found=bool(await read_elements(source, "count", context)))
    for key, match in target:
        if isinstance(match, TextMatch) and (bare := without_slashes(match.matches or "")):
            meant = target.model_copy(update={key: TextMatch.model_construct(matches=bare)})
            missed = not found and await read_elements(meant, "count", context)
            slips.near_miss(
                key, f"the slashes are part of the pattern; without them, `{bare}` is found" if missed else None
            )
