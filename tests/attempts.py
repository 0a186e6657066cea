"""Runs many steps that fail in one launch of an app: a plugin's step runs each row, and saves what its failure said."""

import json

PASSES = "it passed"
_ATTEMPT = """
from e2eplan.api import Action, Data, Failure, Late, step

@step
class Attempt(Action):
    attempt: Late[list[Data]]
    default_seconds = None

    async def run(self, context):
        try:
            await context.perform(self.attempt.raw)
            said = "it passed"
        except Failure as failure:
            said = str(failure)
        context.save("said", [*context.names.get("said", []), said])
"""


def check_rows(project, app, rows):
    """Each row is some steps, and what their failure must say."""
    project.write("attempt.py", _ATTEMPT)
    project.write("e2e.yaml", "plugins: [attempt.py]")
    how = "".join(f"      - attempt: [{steps}]\n" for steps, _ in rows)
    result = project.run_plan(
        f"{app}cases:\n  - id: rows\n    what: Steps fail.\n    why: To say why.\n"
        f"    how:\n{how}      - {{write: '${{{{ plan_dir }}}}/said.json', with: '${{{{ said }}}}', outside: true}}\n"
        f"    oracle: [{{that: Each ran., expect: [{{expr: said, length: {len(rows)}}}]}}]\n"
    )
    assert result.status == 0, result
    said = json.loads((project.root / "plans/said.json").read_text())
    wrong = [f"{steps}: {text}" for (steps, says), text in zip(rows, said, strict=True) if says not in text]
    assert not wrong, "\n".join(wrong)
    return result
