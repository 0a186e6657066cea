import os
from pathlib import Path
from typing import Any

import click

from e2eplan.authoring.from_playwright.suite import is_suite_file
from e2eplan.authoring.importing.drafts import draft_plans
from e2eplan.base.errors import PlanError, UsageError, counted
from e2eplan.base.source import shown_path
from e2eplan.base.yaml_file import read_source
from e2eplan.cli.options import PATH, patience_option, workers_option
from e2eplan.cli.printing.output import console
from e2eplan.evidence.writer import write_whole
from e2eplan.lint.project import lint
from e2eplan.plan.discovery import absolute
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import find_config, load_project


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out", type=PATH, default="plans", show_default=True, metavar="DIR", help="The folder for the plans.")
@click.option("--config", type=PATH, metavar="FILE", help="Playwright's configuration. The default is the nearest.")
@click.option("--project", "projects", multiple=True, metavar="NAME", help="Only this project of Playwright's.")
@click.option("--grep", metavar="PATTERN", help="Only the Playwright tests whose title matches.")
@workers_option
@patience_option
def command(files: tuple[str, ...], out: Path, **flags: Any) -> int:
    """Turn Playwright tests, or a prose test plan, into plans. No file is replaced.

    Test files, their folders, or FILE:LINE for one test, are run once with the project's Playwright. The plans that do
    the same are then run too, and exit status 1 means that some test does not pass here. A plan in Markdown or plain
    text gives cases that are all `todo`. What has no key in a plan is kept as a comment, and listed.
    """
    if all(map(is_suite_file, files)):
        from e2eplan.cli.importing_tests import import_tests

        return import_tests(files, out, **flags)
    if len(files) > 1:
        raise UsageError("give Playwright's test files, as in tests/*.spec.ts, or one prose plan")
    _import_prose(Path(files[0]), out)
    return 0


def _import_prose(file: Path, out: Path) -> None:
    project = load_project(find_config(out) or find_config(Path.cwd()), Path.cwd())
    if project.requirements.problems:
        raise PlanError(*project.requirements.problems)
    try:
        drafts, remarks = draft_plans(read_source(file), project.requirements)
    except TimeoutError:
        raise UsageError(f"the requirements' `pattern` is too slow on {file}; simplify it") from None
    if not drafts:
        raise UsageError(f"{file} has no case: an id, then bullets labelled What, Why, How and Oracle")
    files = {absolute(out / f"{draft.segment}.yaml"): draft for draft in drafts}
    if taken := [shown_path(path) for path in files if path.exists()]:
        raise UsageError(f"this would replace {', '.join(taken)}; give another --out")
    try:
        os.fsencode("".join(map(str, files)))
    except UnicodeEncodeError:
        raise UsageError("this locale cannot spell the plans' file names; set PYTHONUTF8=1") from None
    for path, draft in files.items():
        write_whole(path, draft.text.encode())
    for line, message in remarks:
        console.print(f"{shown_path(file)}:{line}: {message}", style="yellow")
    for path, draft in files.items():
        console.print(f"Wrote {shown_path(path)}: {counted(draft.cases, 'case')}")
    if problems := lint(project, [load_plan(project, path) for path in files]).problems:
        raise PlanError(*problems)
