"""Work in words, with the app's own file and line."""

from e2eplan.apps.core.places import Places
from e2eplan.apps.core.work import Work
from e2eplan.apps.rest.counting import KINDS
from e2eplan.base.spec import show_duration
from e2eplan.language.compare import shortened


async def in_words(work: Work, places: Places | None) -> str:
    """Such as "a timer of 300ms in the page (src/pay.js:12)"."""
    words = KINDS[work.kind].words.format(what=shortened(work.what, 120), seconds=show_duration(work.spans[-1].seconds))
    if not KINDS[work.kind].has_a_place:
        return words
    place = await places.own(work.stack) if places and work.stack else None
    return " ".join(words.split()) + f" in {work.where}" * bool(work.where) + f" ({place})" * bool(place)
