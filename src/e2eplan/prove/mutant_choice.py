"""Which functions become mutants: those that ran, or that `--changed` or `--only` names, less the excused."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from e2eplan.app_code.emptying import Emptier
from e2eplan.app_code.excuses import excuses_in
from e2eplan.app_code.mapped import function_of
from e2eplan.app_code.model import Code, Function, Script, digest
from e2eplan.app_code.mutants import Excused, Mutant, Mutants
from e2eplan.app_code.mutation import INLINE_SCRIPT, MutatedScript
from e2eplan.app_code.own_files import is_a_dependency, read_text
from e2eplan.app_code.syntax import Parsed, is_script
from e2eplan.app_code.unseen_calls import UnseenCalls
from e2eplan.base.errors import PlanError, Problem, UsageError, unknown
from e2eplan.base.git_patterns import Globs
from e2eplan.base.source import SourceFile, relative_path
from e2eplan.evidence.redact import Redactor
from e2eplan.language.compare import shortened
from e2eplan.plan.discovery import real
from e2eplan.run.changes.git import changed_lines, changed_sources

INLINED = "the build left it out, or inlined it"
_SOURCE_LINES, _LINE_CHARACTERS = 12, 200
_NO_APP_CODE = re.compile(r"\.(test|spec|config|stories)\.\w+$|(^|/)(__tests__/|\.[^./])")
_ACTS = re.compile(r"(expression|if|for|for_in|while|do|try|switch|throw)_statement")


class Chosen(NamedTuple):
    function: Function
    mutant: Mutant
    targets: list[MutatedScript]
    unseen: Callable[[], list[str]]  # why it cannot be said to survive


@dataclass
class Choice:
    root: Path
    redactor: Redactor
    changed: str | None = None
    only: Sequence[str] = ()
    ignore: Sequence[str] = ()  # the project's

    def made_from(self, code: Code) -> tuple[Mutants, list[Chosen]]:
        """Raises PlanError for a bad excuse, and UsageError if `only` names nothing."""
        unloaded = self._unloaded(code)
        files = code.by_file() | {file: self._functions_of(file) for file in unloaded if not _NO_APP_CODE.search(file)}
        sources = {file: SourceFile(self.root / file, self._text(file) or "") for file in files}
        excuses = [it for file, functions in files.items() for it in excuses_in(sources[file], functions)]
        if problems := [it for it in excuses if isinstance(it, Problem)]:
            raise PlanError(*problems)
        reasons = {it[0].id: it[1] for it in excuses if not isinstance(it, Problem)}
        outcome = Mutants(notes=[*code.notes, *_blind_spots(code, unloaded)])
        chosen, reaching = [], code.cases_by_function()
        emptier, unseen = Emptier(code, self._text_of), UnseenCalls(code, self.root)
        for function in self._wanted(files):
            place = {"file": function.file, "line": function.line, "function": function.name}
            cases = sorted(reaching.get(function.id, ()))
            is_built_empty = function.sites and all(it.is_empty and it.parts is None for it in function.sites)
            if function.id in reasons:
                outcome.excused.append(Excused.model_validate(place | {"reason": reasons[function.id]}))
            elif function.is_empty or is_built_empty:
                continue
            elif cases or self.changed or self.only:
                targets = emptier.targets(function)
                source = self.redactor.text(_excerpt(sources[function.file], function))
                mutant = Mutant.model_validate(place | {"column": function.column, "source": source, "cases": cases})
                outcome.mutants.append(mutant)
                if any(site.parts == [] for site in function.sites):
                    mutant.reason = "the build does not keep its body apart from the initialisers of its class"
                elif cases and targets:
                    chosen.append(Chosen(function, mutant, targets, partial(_unseen, unseen, function)))
                elif function.file in unloaded:
                    mutant.reason = "no case was seen to load its file"
                else:
                    mutant.reason = "no case was seen to run it" if targets else INLINED
            else:
                outcome.not_run += 1
        return outcome, chosen

    def _unloaded(self, code: Code) -> list[str]:
        """The changed scripts that no case loads."""
        root = real(self.root)
        changed, ignored = changed_sources(root, self.changed) if self.changed else [], Globs(root, self.ignore)
        wanted = (it for it in changed if is_script(it.name) and it.is_file() and not ignored.match(it))
        scripts = {relative_path(it, root) for it in wanted}
        return sorted(file for file in scripts - code.files.keys() if not is_a_dependency(file))

    def _functions_of(self, file: str) -> list[Function]:
        """Each statement that acts outside them counts as one too."""
        parsed = Parsed(self._text(file) or "", file)
        functions = [function_of(file, parsed, span, parsed.lines) for span in parsed.functions]
        for node in parsed.tree.root_node.named_children:
            start, end = node.start_byte // 2, node.end_byte // 2
            if _ACTS.fullmatch(node.type) and not any(start <= it.start < end for it in parsed.outermost):
                (line, column), (last_line, _) = parsed.lines.place(start), parsed.lines.place(end - 1)
                functions.append(Function(file=file, line=line, column=column, last_line=last_line, name="(top level)"))
                functions[-1].is_empty = node.named_children[0].type == "string"
        return sorted(functions, key=lambda it: (it.line, it.column))

    def _text(self, file: str) -> str | None:
        try:
            return read_text(self.root / file)
        except OSError:
            return None

    def _text_of(self, script: Script) -> str | None:
        text = self._text(script.file) if script.file else None
        if not (text and script.inline):
            return text
        inline = (found[2] for found in INLINE_SCRIPT.finditer(text.replace("\r\n", "\n")))
        return next((it for it in inline if digest(it) == script.digest), None)

    def _wanted(self, files: dict[str, list[Function]]) -> list[Function]:
        every = [function for functions in files.values() for function in functions]
        if self.only and every:  # or else the reason that nothing ran says more
            named = {function.id for written in self.only for function in self._named(written, every)}
            every = [function for function in every if function.id in named]
        if self.changed:
            lines = changed_lines(self.root, self.changed, list(files))
            every = [it for it in every if any(_holds(it, files[it.file], line) for line in lines.get(it.file, ()))]
        return every

    def _named(self, written: str, every: list[Function]) -> list[Function]:
        """By `PATH`, `PATH:LINE` or `PATH:NAME`."""
        drive, rest = os.path.splitdrive(written)
        path, _, part = rest.partition(":")
        place = real(Path(drive + path).absolute())
        files = {file for file in {it.file for it in every} if real(self.root / file).is_relative_to(place)}
        if not (inside := [function for function in every if function.file in files]):
            raise UsageError(f"--only {written}: the cases load no function from {drive}{path}")
        if found := [function for function in inside if part in ("", function.name, str(function.line))]:
            return found
        if part.isdigit():
            raise UsageError(f"--only {written}: no function begins on that line")
        raise UsageError(f"--only {written}: {unknown('function', part, dict.fromkeys(it.name for it in inside))}")


def _blind_spots(code: Code, unloaded: list[str]) -> Iterator[str]:
    for why in sorted({gap.why for reach in code.cases.values() for gap in reach.gaps if gap.files is None}):
        yield f"Some functions may be missing, as {why}."
    if unloaded:
        yield f"No case was seen to load these changed scripts: {shortened(', '.join(unloaded), 500)}"


def _unseen(calls: UnseenCalls, function: Function) -> list[str]:
    places = calls.cases(function, for_its_value=True)
    return [f"{key} runs {place}, where the build dropped or inlined a way to it" for key, place in places.items()]


def _holds(function: Function, neighbours: list[Function], line: float) -> bool:
    """A line in the middle of an inner function belongs to that one alone."""
    return function.line <= line <= function.last_line and not any(
        (other.line, other.column) > (function.line, function.column) and other.line < line < other.last_line
        for other in neighbours
    )


def _excerpt(source: SourceFile, function: Function) -> str:
    lines = source.lines[function.line - 1 : function.last_line]
    if lines and function.column > _LINE_CHARACTERS // 2:
        lines[0] = lines[0][function.column - 1 :]
    shown = [shortened(line, _LINE_CHARACTERS) for line in lines[:_SOURCE_LINES]]
    return "\n".join(shown + ["…"] * (len(lines) > _SOURCE_LINES))
