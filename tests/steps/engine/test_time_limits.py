"""A comparison ends with its step, and a wait leaves time for the fixture that it waits on."""

import asyncio
import json
import time

import pytest
from harness import case_text

from e2eplan.base.errors import NotYet
from e2eplan.steps.core.waiting import Changes, until


@pytest.mark.slow(seconds=6)
def test_a_comparison_that_would_take_hours_ends_with_its_step(project):
    doubling = {f"d{level}": {"allOf": [{"$ref": f"#/$defs/d{level + 1}"}] * 2} for level in range(40)}
    schema = json.dumps({"$ref": "#/$defs/d0", "$defs": doubling | {"d40": {"type": "number"}}})
    many = "range(90000) | list"
    expects = {
        "schema": f"{{expr: '1', schema: {schema}, within: 0ms}}",
        "lists": f"{{expr: '{many}', contains: '${{{{ {many} }}}}', within: 0ms}}",
    }
    result = project.run_plan("cases:\n" + "".join(case_text(name, expect=one) for name, one in expects.items()))
    for name in expects:
        assert "the comparison did not finish within the step's time limit" in result.case(name)["reason"], result


def test_a_costly_probe_is_not_tried_again_at_every_change():
    changes, answered, tries = Changes(), [], []

    async def fixture():
        for number in range(500):
            answered.append(number)
            changes.fire()
            await asyncio.sleep(0)

    async def probe():
        tries.append(started := time.thread_time())
        while time.thread_time() < started + 0.02:
            pass
        if len(answered) < 500:
            raise NotYet("not all are answered")

    async def both():
        await asyncio.gather(fixture(), until(changes, probe, lambda: 60))

    asyncio.run(both())
    assert 1 < len(tries) < 25
