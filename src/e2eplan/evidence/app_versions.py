"""Tells whether two runs were of the same app."""

from collections.abc import Iterator, Mapping, Sequence

from e2eplan.base.errors import first_few
from e2eplan.evidence.records import AppVersion, Run


def described(app: AppVersion) -> str:
    changes = f" with changes to {first_few(app.changed, len(app.changed), app.changed_count)}" * bool(app.changed)
    commit = app.commit and f"commit {app.commit[:10]}{changes}"
    source = commit or (app.source and f"files with the digest {app.source[:10]}")
    package = app.package and f"a package with the digest {app.package[:10]}"
    stale = _staleness(app) and f"a stale build ({_staleness(app)})"
    return ", in ".join(filter(None, [source, package, stale])) or "unknown"


def _staleness(app: AppVersion) -> str | None:
    return app.bundle.stale if app.bundle else None


def _comparable(one: AppVersion, other: AppVersion) -> list[tuple[str, str]]:
    """Each system has a package of its own."""
    pairs = [(one.source, other.source), *[(one.package, other.package)] * (one.system == other.system)]
    return [(first, second) for first, second in pairs if first and second]


def has_other_files(one: AppVersion, other: AppVersion) -> bool:
    return any(first != second for first, second in _comparable(one, other))


def can_be_compared(one: AppVersion, other: AppVersion) -> bool:
    return bool(_comparable(one, other))


def difference(one: AppVersion, other: AppVersion) -> str | None:
    """Between two shards, which must be of one commit too."""
    is_one_commit = one.commit == other.commit or not (one.commit and other.commit)
    is_one_bundle = one.bundle and other.bundle and one.bundle.output == other.bundle.output
    is_stale = (_staleness(one) or _staleness(other)) and not is_one_bundle
    if is_one_commit and not (is_stale or has_other_files(one, other)):
        return None
    first, second = described(one), described(other)
    return f"{first}, against {'other changes to the same files' if first == second else second}"


def doubt(one: AppVersion, other: AppVersion) -> str | None:
    """Between two shards with no difference. A build may write other bytes each time, so that alone means nothing."""
    if not can_be_compared(one, other):
        return f"the app at {one.place} cannot be compared between all the shards"
    if stale := _staleness(one) or _staleness(other):
        return f"the app at {one.place} ran a stale build: {stale}"
    if (ours := one.bundle) and (theirs := other.bundle) and ours.output != theirs.output:
        unlike = "environment variables, ignored files or installed packages"
        said = f"the shards' builds of {one.place} wrote different files, and their {unlike} were not alike"
        return f"{said}; if the build reads those, they ran different apps" if ours.inputs != theirs.inputs else None
    return None


def changes_since(runs: Sequence[Run], now: Mapping[str, Sequence[AppVersion]]) -> Iterator[str]:
    """In words, for the cases in `now`, by their keys. To commit the files that ran changes nothing."""
    for run in runs:
        if run.apps is None:
            yield "some evidence does not say which app it ran, as an earlier e2e wrote it; the app may have changed"
        for result in (result for result in run.cases if result.key in now):
            for ran, current in zip(result.apps, now[result.key], strict=False):
                if has_other_files(ran, current):
                    was, is_now = described(ran), described(current)
                    how = f"it was {was}, and " + ("those were edited again" if was == is_now else f"is now {is_now}")
                    yield f"the app has changed since the run, so run again: {how}"
                elif stale := _staleness(ran):
                    yield f"the app at {ran.place} ran a stale build, so run again without --no-build: {stale}"
                elif not can_be_compared(ran, current):
                    yield f"the app at {ran.place} cannot be compared with the one that ran, and may have changed"
