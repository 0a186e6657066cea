"""Runs a suite once with the project's own Playwright, and with the recorder in its workers."""

import asyncio
import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.apps.core import scripts
from e2eplan.authoring.from_playwright.journal import Recording, Test, add_entries
from e2eplan.base.errors import Blocked, UsageError
from e2eplan.base.growing_file import GrowingFile
from e2eplan.base.source import shown_path
from e2eplan.report.text import without_colour
from e2eplan.run.build.user_commands import collect
from e2eplan.system.binaries import find_electron
from e2eplan.system.display import Display
from e2eplan.system.processes import spawn

_RECORDER = "authoring/from_playwright/recorder"
_SUITE_FILE = re.compile(r"(.*\.[cm]?[jt]sx?)(:\d+)?")
_SHOWN_LINES = 20


def is_suite_file(argument: str) -> bool:
    return bool(_SUITE_FILE.fullmatch(argument)) or Path(argument).is_dir()


def _file_and_line(argument: str) -> tuple[Path, str]:
    """The second is what follows its path in Playwright's pattern."""
    if Path(argument).is_dir() or not (found := _SUITE_FILE.fullmatch(argument)):
        return Path(argument).resolve(), "/"
    if not (file := Path(found[1])).is_file():
        raise UsageError(f"there is no file {file}")
    return file.resolve(), found[2] or "$"


def _nearest(file: Path, pattern: str) -> Path | None:
    return next((found for folder in (file, *file.parents) for found in sorted(folder.glob(pattern))), None)


def _command(arguments: Sequence[str], config: Path | None, output: Path) -> tuple[list[str], Path]:
    files = list(map(_file_and_line, arguments))
    first = files[0][0]
    cli = _nearest(first, "node_modules/@playwright/test/cli.js") or _nearest(first, "node_modules/playwright/cli.js")
    if cli is None:
        cure = "run `npm install --save-dev @playwright/test` in its project"
        raise UsageError(f"{shown_path(first)} is run with its own Playwright Test, which is not installed; {cure}")
    config = config.resolve() if config else _nearest(first, "playwright.config.*[jt]s")
    command = ["node", str(cli.resolve()), "test", *(["--config", str(config)] if config else [])]
    command += ["--workers=1", "--retries=0", "--repeat-each=1", "--max-failures=0", "--update-snapshots=none"]
    command += ["--trace=off", f"--output={output}", f"--reporter={scripts.path(f'{_RECORDER}/reporter')}"]
    # Playwright takes each file as a pattern.
    command += [re.sub(r"[^\w/ -]", r"\\\g<0>", file.as_posix()) + line for file, line in files]
    return command, config.parent if config else cli.parents[2 + cli.parent.match("@playwright/test")]


def _error_in_words(error: dict[str, Any]) -> str:
    where = f"{shown_path(Path(error['file']))}:{error['line']}: " if "file" in error else ""
    return where + without_colour(str(error["message"])).strip()


async def record(
    arguments: Sequence[str], config: Path | None, more: Sequence[str], folder: Path, tell: Callable[[Test], None]
) -> Recording:
    """`more` are further arguments for Playwright. `folder` takes all that the run writes."""
    command, cwd = _command(arguments, config, folder / "output")
    display, output, recording = Display(folder, headed=False), bytearray(), Recording(config_folder=cwd)
    report, said = GrowingFile(folder / "report"), []
    env = os.environ | scripts.requiring(scripts.path(f"{_RECORDER}/preload"), os.environ)
    env |= {"E2E_IMPORT_FOLDER": str(folder), "E2E_IMPORT_CLI": command[1]}
    env |= {"E2E_IMPORT_READER": scripts.linked("({ factsOf, hitOf })", f"{_RECORDER}/in-page"), "PWD": str(cwd)}
    with suppress(Blocked):  # the suite may name its own
        env["E2E_ELECTRON"] = str(find_electron(cwd))
    try:
        if shown_on := await display.environment():
            env = {name: value for name, value in env.items() if name != "WAYLAND_DISPLAY"} | shown_on
        env |= {} if display.has_gpu else {"E2E_IMPORT_NO_GPU": "1"}
        process = await spawn([*command, *more], env=env, cwd=cwd)
        reading, ending = asyncio.create_task(collect(process, output)), asyncio.create_task(process.wait())
        try:
            while not ending.done():
                await asyncio.wait([ending], timeout=0.5)
                for told in map(json.loads, report.new_lines()):
                    if told["kind"] == "test":
                        recording.tests.append(Test.model_validate(told))
                        tell(recording.tests[-1])
                    elif told["kind"] == "config":
                        recording.servers, recording.expect_timeout = told["servers"], told.get("expect_timeout")
                    else:
                        said.append(_error_in_words(told))
        finally:
            await process.stop()
            await asyncio.wait([reading], timeout=1)
    finally:
        await display.stop()
    if not recording.tests:
        printed = without_colour(output.decode(errors="replace")).strip().splitlines()
        raise UsageError("\n".join(["Playwright ran no test:", *(said or printed[-_SHOWN_LINES:])]))
    recording.inherited = env
    for variables in folder.glob("worker-*/environment"):
        recording.set_by_suite |= json.loads(variables.read_bytes())
    add_entries(recording.tests, folder)
    return recording
