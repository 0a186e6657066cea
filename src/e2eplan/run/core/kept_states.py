"""Saved states that outlive a run, for writing cases. One is made again when its steps, its files or the app change."""

import asyncio
import hashlib
import shutil
import tempfile
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path

from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.plan.fingerprint import digest_of_files
from e2eplan.plan.plans import Case
from e2eplan.plan.states import identity
from e2eplan.run.build.app_needs import needs_of
from e2eplan.run.build.app_versions import AppVersions
from e2eplan.run.build.trees import files_below, is_in_output
from e2eplan.session.settings import Settings

MakeState = Callable[[Case, Path], Awaitable[CaseResult]]


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _built_files(maker: Case) -> Iterator[tuple[str, int]]:
    """An app's version leaves these out, but a build that is run by hand changes nothing else."""
    tops = (app.build.folder if app.build else app.place for app in needs_of(maker, Settings()))
    for top in (top for top in tops if top and top.is_dir()):
        for folder in (folder for folder in top.iterdir() if is_in_output(f"{folder.as_posix()}/", top)):
            for entry, path in files_below(folder.as_posix(), lambda _: True):
                with suppress(OSError):
                    yield path, entry.stat().st_mtime_ns


def _version_of_apps(maker: Case) -> str:
    apps = AppVersions(maker.plan.project, Settings()).of([maker])[maker.key]
    if not all(app.source or app.package for app in apps):  # it could not be read, so it may have changed
        return uuid.uuid4().hex
    return _digest([(app.source, app.package) for app in apps], sorted(_built_files(maker)))


async def kept_state(store: Path, maker: Case, make: MakeState) -> tuple[Path, CaseResult]:
    """Several processes share `store`. Ask once the app is built. A state that could not be made is not kept."""
    versions, apps = store / _digest(identity(maker)), await asyncio.to_thread(_version_of_apps, maker)
    if (record := versions / f"{apps}-{digest_of_files(maker)}.json").exists():
        return record.with_suffix(""), CaseResult.model_validate_json(record.read_bytes())
    result = await make(maker, folder := Path(tempfile.mkdtemp(dir=store)) / "state")
    record = versions / f"{apps}-{digest_of_files(maker)}.json"  # its steps may write to a file that they name
    if result.verdict == "passed" and not record.exists():  # another process may have been quicker
        shutil.rmtree(versions, ignore_errors=True)
        versions.mkdir(exist_ok=True)
        folder = folder.rename(record.with_suffix(""))
        write_whole(record, to_json(result.model_dump()))
    return folder, result
