"""The targets that one which finds nothing most likely meant. Each is tried before it is offered."""

import asyncio
import difflib
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from functools import cache
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.apps.core.spec import TextMatch, WindowMatch
from e2eplan.base.spec import Spec
from e2eplan.base.yaml_writing import OneLine, dump_yaml
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.selectors import ROLES
from e2eplan.steps.targets.target import FINDERS, Target

Reader = Callable[[Target, str, StepContext], Awaitable[list[Any]]]  # `read_elements`, which asks for these
Names = dict[str, str]  # of one element, by the key of a target that would find it

OFFER = re.compile(r"did you mean `(?P<target>.*?)`\? It finds (?P<element>.*)")
_WORDED = ("testid", "name", "label", "placeholder", "text", "tooltip", "css")
_ALIKE = 0.6
_BEHIND_THE_BEST = 0.2  # what is that much less likely is only noise
_TRIES = 12
_OFFERS = 3


def _words(text: str) -> str:
    """So that `saveButton`, `save-button` and "Save button" are the same."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]).lower()))


def _likeness(wanted: str, found: str) -> float:
    one, other = _words(wanted), _words(found)
    if not (one and other):
        return float(wanted == found)
    matcher = difflib.SequenceMatcher(None, one, other)
    spelt = matcher.ratio() if matcher.real_quick_ratio() >= _ALIKE and matcher.quick_ratio() >= _ALIKE else 0
    few, many = sorted((set(one.split()), set(other.split())), key=len)
    return max(spelt, _ALIKE + 0.3 * len(few) / len(many) if few <= many else 0)


def _with(target: Target, **keys: Any) -> Target:
    matches = {key: TextMatch.model_construct(equals=it) for key, it in keys.items() if isinstance(it, str)}
    return target.model_copy(update=keys | {key: it for key, it in matches.items() if key not in ("role", "css")})


def _own_targets(target: Target, names: Names, key: str) -> Iterator[Target]:
    """Those that name the element in its own way, in the target's place and then anywhere in its page."""
    ways = [{"testid": names["testid"]}, {"role": names["role"], "name": names["name"]}, {key: names[key]}]
    bare = _with(target, **dict.fromkeys((*FINDERS, "name", "has_text", "nth", "parent", "any_")))
    for place in [bare, *([_with(bare, in_=None, window=bare.its_window)] if bare.in_ and not bare.its_frame else [])]:
        yield from (_with(place, **way) for way in ways if all(way.values()) and way.keys() != {"name"})


def _likely(target: Target, elements: list[Names]) -> Iterator[tuple[float, int, Target]]:
    """Each with how likely it is, and with the element that it is for."""
    given = {key: it for key in (*_WORDED, "has_text") if (it := getattr(target, key))}
    wanted = {key: it if isinstance(it, str) else it.equals or it.matches or "" for key, it in given.items()}
    likeness, of_its_role = cache(_likeness), [names for names in elements if names["role"] == target.role]
    for index, names in enumerate(elements):
        bonus = 0.05 * (names["role"] == target.role)
        for key, words in wanted.items():
            for its in _WORDED:
                if not names[its] or "${{" in names[its] or (score := likeness(words, names[its])) < _ALIKE:
                    continue
                if its == key or (key, its) == ("has_text", "text"):  # the least change comes first
                    yield score + bonus + 0.1, index, _with(target, **{key: names[its]})
                for rank, own in enumerate(_own_targets(target, names, its)):
                    yield score + bonus - 0.01 * rank - 0.2 * (len(wanted) > 1 and score == 1), index, own
        if bonus and len(of_its_role) <= _OFFERS and names["name"]:  # it may have been renamed
            yield _ALIKE, index, _with(target, name=names["name"])


async def _elsewhere(target: Target, context: StepContext) -> list[Target]:
    """The same target in each other window, and in each frame."""
    page, app = (await locate(target, context)).page, context.window_app
    others = [it for it in list(app.pages) if it is not page and not target.its_window]
    titles = [TextMatch.model_construct(equals=await other.title()) for other in others]
    frames = 0 if target.its_frame or target.in_ else len(page.main_frame.child_frames)
    return [
        *(_with(target, window=WindowMatch.model_construct(title=title)) for title in titles),
        *(
            _with(target, frame=Target.model_construct(css="iframe", nth=nth if frames > 1 else None))
            for nth in range(min(frames, _OFFERS))
        ),
    ]


def _written(value: Any) -> Any:
    if isinstance(value, Spec):
        keys = {key: _written(it) for key, name in value.keys().items() if (it := getattr(value, name)) is not None}
        only = keys.get(value.shorthand or "")
        return only if len(keys) == 1 and isinstance(only, str) else keys
    if isinstance(value, list | tuple):
        return list(map(_written, value))
    return str(value) if isinstance(value, str) else round(value) if isinstance(value, float) else value


async def offers_for(target: Target, context: StepContext, read: Reader) -> list[str]:
    """Lines that `OFFER` reads, the likeliest first."""
    place = Target.model_construct(frame=target.its_frame, window=target.its_window)
    given: dict[str, Any] = {"attribute": context.window_app.spec.testid_attribute, "roles": list(ROLES)}
    script = linked("(bodies, given) => bodies.flatMap((body) => namesIn(body, given))", "steps/targets/offers")
    listed = await (await locate(place, context)).locator.evaluate_all(
        script, given | {"withClasses": bool(target.css)}
    )
    elements: list[Names] = [defaultdict(str, names) for names in listed]
    likely = [(1.0, -1 - index, it) for index, it in enumerate(await _elsewhere(target, context))]
    tries: dict[str, tuple[float, int, Target]] = {}
    for each in sorted([*likely, *_likely(target, elements)], key=lambda it: -it[0]):
        if len(tries) < _TRIES and str(each[2]) != str(target):
            tries.setdefault(str(each[2]), each)
    read_each = (asyncio.wait_for(read(it, "sketch", context), 0.5) for _, _, it in tries.values())
    results = zip(tries.values(), await asyncio.gather(*read_each, return_exceptions=True), strict=True)
    found = [(*each, sketches) for each, sketches in results if isinstance(sketches, list) and sketches]
    lines: dict[str, str] = {}
    alone = {element for _, element, _, sketches in found if len(sketches) == 1}
    for score, element, offer, sketches in found:
        if score >= found[0][0] - _BEHIND_THE_BEST and (len(sketches) == 1 or element not in alone):
            text = dump_yaml(OneLine([_written(_with(offer, nth=0) if sketches[1:] else offer)])).strip()[1:-1]
            which = f"the first of {len(sketches)}, " * (len(sketches) > 1)
            lines.setdefault(sketches[0], f"did you mean `{text}`? It finds {which}{' '.join(sketches[0].split())}")
    return list(lines.values())[:_OFFERS]
