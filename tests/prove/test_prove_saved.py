"""Under `prove`, a claim about a saved value counts only if another value of the same shape fails it."""

import json

import pytest
from harness import case_text

SAVES = """{run: [echo, 3 a], save: r}, {expr: "{'n': r.stdout[:9] | int(3), 'tags': r.stdout.split()}", save: data}"""
CLAIMS = {
    "{expr: r.stdout, contains: 3 a}": "proven",
    "{expr: r.exit_code, equals: 0}": "proven",
    "{expr: r.stdout, not: {contains: error}}": "proven",
    "{expr: r.exit_code, gte: 0}": "proven",
    "{expr: data.n, lt: 100}": "proven",
    "{expr: data.tags, not: {contains: z}}": "proven",
    "{expr: data.tags, length: 2}": "proven",
    "{expr: r.stdout, equals: '${{ r.stdout }}'}": "proves nothing",
    "{expr: 'data.tags[1]', equals: '${{ r.stdout.split()[1] }}'}": "proves nothing",
    "{expr: data.n is number, equals: true}": "proves nothing",
}


@pytest.mark.fast
def test_each_claim_gets_its_outcome(project):
    cases = [case_text(f"claim-{number}", SAVES, claim) for number, claim in enumerate(CLAIMS)]
    project.write("plans/plan.yaml", "cases:\n" + "".join(cases))
    result = project.e2e("prove", "--json", "--workers", 2)

    assert result.status == 1, result
    assert dict(zip(CLAIMS, (case["outcome"] for case in json.loads(result.stdout)["cases"]), strict=True)) == CLAIMS
