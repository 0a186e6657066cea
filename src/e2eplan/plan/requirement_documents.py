"""Reads the documents that define requirement IDs."""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from e2eplan.base import limits
from e2eplan.base.errors import PlanError, Problem, UsageError, nearest
from e2eplan.base.source import Map, Position, Seq, SourceFile
from e2eplan.base.spec import Spec, Text, Texts
from e2eplan.base.walking import Deadline, find
from e2eplan.base.yaml_file import load_yaml, read_source
from e2eplan.language.patterns import Pattern
from e2eplan.plan.requirement_ids import (
    LOOK_ALIKE_SPACES,
    TERMINAL_CODES,
    IdFinder,
    number_of,
    spans,
    spell_out,
    split_criterion,
)

# What may stand before an ID that still starts its line: markup, a check box, an anchor, a section number.
_DECORATION = re.compile(r"(?:\[[ xX]\]|<[^<>]{1,200}>|[0-9]+(?:\.[0-9]+)*[.)、]?\s|[\s*_`\[(（【\u200b])*")
_TITLE_KEYS = ("title", "name", "summary", "text", "description")


class RequirementsSpec(Spec):
    """The documents that define requirement IDs. A path or a list of paths stands for `documents`."""

    shorthand: ClassVar[str] = "documents"
    takes_expressions = False

    documents: Texts
    """Markdown or YAML files, or globs of them."""
    pattern: Pattern | None = None
    """A regular expression for a requirement's ID, if it is not like `WB-CORE-001`. A criterion adds `-AC<number>`."""
    elsewhere: dict[str, Text] = {}
    """IDs that another layer of tests covers, each with the reason. A requirement includes its criteria."""


class Definition(NamedTuple):
    id: str
    title: str
    at: Position
    kind: str  # two definitions of one kind clash; a table that lists what the headings define does not


@dataclass
class Requirements:
    finder: IdFinder = field(default_factory=IdFinder)
    defined: dict[str, Definition] = field(default_factory=dict)
    elsewhere: dict[str, str] = field(default_factory=dict)
    paths: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def criteria(self) -> dict[str, list[str]]:
        """The criteria of each requirement, by number."""
        found: dict[str, list[str]] = {}
        for name in sorted(self.defined, key=number_of):
            if criterion := split_criterion(name):
                found.setdefault(criterion[0], []).append(name)
        return found

    def expand(self, written: str) -> list[str]:
        return spell_out(written, self.criteria if self.defined else None)

    def check(self, written: str, at: Position) -> list[Problem]:
        if not self.defined:
            return []
        parts = spans(written)
        messages = [
            f"the range `{written}` runs backwards" for first, last in parts if number_of(first) > number_of(last)
        ]
        named = dict.fromkeys(name for part in parts for name in part)
        messages += [self._unknown(name) for name in named if name not in self.defined]
        return [Problem(at, "unknown-requirement", message) for message in messages]

    def _unknown(self, name: str) -> str:
        owner = (split_criterion(name) or (name,))[0]
        if siblings := self.criteria.get(owner):
            return f"unknown requirement `{name}`; the criteria of {owner} are {', '.join(siblings[:12])}"
        close = nearest(name, self.defined)
        return f"unknown requirement `{name}`; " + (f"did you mean `{close}`?" if close else "no document defines it")

    def define(self, new: Definition) -> None:
        old = self.defined.setdefault(new.id, new)
        if old.kind == new.kind and old.title and new.title and old.title != new.title:
            message = f"`{new.id}` is already defined at {old.at}; to only mention it, put a word before it"
            self.problems.append(Problem(new.at, "repeated-requirement", message))
        elif not old.title or (new.kind == "heading" and old.kind != "heading"):
            self.defined[new.id] = new


def load_requirements(spec: RequirementsSpec | None, named_at: Position | None = None) -> Requirements:
    """`named_at` is where `requirements:` stands: a bare list of documents does not remember its file."""
    if spec is None:
        return Requirements()
    at = spec.at("documents") or named_at or Position(SourceFile(Path("e2e.yaml").absolute()))
    found = Requirements(IdFinder(spec.pattern))
    for written in spec.documents:
        paths = _documents(at.folder, written)
        if not paths:
            found.problems.append(Problem(at, "missing-file", f"no requirements document matches `{written}`"))
        elif new := [path for path in paths if path not in found.paths]:
            _read_all(found, new, written, at)
    reasons = spec._source.get("elsewhere") if spec._source else None
    for written, reason in spec.elsewhere.items():
        key_at = reasons.key_at[written] if isinstance(reasons, Map) else at
        found.problems += found.check(written, key_at)
        if not reason.strip():
            found.problems.append(Problem(key_at, "no-reason", f"say where `{written}` is covered"))
        found.elsewhere |= dict.fromkeys(found.expand(written), reason)
    return found


def _documents(folder: Path, written: str) -> list[Path]:
    if (folder / written).is_file():
        return [(folder / written).resolve()]
    pattern = str(Path(glob.escape(written), "**", "*.md")) if (folder / written).is_dir() else written
    matches = find(pattern, folder, Deadline(limits.WALK_SECONDS))
    if matches.unseen:
        raise UsageError(f"requirements documents may be missed: {matches.unseen}")
    return sorted({path.resolve() for path in matches.files})


def _read_all(found: Requirements, paths: list[Path], written: str, at: Position) -> None:
    found.paths += paths
    definitions: list[Definition] = []
    try:
        for path in paths:
            source = read_source(path)
            if path.suffix.lower() in (".yaml", ".yml", ".json"):
                definitions += _in_yaml(load_yaml(source, templates=False), found.finder)
            else:
                definitions += _in_markdown(source, found.finder)
        if not definitions:
            message = (
                f"`{written}` defines no ID; start a heading, a list item or a table row with one, or set `pattern`"
            )
            found.problems.append(Problem(at, "no-requirements", message))
    except PlanError as error:
        found.problems += error.problems
    except TimeoutError:
        message = f"`pattern` took more than {limits.PATTERN_SECONDS:g}s on `{written}`; simplify it"
        found.problems.append(Problem(at, "limit", message))
    for definition in definitions:
        found.define(definition)


def _definition(text: str, at: Position, kind: str, finder: IdFinder) -> Definition | None:
    text = TERMINAL_CODES.sub("", text)
    decoration = _DECORATION.match(text)
    if not (found := finder.leading(text) or finder.leading(text[decoration.end() if decoration else 0 :])):
        return None
    rest = re.sub(r"\*\*|`|(?<=\])\([^()\s]*\)|</(?:a|b|code|span|strong)>", "", found[1])
    if split_criterion(found[0]) and re.match(r" ?(/|\.\.|、|至) ?AC[0-9]", rest):
        return None  # several criteria at once are a mention
    return Definition(found[0], " ".join(rest.split()).lstrip(" *_])）】:：.、|—–-"), at, kind)


def _in_markdown(source: SourceFile, finder: IdFinder) -> Iterator[Definition]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING}).enable("table").disable("inline")
    tokens = parser.parse(TERMINAL_CODES.sub("", source.text).translate(LOOK_ALIKE_SPACES))
    table = ""
    for index, token in enumerate(tokens):
        at = Position(source, token.map[0] + 1 if token.map else 1)
        starts: list[tuple[str, Position, str]] = []
        if token.level >= 2 * limits.NESTING - 2:
            raise PlanError(Problem(at, "limit", f"lists are nested deeper than {limits.NESTING - 1} levels"))
        if token.type == "table_open":
            table = f"table at {at}"
        elif token.type == "heading_open":
            starts = [(tokens[index + 1].content, at, "heading")]
        elif token.type == "tr_open":
            second = tokens[index + 5].content if tokens[index + 4].type in ("td_open", "th_open") else ""
            starts = [(f"{tokens[index + 2].content} {second}", at, table)]
        elif token.type == "paragraph_open":
            # Markdown has no `•` lists, but text that comes from a word processor does.
            first, *bullets = re.split(r"(?m)^[ \t]*•", tokens[index + 1].content)
            if index and tokens[index - 1].type == "list_item_open":
                starts = [(first, at, "item")]
            line = at.line + first.count("\n")
            for bullet in bullets:
                starts.append((bullet, Position(source, line), "item"))
                line += bullet.count("\n")
        yield from filter(None, (_definition(*start, finder) for start in starts))


def _in_yaml(value: Any, finder: IdFinder) -> Iterator[Definition]:
    """An ID is defined by a key, by the value of `id`, or by a list item that starts with it and says more."""
    if isinstance(value, Seq):
        for item, at in zip(value, value.value_at, strict=True):
            if isinstance(item, str) and (found := _definition(item, at, "yaml", finder)) and found.title:
                yield found
            yield from _in_yaml(item, finder)
    elif isinstance(value, Map):
        for key, item in value.items():
            own = key.lower() == "id" and isinstance(item, str)
            if found := _definition(item if own else key, value.key_at[key], "yaml", finder):
                yield found._replace(title=found.title or _title(value if own else item))
            yield from _in_yaml(item, finder)


def _title(value: Any) -> str:
    if isinstance(value, Map):
        by_lower = {key.lower(): item for key, item in value.items()}
        value = next((by_lower[key] for key in _TITLE_KEYS if key in by_lower), "")
    return " ".join(value.split()) if isinstance(value, str) else ""
