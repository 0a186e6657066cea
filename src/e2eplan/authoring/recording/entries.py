"""A case as one list of steps and claims, in the order of time, and that list as a `how` and an `oracle`."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from e2eplan.base.spec import as_list
from e2eplan.plan.models import Flow
from e2eplan.plan.walk import referred_to, steps_in

NO_CLAIM = {"that": "Nothing is checked yet.", "manual": "It only fills the oracle."}


@dataclass
class Entry:
    """A step or a claim."""

    data: dict[str, Any]
    is_check: bool = False
    number: int = field(default_factory=itertools.count(1).__next__, compare=False)  # it stays as others come and go
    doubt: str = field(default="", compare=False)  # why a recorded step may not do what the person did

    @property
    def is_unwritten(self) -> bool:
        """A claim that is still only a sentence."""
        return self.is_check and not self.data.keys() & {"expect", "manual"}


def _verified(step: Any) -> Any:
    return step["verify"] if isinstance(step, dict) and step.keys() == {"verify"} else None


class Layout:
    """Where a case had its claims judged, which a new version of it keeps to. A new case has none."""

    def __init__(self, how: Any = None, oracle: Any = None, setup: Iterable[Any] = (), flows: Mapping[str, Flow] = {}):
        self.sentences = [step for step in as_list(how) if isinstance(step, str)]
        self._how, self._oracle = as_list(how), as_list(oracle)
        self._steps = [step for step in as_list(how) if not isinstance(step, str)]
        self._claims = [{"that": claim} if isinstance(claim, str) else claim for claim in as_list(oracle)]
        placed = referred_to(steps_in([*setup, *self._steps], flows), "claim")
        self._in_line = [name for name in map(_verified, self._steps) if placed.count(name) == 1]
        self._inside = [name for name in placed if name not in self._in_line]

    def entries(self) -> list[Entry]:
        in_line = {claim["name"]: claim for claim in self._claims if claim.get("name") in self._in_line}
        found = [in_line.get(_verified(step)) for step in self._steps]
        ordered = [Entry(claim or step, bool(claim)) for step, claim in zip(self._steps, found, strict=True)]
        return ordered + [Entry(claim, True) for claim in self._claims if claim.get("name") not in in_line]

    def is_judged_by_a_step(self, entry: Entry) -> bool:
        """Its `verify` is in a flow or a loop, or comes twice, so its own place in the list means nothing."""
        return entry.is_check and entry.data.get("name") in self._inside

    def to_try(self, entries: list[Entry]) -> dict[str, Any]:
        """With one step for each entry, and no claim that could fail unnoticed."""
        how, oracle = self._split(entries, lambda _: True)
        for claim in oracle:
            claim.pop("soft", None)
            claim |= {"manual": "It is still a sentence."} if Entry(claim, True).is_unwritten else {}
        return {"how": how, "oracle": oracle or [NO_CLAIM]}

    def to_save(self, entries: list[Entry]) -> dict[str, Any]:
        """Only a claim that steps follow needs a name and a `verify`."""
        last_step = max((index for index, entry in enumerate(entries) if not entry.is_check), default=-1)

        def needs_verify(index: int) -> bool:
            claim = entries[index].data
            placed = index < last_step or claim.get("name") in self._in_line
            return placed and "expect" in claim and not self.is_judged_by_a_step(entries[index])

        how, oracle = self._split(entries, needs_verify)
        oracle = self._in_order(oracle, list(map(_verified, how)))
        if any(entry.is_unwritten for entry in entries):  # its sentences keep it `todo`
            for index, step in enumerate(self._how):
                how[index:index] = [step] if isinstance(step, str) else []
        bare = [claim.keys() == {"that"} and claim not in self._oracle for claim in oracle]
        return {"how": how, "oracle": [it["that"] if is_bare else it for it, is_bare in zip(oracle, bare, strict=True)]}

    def _in_order(self, oracle: list[Any], verified: list[Any]) -> list[Any]:
        """As the plan had them. Only those that are judged at the end, and were before, go by the list's order."""

        def origin(claim: Any) -> int:
            marks = (key for key in ("that", "name", "expect") if key in claim)
            places = (index for key in marks for index, old in enumerate(self._claims) if old.get(key) == claim[key])
            return next(places, len(self._claims))

        def is_free(claim: Any) -> bool:
            was_a_sentence = any("expect" not in old for old in self._claims[origin(claim) :][:1])
            return claim.get("name", "") not in verified and not ("expect" in claim and was_a_sentence)

        free = filter(is_free, oracle)
        return [next(free) if is_free(claim) else claim for claim in sorted(oracle, key=origin)]

    def _split(self, entries: list[Entry], needs_verify: Callable[[int], bool]) -> tuple[list[Any], list[Any]]:
        how: list[Any] = []
        oracle: list[Any] = []
        taken = [entry.data.get("name") for entry in entries if entry.is_check]
        for index, entry in enumerate(entries):
            if not entry.is_check:
                how.append(entry.data)
            elif needs_verify(index):
                names = (f"check-{number}" for number in itertools.count(len(oracle) + 1))
                oracle.append({"name": next(name for name in names if name not in taken), **entry.data})
                taken.append(oracle[-1]["name"])
                how.append({"verify": oracle[-1]["name"]})
            else:
                oracle.append(dict(entry.data))
        return how, oracle
