"""`--changed REF --reach DIR`: the cases that ran a changed function, and all of which that is not known."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from e2eplan.app_code.edits import Unconfined, changed_functions, parsed_as_edited
from e2eplan.app_code.model import Code, Function, Reach, read_code, source_digest
from e2eplan.app_code.own_files import read_text
from e2eplan.app_code.syntax import Parsed, Span, is_script
from e2eplan.app_code.unseen_calls import UnseenCalls
from e2eplan.apps.core.registry import APPS
from e2eplan.base.errors import UsageError
from e2eplan.evidence.reader import read_run
from e2eplan.plan.discovery import real
from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.named_files import NamedFile
from e2eplan.plan.plans import Case, Plan
from e2eplan.plan.project import Project
from e2eplan.run.changes import git
from e2eplan.run.changes.changed import ChangeRule
from e2eplan.session.results import why_not_run
from e2eplan.session.settings import Settings

_KEYS_THAT_RUN = ("command", "args", "inputs")  # under any other but the kind of an app, a script may be read as data


@dataclass
class _Edit:
    """Of a script that some case loaded."""

    file: str
    path: Path
    unconfined: str | None = None  # why it is not only a matter of `functions`
    functions: list[list[Function]] = field(default_factory=list)  # each changed one, and then those around it


def _code_of(folder: Path, base: str, ref: str) -> Code:
    again = f"run `e2e run --code-coverage` on a clean checkout of {base[:10]}"
    if (code := read_code(folder)) is None:
        raise UsageError(f"--reach: {folder} has no code coverage; {again}")
    if code.commit != base:
        its = f"the commit {code.commit[:10]}" if code.commit else "no one commit"
        raise UsageError(f"--reach: {folder} is of {its}, but this branch left {ref} at {base[:10]}; {again}")
    if code.uncommitted:
        raise UsageError(f"--reach: {folder} was taken while {code.uncommitted[0]} differed from the commit; {again}")
    return code


class Reaching:
    def __init__(self, project: Project, ref: str, folder: Path, settings: Settings) -> None:
        """Raises UsageError if the evidence is not of the commit at which this branch left `ref`."""
        self._project, self._ref, self._settings, self._root = project, ref, settings, real(project.root)
        self._run, self._base = read_run(folder), git.merge_base(self._root, ref)
        self._code = code = _code_of(folder.parent if folder.is_file() else folder, self._base, ref)
        self._reaching = {name: set(keys) for name, keys in code.cases_by_function().items()}
        self._earlier: dict[str, list[str]] = {}  # by a case's key, those that had run in its reused app
        for result in self._run.cases:
            self._earlier.setdefault(result.key, []).extend(f"{result.segment}/{name}" for name in result.after)
        # An archive of the evidence may have dropped the hidden file that marks it.
        self._changed = [it for it in git.changed_sources(self._root, ref) if not it.is_relative_to(real(folder))]
        listed = {real(self._root / file): file for file in code.files}
        self._edits = [self._edit(listed[path], path) for path in self._changed if path in listed]
        self._confined = [edit for edit in self._edits if not edit.unconfined]
        self._unseen = self._unseen_calls()
        committed = git.files_at(self._root, self._base)
        self._built = {  # whose sources are not known
            name: script.file
            for name, script in code.scripts.items()
            if script.file and not script.mapped and real(self._root / script.file) not in committed
        }

    def _edit(self, file: str, path: Path) -> _Edit:
        old = git.text_at(self._base, path, self._root)
        try:
            if not is_script(file):
                raise Unconfined("is no script")
            if path.is_symlink() or not path.is_file():
                raise Unconfined("is gone")
            if old is None or source_digest(old) != self._code.files[file]:
                raise Unconfined("is not in the commit as it ran")
            before = parsed_as_edited(old, file)
            spans = changed_functions(before, parsed_as_edited(read_text(path), file))
        except (Unconfined, OSError) as why:
            return _Edit(file, path, str(why) if isinstance(why, Unconfined) else "cannot be read")
        return _Edit(file, path, None, [list(self._outwards(file, before, span)) for span in spans])

    def _unseen_calls(self) -> dict[str, str]:
        """By the key of each case, why the build may have kept it from a changed function."""
        old = {edit.file: git.text_at(self._base, edit.path, self._root) for edit in self._edits}
        calls = UnseenCalls(self._code, self._root, old.get)
        return {
            key: f"it ran {place}, where the build dropped or inlined a way to {changed.named}, which changed"
            for edit in self._confined
            for changed, *_ in edit.functions
            for key, place in calls.cases(changed).items()
        }

    def _outwards(self, file: str, parsed: Parsed, span: Span | None) -> Iterator[Function]:
        while span:
            line, column = parsed.lines.place(span.start)
            unlisted = Function(file=file, line=line, column=column, last_line=line, name=parsed.name(span))
            yield self._code.functions.get(unlisted.id, unlisted)
            span = span.parent

    def choose(self, plans: list[Plan], cases: list[Case]) -> tuple[list[Case], list[str]]:
        """Those of `cases` that must run, and why."""
        rule = ChangeRule(self._project, plans, self._settings.vars)
        confined = {edit.path for edit in self._confined}
        whole, reasons = rule.plans_for([path for path in self._changed if path not in confined])
        reasons[:0] = [f"by file, as {edit.file} {edit.unconfined}" for edit in self._edits if edit.unconfined]
        concerned, _ = rule.plans_for(sorted(confined))
        others = [case for case in cases if case.plan not in whole]
        doubts = self._doubts([case for case in others if case.plan in concerned])
        needs = {plan: self._plan_needs(plan, rule) for plan in {case.plan for case in others} & concerned}
        reaches = cache(self._reaches)
        why = {case: reaches(case.key) or needs.get(case.plan) or doubts.get(case) for case in others}
        why |= {case: self._through_its_app(case.key, reaches) for case in others if not why[case]}
        reasons += [f"{case.key}: {its}" for case, its in why.items() if its]
        reasons += self._untested()
        chosen = [case for case in cases if case.plan in whole or why[case]]
        return chosen, reasons or [f"nothing: no change since {self._ref} reaches a case"]

    def _through_its_app(self, key: str, reaches: Callable[[str], str | None]) -> str | None:
        """An app may keep what a function gave, so that a later case depends on it without running it."""
        earlier = (it for it in self._earlier.get(key, ()) if reaches(it))
        return next((f"it ran in the same app after {it}, which the change reaches" for it in earlier), None)

    def _untested(self) -> Iterator[str]:
        unknown = self._code.unknown()
        for changed, *_ in (outwards for edit in self._confined for outwards in edit.functions):
            if not self._reaching.get(changed.id) and changed.id not in unknown:
                yield f"nothing that was seen to run {changed.named}: that change is untested"

    def _scripts_with(self, file: str, reach: Reach) -> list[str]:
        scripts = self._code.scripts
        return [name for name in reach.scripts if name in scripts and file in scripts[name].sources]

    def _reaches(self, key: str) -> str | None:
        reach = self._code.cases.get(key, Reach())
        for edit in self._edits:
            scripts = self._scripts_with(edit.file, reach)
            if scripts and edit.unconfined:
                return f"it loaded {edit.file}, which {edit.unconfined}"
            if lost := next((gap for gap in reach.gaps if edit.file in (gap.files or ())), None):
                return f"what it ran of {edit.file} is not known, as {lost.why}"
            for outwards in edit.functions:
                if why := self._reaches_function(key, scripts, outwards):
                    return why
        return self._unseen.get(key)

    def _reaches_function(self, key: str, scripts: list[str], outwards: list[Function]) -> str | None:
        """One that no case ran may run where nobody sees it, as when its text is sent to a page."""
        changed = outwards[0].named
        if key in self._reaching.get(outwards[0].id, ()):
            return f"it ran {changed}, which changed"
        for script in scripts:
            seen = (it for it in outwards if self._reaching.get(it.id) and script in {its.script for its in it.sites})
            if (nearest := next(seen, None)) is None:
                return f"it loaded {outwards[0].file}, and {changed} changed, which no case was seen to run there"
            if key in self._reaching[nearest.id]:
                return f"it ran {nearest.named}, around {changed}, which changed, and which no case was seen to run"
        return None

    def _plan_needs(self, plan: Plan, rule: ChangeRule) -> str | None:
        """What a plan says of a file counts, where its cases were not seen to run that."""
        reaches = [self._code.cases.get(case.key, Reach()) for case in plan.cases]
        for edit in self._confined:
            naming = [file for file in rule.named[plan] if file.covers(edit.path)]
            if any(map(_is_data, naming)):
                return f"its plan names {edit.file}, and may read it"
            if rule.watched[plan].match(edit.path) and not any(self._scripts_with(edit.file, it) for it in reaches):
                return f"its plan watches {edit.file}, which none of its cases loaded"
        return None

    def _doubts(self, cases: list[Case]) -> dict[Case, str | None]:
        """Why the evidence cannot vouch for each."""
        cases = [case for case in cases if not why_not_run(case, self._settings)]
        now, then = fingerprints(cases, self._settings.vars, self._settings.app), self._run.fingerprints or {}
        unpassed = {result.key: result.verdict for result in self._run.cases if result.verdict != "passed"}

        def doubt(case: Case) -> str | None:
            if case.key in unpassed:
                return f"its verdict in that evidence is `{unpassed[case.key]}`"
            if (reach := self._code.cases.get(case.key)) is None:
                return "it is missing from that evidence"
            if now[case] != then.get(case.key):
                return "it has changed since that evidence, or ran with other flags"
            earlier = (self._code.cases.get(it, Reach()) for it in self._earlier.get(case.key, ()))
            if gap := next((gap for it in (reach, *earlier) for gap in it.gaps if gap.files is None), None):
                return f"not all that it ran is known, as {gap.why}"
            if built := next((self._built[name] for name in reach.scripts if name in self._built), None):
                return f"it loaded {built}, which is built, and has no source map"
            return None if reach.scripts else "it was not seen to load any script"

        return {case: doubt(case) for case in cases}


def _is_data(file: NamedFile) -> bool:
    return file.key == "copy" or (file.key not in (*APPS, *_KEYS_THAT_RUN) and not os.path.isdir(file.path))
