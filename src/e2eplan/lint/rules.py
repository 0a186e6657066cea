"""The rules by name, and the comment that silences one."""

from collections.abc import Iterable

from e2eplan.base.errors import Problem, unknown
from e2eplan.base.source import SILENCE, Position, SourceFile, rules_in

# A plan that breaks one of these cannot be run, so they cannot be silenced.
STRUCTURAL = {
    "syntax": "The file is not valid YAML, or not UTF-8.",
    "limit": "The file is past a limit of size, nesting or growth.",
    "unquoted": "YAML would silently drop a value: a tag, or text after `#`.",
    "repeated-key": "A mapping has a key twice.",
    "unknown-key": "A key, verb or kind does not exist.",
    "missing-key": "A required key is missing.",
    "invalid": "A value is of the wrong kind, or is a bad duration, pick, pattern or schema.",
    "bad-expression": "An expression does not parse, or names a filter that does not exist.",
    "repeated-id": "Two cases of a plan, two claims of a case or two segments have one name, or two fixtures one host.",
    "unknown-app": "`app`, `home`, `start` or `stop` names no app, or a step needs another kind of app.",
    "unknown-state": "`from` names no state, or states start from each other in a circle.",
    "unknown-flow": "`use` names no flow, or gives it the wrong params.",
    "unknown-target": "`target` names none of the plan's `targets`, or gives it the wrong params.",
    "recursive-flow": "A flow calls itself, or a named target names itself.",
    "misplaced": "An action stands where only probes may, or a case of a shared session has its own set-up.",
    "plugin": "A plugin does not load.",
    "no-reason": "`skip`, `manual`, `known`, `elsewhere` or a silenced rule gives no reason.",
}
# `e2e run` refuses a plan that breaks one of these too.
ERRORS = {
    "unknown-name": "A name, a variable or a secret is not defined, or is used before it is saved.",
    "unknown-fixture": "No fixture has that name, or it does not give that value.",
    "unknown-field": "A pick or a matcher does not fit the fields of a fixture's view or of a built-in step's value.",
    "impossible-value": "A field of a built-in view, or `platform`, is compared with a value that it never has.",
    "unknown-keyword": "A JSON Schema has a misspelt keyword, or none that demands anything.",
    "unknown-claim": "`verify` or `known` names no claim of the case.",
    "unknown-gate": "`release` names a gate at which nothing is held.",
    "unknown-requirement": "No requirements document defines the ID.",
    "repeated-requirement": "Two places define one requirement ID.",
    "no-requirements": "A requirements document defines no ID.",
    "asserts-nothing": "A probe has no matcher and no `save`, or a claim has no matcher at all.",
    "always-holds": "A matcher holds whatever the content is, as `exists: true` does on a picture or a list.",
    "unlikely-value": "A method, `platform` or `arch` is compared with a value that it hardly ever has.",
    "taken-literally": "Text looks like an expression, a pattern, a column or a shell's operator, but is none.",
    "selector-as-testid": "A test id looks like a CSS selector.",
    "name-as-testid": "A named target is written without `target`, and so is read as a test id.",
    "unused-param": "A named target does not use one of its `params`, so it finds more than it seems to.",
}
# A check that cannot tell, for one of these reasons, fails its case.
DOUBTS = {
    "absent-key": "A check names a key that none of the objects has, while one has it further in, or spelt otherwise.",
    "wrong-type": "A check for absence, a filter or a schema's keyword meets only values of another type.",
    "near-miss": "A check for absence holds only by a detail, such as a line end, an extra key or nested text.",
    "idle-fail-if": "A `fail_if` probe could not be read, or its matcher does not apply to its value.",
    "partial-text": "A check rests on a value of which a part could not be read, or is kept elsewhere.",
    "no-answer": "A check for absence meets an error, a blank screen or a connection that has closed.",
    "found-elsewhere": "What should be absent is in a frame, a side request, another process or a terminal's history.",
    "not-accepted": "An `upload` gives a file that the input's `accept` rules out.",
}
# Only `e2e lint` reports these.
ADVICE = {
    "missing-file": "A file that is named is not there.",
    "unknown-tool": "A model's turn names a tool that is nearly, but not, one of an MCP fixture's.",
    "unreleased-gate": "A reply is held at a gate that no step releases.",
    "literal-secret": "The file holds what looks like a real key, or the value of one of `secrets`.",
    "unowned-cassette": "No case names this cassette.",
}
# These are suspicious, but no proof of a fault.
WARNINGS = {
    "lost-colon": "A sentence among real steps starts with a verb, as a step that lost its colon does.",
    "unjudged-value": "A claim reads a value and has no matcher for it.",
    "ignored-keyword": "A JSON Schema has a keyword that the validator ignores.",
    "partial-picture": "Much of the element that `pixels` compares is clipped away, or a canvas in it is painted over.",
}
RULES = STRUCTURAL | ERRORS | DOUBTS | ADVICE | WARNINGS


def silence_problems(source: SourceFile) -> Iterable[Problem]:
    for number, line in enumerate(source.lines if "e2e:" in source.text else (), 1):
        if comment := SILENCE.search(line):
            at = Position(source, number, comment.start() + 1, len(comment[0]))
            if not comment[2].strip():
                yield Problem(at, "no-reason", "say why, as in `# e2e: ignore[RULE] REASON`")
            for rule in rules_in(comment) - RULES.keys():
                yield Problem(at, "invalid", unknown("rule", rule, RULES))
            for rule in rules_in(comment) & STRUCTURAL.keys():
                yield Problem(at, "invalid", f"`{rule}` cannot be silenced, as the plan could not run")


def is_silenced(problem: Problem) -> bool:
    return problem.rule not in STRUCTURAL and problem.at.silences(problem.rule)
