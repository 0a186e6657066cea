"""Writes parsed prose as plans. What has no key in a plan stays as a comment, and is reported."""

import re
import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

from e2eplan.authoring.importing.claimed_ids import Named, ids_in
from e2eplan.authoring.importing.kinds import read_kinds
from e2eplan.authoring.importing.lines import Line
from e2eplan.authoring.importing.reading import PARTS, Group, ProseCase, Sentence, parse_prose, without_numbering
from e2eplan.authoring.importing.remarks import Remark, about_comments
from e2eplan.base.source import Position, SourceFile
from e2eplan.base.yaml_writing import OneLine, dump_yaml
from e2eplan.plan.requirement_documents import Requirements
from e2eplan.steps.core.step import STEPS

_NAMED_SEGMENT = re.compile(r"`(\w[\w .-]{0,79})`(?: (.+))?")  # as `e2e list --markdown` heads a plan
_ESCAPE_OR_CODE = re.compile(r"\\([!-/:-@\[-`{-~])|`[^`]*`")
_NOT_IN_A_COMMENT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class ImportedPlan(NamedTuple):
    segment: str
    cases: int
    text: str


def draft_plans(source: SourceFile, requirements: Requirements) -> tuple[list[ImportedPlan], list[Remark]]:
    """A plan for each group of cases, and what a person should look at."""
    drafter = _Drafter(source, requirements)
    segments = {"e2e": 1}  # e2e.yaml is not a plan
    drafts = [drafter.plan(group, segments) for group in parse_prose(source.text) if group.cases]
    # What may change a case's meaning comes last, where it is seen.
    return drafts, sorted(about_comments(drafter.commented)) + sorted(dict.fromkeys(drafter.remarks))


class _Drafter:
    def __init__(self, source: SourceFile, requirements: Requirements) -> None:
        self.source = source
        self.requirements = requirements
        self.remarks: list[Remark] = []
        self.commented: list[list[Line]] = []

    def plan(self, group: Group, segments: dict[str, int]) -> ImportedPlan:
        named = _NAMED_SEGMENT.fullmatch(group.title)
        name = named[1] if named else _slug(without_numbering(group.title)) or _slug(self.source.path.stem) or "plan"
        title = named[2] if named else group.title
        parts = [_comments(group.outer_titles), self._unplaced(group.unplaced)]
        parts += [dump_yaml({"title": self._text(title)}) if title else "", "cases:\n"]
        ids: dict[str, int] = {}
        cases = [textwrap.indent(self._case(case, ids), "  ") for case in group.cases]
        return ImportedPlan(_unique(name, segments), len(cases), "".join(parts) + "\n".join(cases))

    def _case(self, case: ProseCase, ids: dict[str, int]) -> str:
        wanted = case.id or _slug(without_numbering(case.heading)) or "case"
        data: dict[str, Any] = {"id": _unique(wanted, ids)}
        if data["id"] != case.id:
            cause = f"the id `{case.id}` is repeated" if case.id else "this case has no id"
            self.remarks.append(Remark(case.line, f"{cause}; it is now `{data['id']}`"))
        parts = {part: [each for each in case.fields.get(part, ()) if each.text] for part in PARTS}
        listed = [each for each in case.fields.get("requirements", ()) if each.text]
        naming = [Sentence(case.line, [case.heading.replace(case.id, "", 1)]), *parts["what"], *parts["why"]]
        naming += [*parts["how"], *(each for part in case.fields.values() for each in part if not each.text)]
        doubted = self._doubted(case, [*naming, *parts["oracle"]], listed)
        if names := self._requirements(self._named(naming, listed), doubted):
            data["requirements"] = names
        kinds, type_remarks = self._kinds(case.fields.get("type", []))
        data |= kinds
        for part, sentences in parts.items():
            if not sentences:
                self.remarks.append(Remark(case.line, f"`{data['id']}` has no {part.capitalize()}"))
            items = [self._claim(each, doubted) if part == "oracle" else self._text(each.text) for each in sentences]
            if part == "how":  # lint takes a lone verb for a step that lacks its colon
                items = [f"{item}." if item in STEPS else item for item in items]
            items = items or [f"The {part.capitalize()} is still to be written."]
            data[part] = items if part in ("how", "oracle") else "\n".join(items)
        # A list of requirements may say more than IDs, and an unknown ID is in no other sentence.
        lists = [*listed, *(Sentence(line.number, [line.text]) for line in _requirement_lines(case))]
        said = [f"Requirements: {each.text}" for each in lists if doubted or not self._only_known_ids(each.text)]
        self._remark_on_ids_in_comments(case)
        heading = [] if without_numbering(case.heading).strip("*`:：") in ("", case.id) else [case.heading]
        return _comments([*heading, *type_remarks, *said]) + self._unplaced(case.unplaced) + dump_yaml([data])

    def _kinds(self, sentences: list[Sentence]) -> tuple[dict[str, Any], list[str]]:
        """The case's tags and flags, and as comments the types that say more."""
        read = [(each, read_kinds(self._text(each.text))) for each in sentences]
        flags = {flag: True for _, kinds in read for flag in kinds.flags}
        for each, kinds in read:
            for flag in set(kinds.doubtful) - flags.keys():
                self.remarks.append(Remark(each.line, f"`{flag}` is mentioned, and was not set: {each.text[:80]}"))
        tags = OneLine(dict.fromkeys(tag for _, kinds in read for tag in kinds.tags))
        comments = [f"Type: {each.text}" for each, kinds in read if kinds.has_remark]
        return {"tags": tags, **flags} if tags else flags, comments

    def _named(self, sentences: list[Sentence], lists: Iterable[Sentence] = ()) -> list[tuple[int, Named]]:
        """By line. The label of a list of requirements is its lead-in."""
        texts = [(each.line, f"Covers {each.text}") for each in lists]
        texts += [(each.line, each.text) for each in sentences]
        texts += [(line.number, f"Covers {line.text}") for each in sentences for line in each.requirements]
        return [(line, ids_in(text, self.requirements.finder)) for line, text in texts]

    def _doubted(self, case: ProseCase, sentences: list[Sentence], lists: list[Sentence]) -> set[str]:
        """The IDs that a range takes in, and that the case also names by themselves, perhaps as exceptions."""
        named = [each for _, each in self._named(sentences, lists)]
        claimed = {written for each in named for written in each.claimed}
        others = {written for each in named for written in each.others}
        others |= {written for line in case.unplaced for written in self.requirements.finder.mentions(line.raw)}
        in_ranges = self._spelled_out(written for written in claimed if ".." in written)
        return in_ranges & self._spelled_out(others - claimed)

    def _spelled_out(self, ids: Iterable[str]) -> set[str]:
        return {name for written in ids for name in self.requirements.expand(written)}

    def _remark_on_ids_in_comments(self, case: ProseCase) -> None:
        for line in case.unplaced:
            named = self.requirements.finder.mentions(line.raw)
            if ids := [name for name in named if name in self.requirements.defined or "-AC" in name]:
                self.remarks.append(Remark(line.number, f"only a comment names {', '.join(ids)}: {line.raw[:80]}"))

    def _claim(self, sentence: Sentence, doubted: set[str]) -> Any:
        names = self._requirements(self._named([sentence]), doubted)
        return {"that": self._text(sentence.text), "requirements": names} if names else self._text(sentence.text)

    def _requirements(self, named: list[tuple[int, Named]], doubted: set[str]) -> OneLine:
        names: list[str] = []
        for line, written in ((line, written) for line, each in named for written in each.claimed):
            problems = self.requirements.check(written, Position(self.source, line))
            self.remarks += [Remark(line, f"left as text: {problem.message}") for problem in problems]
            each = self.requirements.expand(written)
            left_out = doubted.intersection(each) if ".." in written else set()
            if left_out:
                cause = "as the case also names it apart from its range"
                self.remarks.append(Remark(line, f"not claimed, {cause}: {', '.join(sorted(left_out))}"))
            known = (name for name in each if not problems or name in self.requirements.defined)
            names += (name for name in known if name not in left_out) if problems or left_out else [written]
        claimed = self._spelled_out(names)
        for line, (_, others) in named:
            if rest := dict.fromkeys(written for written in others if self._spelled_out([written]) - claimed):
                cause = "as no lead-in such as `covers` or `对齐` comes before it"
                self.remarks.append(Remark(line, f"not claimed, {cause}: {', '.join(rest)}"))
        return OneLine(dict.fromkeys(names))

    def _only_known_ids(self, text: str) -> bool:
        names = list(self.requirements.finder.mentions(text))
        unknown = any(self.requirements.check(name, Position(self.source)) for name in names)
        return not unknown and re.split(r"[\s,，、]+", text.replace("`", "")) == names

    def _text(self, text: str) -> str:
        if self.source.path.suffix.lower() != ".txt":
            text = _ESCAPE_OR_CODE.sub(lambda found: found[1] or found[0], text)
        return text

    def _unplaced(self, lines: list[Line]) -> str:
        self.commented.append([line for line in lines if line.raw])
        return _comments(line.raw for line in lines)


def _requirement_lines(case: ProseCase) -> list[Line]:
    return [line for part in case.fields.values() for sentence in part for line in sentence.requirements]


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:60].rstrip("-")


def _unique(name: str, taken: dict[str, int]) -> str:
    """`taken` holds the last number given to each name, in lower case, since names become files."""
    unique = name
    while unique.lower() in taken:
        taken[name.lower()] += 1
        unique = f"{name}-{taken[name.lower()]}"
    taken[unique.lower()] = 1
    return unique


def _comments(lines: Iterable[str]) -> str:
    return "".join(f"# {_NOT_IN_A_COMMENT.sub(' ', line)}".rstrip() + "\n" for line in lines)
