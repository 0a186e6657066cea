"""A kind of app that a plugin declares."""

import json
import subprocess
import sys

import pytest
from harness import case_text, one_case

pytestmark = pytest.mark.fast

PLUGIN = """
import sys

from e2eplan.api import Action, AppSpec, ProgramApp, Text, app, step

class PythonApp(ProgramApp):
    async def start(self):
        process = await self.launch([sys.executable, "-u", "-c", self.spec.argument, self.spec.web])
        await process.started_up()

@app
class Code(AppSpec):
    kind = "KIND"
    runs_as = PythonApp
    program = "no-such-interpreter"

    KIND: Text
    web: Text = "plain"

@step
class Enter(Action):
    enter: Text
    needs = "app"

    async def run(self, context):
        context.app.process.stdin.write(f"{self.enter}\\n".encode())
"""
ECHO = json.dumps("import sys\nfor line in sys.stdin: print(sys.argv[1], eval(line))\nprint('goodbye')")


def with_plugin(project, kind="code"):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", PLUGIN.replace("KIND", kind))


def test_it_is_started_restarted_and_watched_by_several_workers(project):
    with_plugin(project)
    cases = [
        case_text("passed-answers", "{enter: 6 * 7}", "{log: , contains: fancy 42}"),
        case_text("passed-quits", "{restart: quit}, {enter: 1 + 1}", r"{log: , matches: 'goodbye\s+fancy 2'}"),
        case_text("failed-crashes  # says: exited with code 7", "{enter: exit(7)}", "{log: , contains: fancy}"),
    ]
    # `web` is one of its keys here, and no second kind.
    plan = project.write("plans/plan.yaml", f"app: {{code: {ECHO}, web: fancy}}\ncases:\n{''.join(cases)}")
    project.check_plan(plan, "--workers", 2)


def test_it_wins_the_name_of_a_built_in_kind(project):
    with_plugin(project, "electron")
    result = project.run_plan(f"app: {{electron: {ECHO}}}\n" + one_case("{enter: 2 + 3}", "{log: , contains: plain 5}"))
    assert result.verdicts == {"a": "passed"}, result


@pytest.mark.parametrize(
    ("app", "how", "says"),
    [
        ("{cod: pass}", "", "did you mean `code`?"),
        ("{code: pass, size: [80, 24]}", "", "`size` is only for a `terminal` app"),
        ("{code: pass, stdio: [cat]}", "", "exactly one of"),
        ("{code: pass}", "{click: save}", "`click` needs an Electron or web app"),
    ],
)
def test_lint_reads_its_declaration(project, app, how, says):
    with_plugin(project)
    project.write("plans/plan.yaml", f"app: {app}\n" + one_case(how, "{log: , contains: a}"))
    result = project.e2e("lint")
    assert result.status == 2 and says in result.output, result


def test_the_schema_the_reference_and_the_doctor_read_its_declaration(project):
    with_plugin(project)
    assert '"code"' in project.e2e("schema").stdout
    explain = "from e2eplan.authoring.mcp_server import tools, topics\n"
    explain += "print(topics.explain(tools.HelpCall(topic='code')).text)"
    project.write("plans/plan.yaml", "app: {code: pass}\n" + one_case("", "{log: , contains: a}"))
    helped = subprocess.run(
        [sys.executable, "-c", explain], cwd=project.root, capture_output=True, text=True, check=False
    )
    assert "The code app" in helped.stdout, helped.stderr
    doctor = project.e2e("doctor")
    assert doctor.status == 3 and "the `code` app needs `no-such-interpreter`" in doctor.stdout, doctor


def test_a_kind_that_names_no_field_is_refused_at_its_line(project):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", PLUGIN.replace("KIND:", "other:"))
    result = project.e2e("lint")
    assert result.status == 2 and "mine.py:" in result.output and "name of one of its fields" in result.output, result
