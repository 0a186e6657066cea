"""Joins the evidence of shards into one run."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from e2eplan.base.errors import UsageError, first_few
from e2eplan.evidence.app_versions import difference, doubt
from e2eplan.evidence.case_folders import folder_within
from e2eplan.evidence.coverage import Requirement, Snapshot, stored_snapshot
from e2eplan.evidence.reader import read_run
from e2eplan.evidence.records import AppVersion, Attempt, CaseResult, Run
from e2eplan.evidence.writer import to_json, write_whole

Shards = Sequence[tuple[Path, Run]]
_PARTS = {"flags": "with another --var or --app", "steps": "other plans", "files": "with other files beside the plans"}


def read_shards(folders: Sequence[Path]) -> Shards:
    """The runs in `folders`, or a UsageError with every reason why they are not one whole run."""
    shards = [(path.parent if path.is_file() else path, read_run(path)) for path in folders]
    if problems := [*_mismatches(shards), *_other_plans(shards)] or [*_other_apps(shards), *_gaps(shards)]:
        raise UsageError("\n  ".join(["these shards are not one whole run:", *problems]))
    return shards


def merge(shards: Shards, out: Path) -> Run:
    """Copies each case's evidence into the empty folder `out`, and writes its `run.json`."""
    runs = [run for _, run in shards]
    cases = [_copied(case, folder, out) for folder, run in shards for case in run.cases]
    order = {key: index for index, key in enumerate(runs[0].selected)}
    merged = runs[0].model_copy(
        update={
            "shard": None,
            "started": min(run.started for run in runs),
            "seconds": max(run.seconds for run in runs),
            "workers": sum(run.workers for run in runs),
            "platform": ", ".join(dict.fromkeys(run.platform for run in runs)),
            "command": "\n".join(dict.fromkeys(run.command for run in runs)),
            "notes": list(dict.fromkeys(note for run in runs for note in run.notes)),
            "cases": sorted(cases, key=lambda case: (order[case.key], case.repeat)),
            "fingerprints": runs[0].fingerprints if all(run.fingerprints for run in runs) else None,
            "apps": runs[0].apps if all(run.apps is not None for run in runs) else None,
            "requirements": _requirements(runs),
        }
    )
    write_whole(out / "run.json", to_json(merged.model_dump()) + b"\n")
    return merged


def _place(run: Run) -> tuple[int, int]:
    return (run.shard.index, run.shard.total) if run.shard else (1, 1)


def _some(names: Sequence[str]) -> str:
    return first_few(names, 5)


def _mismatches(shards: Shards) -> Iterator[str]:
    first_folder, first = shards[0]
    for folder, run in shards[1:]:
        if _place(run)[1] != _place(first)[1]:
            yield f"{folder} is one of {_place(run)[1]} shards, but {first_folder} is one of {_place(first)[1]}"
        if differing := sorted(set(run.selected) ^ set(first.selected)):
            yield f"{folder} is from another selection than {first_folder}: only one has {_some(differing)}"
        if run.repeat != first.repeat:
            yield f"{folder} ran with --repeat {run.repeat}, but {first_folder} with --repeat {first.repeat}"


def _other_plans(shards: Shards) -> Iterator[str]:
    known = [(folder, run.fingerprints) for folder, run in shards if run.fingerprints is not None]
    for folder, prints in known[1:]:
        first_folder, first = known[0]
        for part, words in _PARTS.items():
            both = (key for key in first if key in prints)
            if differing := [key for key in both if getattr(first[key], part) != getattr(prints[key], part)]:
                yield f"{folder} ran {words} than {first_folder}: {_some(differing)}"
                break


def _pairs_of_apps(shards: Shards) -> Iterator[tuple[Path, AppVersion, Path, AppVersion]]:
    """The shards of one selection list its apps in the same order."""
    for (first_folder, first), (folder, run) in combinations(shards, 2):
        for theirs, ours in zip(first.apps or (), run.apps or (), strict=False):
            yield folder, ours, first_folder, theirs


def _other_apps(shards: Shards) -> Iterable[str]:
    found: dict[Path, str] = {}
    for folder, ours, other_folder, theirs in _pairs_of_apps(shards):
        if how := difference(ours, theirs):
            found.setdefault(folder, f"{folder} ran another version of the app than {other_folder}: {how}")
    return found.values()


def doubts(shards: Shards) -> Iterator[str]:
    """What could not be compared."""
    for folder, run in shards:
        if run.fingerprints is None:
            yield f"{folder} has no fingerprints, as an earlier e2e wrote it; it may be of other plans"
        if run.apps is None:
            yield f"{folder} does not say which app it ran, as an earlier e2e wrote it; it may be of another"
    yield from sorted({said for _, ours, _, theirs in _pairs_of_apps(shards) if (said := doubt(ours, theirs))})


def _gaps(shards: Shards) -> Iterator[str]:
    first = shards[0][1]
    total = _place(first)[1]
    holders: dict[int, list[str]] = {}
    for folder, run in shards:
        holders.setdefault(_place(run)[0], []).append(str(folder))
        if run.status != "finished":
            yield f"{folder} did not finish"
        names = [record.folder for case in run.cases for record in _tries(case)]
        if lost := [name for name in names if name and not folder_within(folder, name)]:
            yield f"{folder} lacks the evidence of {_some(lost)}"
    if absent := [f"{index}/{total}" for index in range(1, min(total, 10_000) + 1) if index not in holders]:
        yield f"missing shard: {_some(absent)}"
    yield from (f"shard {index}/{total} is doubled: {_some(given)}" for index, given in holders.items() if given[1:])
    found = Counter(case.key for _, run in shards for case in run.cases)
    if missing := [key for key in first.selected if found[key] < first.repeat]:
        yield f"missing case: {_some(missing)}"
    if doubled := [key for key in first.selected if found[key] > first.repeat]:
        yield f"doubled case: {_some(doubled)}"
    if strays := sorted(found.keys() - set(first.selected)):
        yield f"a case that was not selected: {_some(strays)}"


def _tries(case: CaseResult) -> list[CaseResult | Attempt]:
    return [case, *case.attempts]


def _copied(case: CaseResult, source: Path, out: Path) -> CaseResult:
    for record in _tries(case):
        if folder := folder_within(source, record.folder):
            name = record.folder = folder.relative_to(source.resolve()).as_posix()
            number = 1
            while (out / record.folder).exists():  # two ids in different shards can be spelled as one folder
                number += 1
                record.folder = f"{name}-{number}"
            shutil.copytree(folder, out / record.folder, symlinks=True)
    return case


def _requirements(runs: Sequence[Run]) -> dict[str, Any] | None:
    rows: dict[str, Requirement] = {}
    named_by: dict[str, list[str]] = {}
    for snapshot in filter(None, map(stored_snapshot, runs)):
        named_by |= snapshot.named_by
        for row in snapshot.defined:
            links = {(link.case, link.claim): link for link in [*rows.get(row.id, row).links, *row.links]}
            rows[row.id] = row.model_copy(update={"links": list(links.values())})
    return Snapshot(defined=list(rows.values()), named_by=named_by).model_dump() if rows else None
