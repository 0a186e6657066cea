"""Claims that need a real page."""

from harness import case_text

from e2eplan.steps.core.step import STEPS

FLASH = (
    "setTimeout(() => { const p = document.body.appendChild(document.createElement('p')); p.dataset.testid = 'boom';"
    " p.textContent = 'x'; requestAnimationFrame(() => requestAnimationFrame(() => p.remove())); }, 700), true"
)
STEADY = "state: '1', equals: 1"
FAILING = {
    "is-false": ("{eval: \"document.title === 'Saved'\"}", "it yields false"),
    "is-null": ("{eval: \"document.querySelector('#none')\"}", "nothing judges what `eval` yields"),
    "one-frame": (f'{{eval: "{FLASH}"}}, {{{STEADY}, stays: 3s, fail_if: {{visible: boom}}}}', "`fail_if` holds"),
    "several": (f"{{{STEADY}, fail_if: {{visible: row}}}}", "2 elements match"),
}
SOUND = [
    "{eval: 1 === 1}",
    "{eval: \"if (!document.body) throw new Error('no body')\"}",
    f"{{{STEADY}, fail_if: [{{text: none, equals: x}}, {{visible: {{testid: a, in: none}}}}]}}",
]


def _fields_are(probe, shape, pick="[0]"):
    fields = ", ".join(sorted(shape))
    return f"{{{probe}, pick: 'sort(keys({pick}))', equals: [{fields}]}}"


def test_bare_scripts_and_alarms(project):
    cases = [case_text(name, expect=expect) for name, (expect, _) in FAILING.items()]
    oracle = ", ".join(f"{{that: It holds., expect: [{expect}]}}" for expect in SOUND)
    cases.append(f"  - {{id: sound, what: w, why: y, how: [], oracle: [{oracle}]}}\n")
    result = project.run_plan("app: {electron: ../app}\nstrict: true\ncases:\n" + "".join(cases))
    assert result.case("sound")["verdict"] == "passed", result
    for name, (_, says) in FAILING.items():
        failure = result.case(name)["failure"]
        assert says in "\n".join([failure["message"], *failure["details"]]), result


def test_lint_knows_the_fields_that_probes_really_yield(project):
    shapes = {verb: STEPS[verb].value_shape for verb in ("windows", "console", "network", "native", "box")}
    script = "console.log(1), confirm('a'), fetch('${{ fixtures.api.url }}/a', {mode: 'no-cors'}).then(() => 1)"
    probes = [
        *(_fields_are(f"{verb}: ", shapes[verb][0]) for verb in ("windows", "console", "network")),
        _fields_are("native: ", shapes["native"], "@"),
        _fields_are("native: ", shapes["native"]["dialogs"][0], "dialogs[0]"),
        _fields_are("box: status", shapes["box"], "@"),
    ]
    case = case_text("a", f'{{answer: confirm, with: true}}, {{eval: "{script}"}}', ", ".join(probes))
    result = project.run_plan(
        f"app: {{electron: ../app}}\nfixtures: {{api: {{http: {{routes: {{/a: {{}}}}}}}}}}\ncases:\n{case}"
    )
    assert result.status == 0, result
