from pathlib import Path

import click

from e2eplan.base.errors import UsageError
from e2eplan.base.source import shown_path
from e2eplan.cli.options import PATH, override_options
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.app_versions import changes_since
from e2eplan.evidence.coverage import measure
from e2eplan.evidence.folders import latest_run
from e2eplan.evidence.reader import read_run
from e2eplan.evidence.writer import to_json
from e2eplan.lint.project import demand_runnable, lint
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import open_project
from e2eplan.report.coverage import coverage_lines, coverage_markdown
from e2eplan.requirements.coverage import snapshot_of
from e2eplan.run.build.app_versions import AppVersions
from e2eplan.session.settings import Settings


@click.command()
@click.argument("paths", metavar="[PLAN]...", nargs=-1, type=PATH)
@click.option(
    "--evidence", type=PATH, multiple=True, metavar="DIR", help="A run to judge by; by default the latest. Repeatable."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--markdown", is_flag=True, help="Print a Markdown table.")
@click.option("--fail-under", type=float, metavar="PERCENT", help="Exit with 1 if less than this is verified.")
@override_options
def command(
    paths: tuple[Path, ...],
    evidence: tuple[Path, ...],
    as_json: bool,
    markdown: bool,
    fail_under: float | None,
    given_vars: dict[str, str],
    app: str | None,
) -> int:
    """Give each requirement its status, from the plans and the evidence of a run."""
    if as_json and markdown:
        raise UsageError("give --json or --markdown, not both")
    if fail_under is not None and not 0 <= fail_under <= 100:
        raise UsageError("--fail-under takes a percentage, from 0 to 100")
    project = open_project(paths)
    plans = [load_plan(project, path) for path in project.plan_paths(paths)]
    demand_runnable(lint(project, plans, given_vars=given_vars, app_name=app), project, plans)
    cases = [case for plan in plans for case in plan.cases if case.all_requirements]
    has_documents = project.config.requirements and project.config.requirements.documents
    if not has_documents and (fail_under is not None or not cases):
        raise UsageError("there is nothing to measure against: name the documents under `requirements` in e2e.yaml")
    if not evidence and ((latest := latest_run(project.root)) / "run.json").is_file():
        evidence = (latest,)
    runs = list(map(read_run, evidence))
    coverage = measure(snapshot_of(project, plans, fingerprints(cases, given_vars, app)), runs)
    if runs:
        apps = AppVersions(project, Settings(vars=given_vars, app=app)).of(cases)
        coverage.warnings += dict.fromkeys(changes_since(runs, apps))
    if not has_documents:
        coverage.warnings.append("e2e.yaml names no `requirements` documents, so only the IDs in the plans are counted")
    for warning in coverage.warnings:
        errors.print(f"warning: {warning}")
    if as_json:
        click.echo(to_json(coverage.model_dump()))
    elif markdown:
        click.echo(coverage_markdown(coverage))
    else:
        for line in coverage_lines(coverage):
            console.print(line)
        console.print(f"Evidence: {', '.join(map(shown_path, evidence)) or 'none; give --evidence DIR'}", style="dim")
    if fail_under and coverage.total and 100 * coverage.verified / coverage.total < fail_under:
        errors.print(f"{coverage.percent:g}% of the requirements are verified, which is below {fail_under:g}%")
        return 1
    return 0
