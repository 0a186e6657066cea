"""What rests on unread text cannot tell. `plans/host/partial-text.yaml` has more."""

from harness import case_text

WRITES = """{run: [python3, -c, "open('a.json', 'w', encoding='latin-1').write('[\\"café\\"]')"]}"""
READS = f"{WRITES}, {{file: a.json, as: text, save: kept}}"
ATTACHES = """{request: "POST ${{ fixtures.llm.url }}/v1/responses", with: {model: m, input: [
      {role: user, content: [{type: input_text, text: Read it}, {type: input_file, file_data: TUFSS0VS}]}]}}"""


def test_a_search_that_may_have_missed_something_fails(project):
    model = "{llm: {model: {turns: [{say: Done.}]}}}"
    project.write("plans/kept.txt", '["caf\ufffd"]')
    cases = [
        case_text("parsed", WRITES, "{file: a.json, pick: '[0]', length: 4}"),
        case_text("around-it", WRITES, "{file: a.json, length: 1}"),
        case_text("pick", READS, """{expr: kept, pick: "contains(@, 'é')", equals: false}"""),
        case_text("expression", READS, """{expr: "'é' not in kept", equals: true}"""),
        case_text("golden", READS, "{expr: kept, golden: kept.txt}"),
        case_text("attached", ATTACHES, "{fixture: llm, pick: 'requests[0].user', not: {contains: X}}", fixtures=model),
        case_text("found", READS, """{expr: "'caf' in kept", equals: true}"""),
    ]
    result = project.run_plan("cases:\n" + "".join(cases).replace("expect:", "within: 0ms, expect:"))
    untold = [case["id"] for case in result.run["cases"] if "ignore[partial-text]" in str(case.get("failure"))]
    assert untold == ["parsed", "pick", "expression", "golden", "attached"], result
    assert (result.verdicts["around-it"], result.verdicts["found"]) == ("passed", "passed"), result


def test_what_an_app_printed_first_is_not_taken_for_absent(project):
    app = """app: {stdio: [python3, -c, "import sys; print('MARKER', 'x' * 2**22, 'end', file=sys.stderr); input()"]}"""
    result = project.run_plan(
        f"{app}\ncases:\n" + case_text("a", "{log: , contains: end}", "{log: , not: {contains: MARKER}, within: 1s}")
    )
    assert result.status == 1 and "only the last megabyte" in result.output, result


def test_an_unknown_encoding_is_refused(project):
    result = project.run_plan("cases:\n" + case_text("a", expect="{file: a, encoding: base64, equals: a}"))
    assert result.status == 2 and "unknown encoding `base64`" in result.output, result


def test_a_negative_on_a_tools_text_cannot_tell_of_an_embedded_resource(project):
    content = "[{type: text, text: Read it}, {type: resource, resource: {uri: 'notes://a', text: MARKER}}]"
    client = "['python3', plan_dir ~ '/../tools/mcp_client.py', 'read', '{}', fixtures.s.command] + fixtures.s.args"
    calls = '{run: "${{ ' + client + ' }}"}'
    case = case_text("a", calls, "{fixture: s, pick: 'calls[0].text', not: {contains: MARKER}, within: 0ms}")
    result = project.run_plan(
        f"fixtures: {{s: {{mcp: {{tools: {{read: {{result: {{content: {content}}}}}}}}}}}}}\ncases:\n{case}"
    )
    assert result.status == 1 and "leaves out an embedded resource" in result.output, result
