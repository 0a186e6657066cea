"""`--changed REF`: the plans that a change may affect, and why."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from e2eplan.base.errors import UsageError
from e2eplan.base.source import path_within, relative_path
from e2eplan.base.walking import alternatives
from e2eplan.evidence.folders import MARK
from e2eplan.plan.discovery import absolute, real
from e2eplan.plan.named_files import (
    PATH_KEYS,
    TEST_KEYS,
    NamedFile,
    app_files,
    files_named_by,
    with_imports,
)
from e2eplan.plan.plans import Plan, load_plan
from e2eplan.plan.project import Project


def _output(root: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("--changed needs git") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"--changed: {said or 'no common ancestor'} (a CI checkout may need its whole history)")
    return done.stdout


def git(root: Path, *arguments: str) -> list[str]:
    return list(filter(None, re.split("\0" if "-z" in arguments else "[\0\n]", os.fsdecode(_output(root, *arguments)))))


def _top(root: Path) -> Path:
    return real(root / "".join(git(root, "rev-parse", "--show-cdup")))


def merge_base(root: Path, ref: str) -> str:
    return git(root, "merge-base", "--end-of-options", ref, "HEAD")[0]


def files_at(root: Path, commit: str) -> set[Path]:
    top = _top(root)
    return {top / name for name in git(top, "ls-tree", "-r", "--name-only", "-z", commit)}


def text_at(commit: str, path: Path, root: Path) -> str | None:
    """None if the commit lacks the file."""
    name = f"{commit}:./{relative_path(path, root)}"
    with suppress(UsageError):
        return _output(root, "cat-file", "blob", name).decode("utf-8-sig", "replace")
    return None


def changed_files(root: Path, ref: str) -> list[Path]:
    """All that differs from where this branch left `ref`: committed, edited, deleted or new."""
    top, base = _top(root), merge_base(root, ref)
    names = git(top, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", base)
    names += git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return sorted({top / name for name in names})


def changed_sources(root: Path, ref: str) -> list[Path]:
    """The changed files, apart from evidence."""
    holds_evidence = cache(lambda folder: folder == root / "evidence" or (folder / MARK).is_file())
    return [path for path in changed_files(root, ref) if not any(map(holds_evidence, path.parents))]


def uncommitted(project: Project) -> tuple[str | None, list[str]]:
    """The commit that is checked out, and the files that differ from it, apart from those that no case needs."""
    root = real(project.root)
    try:
        (commit,), changed = git(root, "rev-parse", "HEAD"), changed_sources(root, "HEAD")
    except UsageError:
        return None, []
    ignored = Globs(root, project.config.ignore)
    return commit, [path_within(path, root) for path in changed if not ignored.match(path)]


def changed_lines(root: Path, ref: str, files: Sequence[str]) -> dict[str, Sequence[float]]:
    """In those of `files` that differ, as they are now. Where lines were only deleted, it is a number and a half."""
    changed, base = set(changed_files(root, ref)), merge_base(root, ref)
    found: dict[str, Sequence[float]] = {}
    for file in (file for file in files if real(root / file) in changed):
        path = real(root / file)
        diff = git(
            root, "diff", "--unified=0", "--no-color", "--no-ext-diff", "--text", base, "--", f":(literal){path}"
        )
        hunks = filter(None, (re.match(r"@@ \S+ \+(\d+)(?:,(\d+))? @@", line) for line in diff))
        spans = [(int(hunk[1]), int(hunk[2] or 1)) for hunk in hunks]
        lines = [line for start, count in spans for line in list[float](range(start, start + count)) or [start + 0.5]]
        found[file] = lines if diff else range(1, path.read_bytes().count(b"\n") + 2)  # a new file has no diff
    return found


class Globs:
    """Globs as in `.gitignore`, from one folder. They may lead out of it with `..`, or through a link."""

    def __init__(self, folder: Path, globs: Sequence[str]) -> None:
        import pathspec

        self._specs = []
        for written in (one for each in globs for one in alternatives(each)):
            base, rest = folder, written
            if fixed := re.match(r"(?:[^*?\[/]+/)+(?=.)|(?:\.\.?(?:/|$))+", written):
                base, rest = absolute(folder / fixed[0]), f"/{written[fixed.end() :] or '**'}"
            self._specs.append((real(base).as_posix().rstrip("/") + "/", pathspec.GitIgnoreSpec.from_lines([rest])))

    def match(self, path: Path) -> bool:
        return self.matches(path.as_posix())

    def matches(self, path: str) -> bool:
        """For a path that is spelled with `/`."""
        return any(
            f"{path}/".startswith(base) and spec.match_file(path[len(base) :] or ".") for base, spec in self._specs
        )


def _files_of(plan: Plan, given_vars: Mapping[str, str]) -> set[NamedFile]:
    named = files_named_by(plan, given_vars)
    imported = with_imports(Path(file.path) for file in named if file.key != "golden")
    return named | {NamedFile("run", str(path)) for path in imported}


def _is_for_tests(file: NamedFile, plan: Plan) -> bool:
    """Any word of a step may look like a path, and a step may name a file of the app, which other plans need too."""
    folder = real(plan.path.parent)
    beside = folder != real(plan.project.root) and Path(file.path).parent.is_relative_to(folder)
    return file.key in TEST_KEYS or (beside and file.exact and file.key in PATH_KEYS)


class ChangeRule:
    """Which plans a changed file may affect."""

    def __init__(self, project: Project, plans: list[Plan], given_vars: Mapping[str, str]) -> None:
        self._project, self._plans, self._root = project, plans, real(project.root)
        loaded = {plan.path for plan in plans}
        # A file that only a deselected plan watches is still watched.
        others = (load_plan(project, path) for path in project.plan_paths() if path not in loaded)
        every_plan = [plan for plan in (*plans, *others) if not plan.problems]
        self._apps = {file for plan in every_plan for file in app_files(plan, given_vars)}
        self.watched = {plan: Globs(plan.path.parent, plan.spec.watches) for plan in every_plan}
        self.named = {plan: _files_of(plan, given_vars) for plan in every_plan}

    def plans_for(self, changed: Sequence[Path]) -> tuple[set[Plan], list[str]]:
        project, root = self._project, self._root
        reasons: dict[Plan, str] = {}
        claimed: set[Path] = set()  # known to concern no plans but those that were found
        for plan, watches in self.watched.items():
            own = {real(plan.path), real(plan.path.parent) / plan.path.name}
            for path in changed:
                naming = [file for file in self.named[plan] if file.covers(path)]
                why = "is its plan" if path in own else "is watched" if watches.match(path) else None
                is_for_tests = any(_is_for_tests(file, plan) for file in naming)
                if why or (is_for_tests and not any(app.covers(path) for app in self._apps)):
                    claimed.add(path)
                if why or naming:
                    reasons.setdefault(plan, f"{path_within(path, root)} {why or 'is named by it'}")
        shared = with_imports(project.config.plugins) | {real(path) for path in [project.config_path] if path}
        ignored = Globs(root, project.config.ignore)
        for path in changed:
            if path in shared:
                why = "all plans share it"
            elif os.path.isdir(path):
                why = "it is a submodule or a link, which stands for all the files in it"
            elif path not in claimed and not ignored.match(path):
                why = "nothing watches or ignores it"
            else:
                continue
            return set(self._plans), [f"everything: {path_within(path, root)} changed, and {why}"]
        return set(reasons), [f"{plan.segment}: {why}" for plan, why in reasons.items() if plan in self._plans]


def changed_plans(
    project: Project, plans: list[Plan], ref: str, given_vars: Mapping[str, str]
) -> tuple[set[Plan], list[str]]:
    changed = changed_sources(real(project.root), ref)
    chosen, reasons = ChangeRule(project, plans, given_vars).plans_for(changed)
    return chosen, reasons or [f"nothing: no change since {ref} affects a plan"]
