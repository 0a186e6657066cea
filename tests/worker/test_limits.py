"""Input past each limit is refused, by a command whose memory and processor time are capped."""

import json
import resource
import subprocess

import pytest
from harness import E2E, Result, case_text

MEMORY_BYTES = 2 * 2**30
PROCESSOR_SECONDS = 60


def capped(project, *args):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    options = {"cwd": project.root, "env": project.env | {"MALLOC_ARENA_MAX": "2"}, "timeout": 300, "preexec_fn": cap}
    done = subprocess.run([*E2E, *args], capture_output=True, text=True, **options)
    return Result(done, project.root / "evidence/latest")


def with_matrix(name, keys, values):
    return case_text(name, matrix=json.dumps({f"k{key}": list(values) for key in range(keys)}))


def flows(depth, calls):
    chain = "".join(f"  f{n}: {{steps: [{', '.join([f'{{use: f{n + 1}}}'] * calls)}]}}\n" for n in range(depth))
    return f"flows:\n{chain}  f{depth}: {{steps: [{{expr: '1', equals: 1}}]}}\ncases:\n" + case_text("a", "{use: f0}")


def matching(pattern):
    return "cases:\n" + case_text("a", "", f"{{expr: '\"a\"', matches: '{pattern}'}}")


def aliases(first, holder):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {holder % ', '.join([f'*a{n}'] * 9)}\n" for n in range(30)
    )


REFUSED = {
    "size": (lambda: "# " + "x" * 21 * 2**20, "larger than 20 MB"),
    "lists": (lambda: "a: " + "[" * 100 + "]" * 100, "nested deeper than 64"),
    "brackets-only": (lambda: "a: " + "[" * 1_000_000, "nest"),  # in our words or the scanner's
    "tag": (lambda: "a: !%c0%80 b", "bad `%` escapes"),
    "blocks": (lambda: "- " * 1_000_000 + "x", "nested deeper than 64"),
    "aliases": (lambda: aliases("[x]", "[%s]"), "more than 2,000,000 values"),
    "merges": (lambda: aliases("{x: 1}", "{<<: [%s]}"), "more than 2,000,000 values"),
    "long-aliases": (lambda: aliases("x" * 2**20, "[%s]"), "more than 2,000,000 values"),
    "deep-aliases": (lambda: "- &a [x]\n" + "- &a [*a]\n" * 100, "nested deeper than 64"),
    "matrix": (lambda: "cases:\n" + with_matrix("a", 60, range(10)), "more than 1,000 cases"),
    "matrices": (lambda: "cases:\n" + "".join(with_matrix(n, 3, range(10)) for n in range(2000)), "100,000 cases"),
    "labels": (lambda: "cases:\n" + with_matrix("a", 3, [f"{n}" * 10**5 + "x" for n in range(10)]), "an id of more"),
    "each": (lambda: "cases:\n" + case_text("a", f"{{each: {[0] * 10_001}, do: [{{remove: x}}]}}"), "10000"),
    "flows": (lambda: flows(45, 9), "has more than 1,000,000 steps"),
    "flow-depth": (lambda: flows(3000, 1), "more than 50 deep"),
    "expression": (lambda: "cases:\n" + case_text("a", "", f"{{expr: {'1+' * 6000}1, equals: 1}}"), "longer than"),
    "brackets": (lambda: "cases:\n" + case_text("a", "", f"{{expr: '{'(' * 4000}', equals: 1}}"), "too deeply"),
    "repeats": (lambda: matching("((a{9999}){9999}){9999}"), "with its repeats written out"),
    "pluses": (lambda: matching("(" * 40 + "a" + "b)+" * 40), "with its repeats written out"),
}


def test_files_past_a_limit_are_refused_each_at_its_place(project):
    names = [f"plans/{name}.yaml" for name in REFUSED]
    for name, (text, _) in zip(names, REFUSED.values(), strict=True):
        (project.root / name).parent.mkdir(exist_ok=True)
        (project.root / name).write_text(text())
    result = capped(project, "lint", "--json", *names)

    assert result.status == 2, result.output[:2000]
    problems = json.loads(result.stdout)
    for name, (_, says) in zip(names, REFUSED.values(), strict=True):
        said = [problem["message"][:200] for problem in problems if problem["file"] == name]
        assert any(says in message for message in said), (name, said[:3])


BIG = "('x' * 5000000)"
TOO_LARGE = [
    "'x' * 10**12",
    "[[0] * 9999] * 9999",
    "9**(9**9)",
    "'%9999999999d' % 1",
    "'%.*f' % (2000000000, 1.0)",
    "'%9999999999d' | format(1)",
    f"('%(a)s' * 100000) % {{'a': {BIG}}}",
    f"{BIG} | replace('x', {BIG})",
    f"{BIG}.replace('', {BIG})",
    f"range(100000) | join({BIG})",
    f"{BIG}.join({BIG})",
    "range(100000) | map('replace', '1', 'y' * 1000000) | list",
    " ~ ".join(["big"] * 1000),
    " + ".join(["big"] * 40),
    f"[{', '.join(['big'] * 1000)}] | string",
    f"dict({', '.join(f'a{n}=big.upper()' for n in range(500))})",
    "'\"'" + " | tojson" * 60,
    "[[1]] | tojson(indent=10**10)",
    "1 | round(-10**10)",
    "([[1]] * 1000000) | sum(start=[])",
    f"{BIG}.strip('y' * 5000000 + 'x')",
]
SLOW_TEXT = "{expr: \"'a' * 60 ~ '!'\", "
FAILING = {
    **{f"large-{n}": (f"{{expr: {json.dumps(text)}, exists: true}}", "too large") for n, text in enumerate(TOO_LARGE)},
    "range": ("{expr: 'range(10**12)', exists: true}", "Range too big"),
    "padding": ("{expr: '\"x\".ljust(10**12)', exists: true}", "unsafe"),
    "spin": ("{expr: 'range(100000) | select(\"in\", [-1] * 1000000) | list', exists: true}", "takes more than 2s"),
    "doubling-text": ("{each: '${{ range(60) }}', do: [{use: same, with: {x: '${{ big }}${{ big }}'}}]}", "too large"),
    "doubling-list": ("{each: '${{ range(60) }}', do: [{expr: '[big, big]', save: big}]}", "too large"),
    "doubling-pick": (f"{{expr: big, pick: '{' | '.join(['[@, @]'] * 60)}', equals: 1}}", "too large"),
    "joining-pick": ("{expr: \"[big, ['x'] * 99999]\", pick: 'join([0], [1])', equals: 1}", "too large"),
    "pattern": (SLOW_TEXT + "matches: '^(a|aa)+$'}", "took more than 1s"),
    "schema-pattern": (SLOW_TEXT + "schema: {pattern: '^(a|aa)+$'}}", "took more than 1s"),
    "schema-keys": (
        "{expr: \"{'a' * 60 ~ 'b': 1}\", schema: {additionalProperties: false, patternProperties: {'^(a|aa)+$': {}}}}",
        "took more than 1s",
    ),
    "each": ("{each: '${{ range(10001) }}', do: [{remove: x}]}", "10000"),
    "computed-flow": ("{use: again}", "nested more than 100 deep"),
}
LOOPS = "{each: '${{ range(9999) }}', do: [{each: '${{ range(9999) }}', do: [{expr: '1', equals: 1}]}]}"


@pytest.mark.slow(seconds=20)
def test_what_grows_or_spins_in_a_run_fails_its_own_case(project):
    plan = f'setup: [{{expr: "{BIG}", save: big}}]\nflows:\n  again: {{steps: [{{use: "${{{{ \'again\' }}}}"}}]}}\n'
    plan += "  same: {params: [x], steps: [{expr: x, save: big}]}\ncases:\n"
    plan += "".join(case_text(f"failed-{name}", how) for name, (how, _) in FAILING.items())
    plan += case_text("failed-loops", LOOPS, timeout="1s") + case_text("failed-claim", "", LOOPS)
    project.write("plans/plan.yaml", plan)
    result = capped(project, "run", "--workers", "1")

    wanted = {name: says for name, (_, says) in FAILING.items()}
    wanted |= {"loops": "ran out of its 1s", "claim": "more than 10,000 rounds"}
    reasons = {name: result.case(f"failed-{name}")["reason"] or "" for name in wanted}
    assert {name: reason[-200:] for name, reason in reasons.items() if wanted[name] not in reason} == {}
    assert set(result.verdicts.values()) == {"failed"}


def test_what_is_large_but_within_the_limits_passes(project):
    (project.root / "large.txt").write_text("Ab " * 4_000_000)
    steps = "{use: f0}, {file: '${{ project_dir }}/large.txt', save: text}"
    holds = "{expr: \"(text | lower | trim | replace('a', 'c') ~ '!') | length\", equals: 12000000}"
    holds += ", {expr: \"'%05d %s' % (7, range(100000) | map('string') | join(',') | length)\", equals: 00007 588889}"
    holds += ", {expr: \"'1-2'\", not: {matches: '(([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}) ){20}'}}"
    project.write("e2e.yaml", "plans: plans\n")
    project.write("plans/plan.yaml", flows(49, 1) + case_text("large", steps, holds))

    assert capped(project, "run", "--workers", "1").verdicts == {"a": "passed", "large": "passed"}
