import os
from pathlib import Path

import click

from e2eplan.authoring.importing.drafts import draft_plans
from e2eplan.base.errors import PlanError, UsageError, counted
from e2eplan.base.source import shown_path
from e2eplan.base.yaml_file import read_source
from e2eplan.cli.options import PATH
from e2eplan.cli.printing.output import console
from e2eplan.evidence.writer import write_whole
from e2eplan.lint.project import lint
from e2eplan.plan.discovery import absolute
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import find_config, load_project


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, default="plans", show_default=True, metavar="DIR", help="The folder for the plans.")
def command(file: Path, out: Path) -> None:
    """Turn a prose test plan, in Markdown or plain text, into plans whose cases are all `todo`.

    What has no key in a plan is kept as a comment, and listed. No file is replaced.
    """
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
