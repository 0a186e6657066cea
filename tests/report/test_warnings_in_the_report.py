from harness import case_text

SAID = "JSON Schema ignores the keyword <b>eror"  # its backticks are shown as code


def test_the_overview_and_the_case_show_a_warning_as_text(project):
    warned = project.run_plan("cases:\n" + case_text("a", expect="{expr: '1', schema: {type: number, '<b>eror': 1}}"))
    how = f"{{text: warned, contains: '{SAID}'}}, {{click: warned}}"
    case = case_text("shown", how, f"{{text: warning, contains: '{SAID}'}}")
    result = project.run_plan(f"app: {{web: '{(warned.evidence / 'report.html').as_uri()}'}}\ncases:\n{case}")
    assert result.verdicts == {"shown": "passed"}, result
