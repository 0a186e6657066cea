"""The `help` tool: one part of the reference at a time, with the project's plugins in it."""

import re

from e2eplan.apps.core.registry import APPS
from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.reply import ToolReply, paged
from e2eplan.authoring.reference.pages import Reference, families
from e2eplan.authoring.reference.shapes import read_shapes
from e2eplan.base.errors import UsageError, unknown
from e2eplan.fixtures.base import FIXTURES
from e2eplan.language.matchers import MATCHERS
from e2eplan.plan.project import open_project
from e2eplan.steps.core.params import names_in
from e2eplan.steps.core.step import STEPS


def explain(call: tools.HelpCall) -> ToolReply:
    config = open_project().config
    reference, topic = Reference(read_shapes()), call.topic.strip().lower()
    sections = {title.lower(): title for title in reference.sections}
    sections |= dict.fromkeys(MATCHERS, "Matchers") | dict.fromkeys(APPS, "Apps") | {"targets": "Target"}
    if topic in STEPS:
        text = reference.step(topic)
    elif topic in FIXTURES:
        text = reference.fixture(topic)
    elif topic in sections:
        text = reference.section(sections[topic])
    elif topic:
        raise UsageError(unknown("topic", topic, [*sections, *FIXTURES, *STEPS]))
    else:
        flows = [f"{name}({', '.join(names_in(flow.params))})" for name, flow in config.flows.items()]
        groups = {title: [kind.verb for kind in kinds] for title, kinds in families().items()}
        groups |= {"Matchers": list(MATCHERS), "Kinds of app": list(APPS), "Kinds of fixture": sorted(FIXTURES)}
        groups |= {"Sections": [*reference.sections]}
        groups |= {"In e2e.yaml, apps": [*config.apps], "flows": flows, "fixtures": [*config.fixtures]}
        text = "\n".join(f"{title}: {', '.join(names)}" for title, names in groups.items() if names)
    plain = re.sub(r"\[([^][]+)\]\(#[\w-]+\)", r"\1", text).replace("<br>", " ")
    lines = [line for line in plain.splitlines() if line and not line.startswith("| ---")]
    return ToolReply(text=paged(lines, call.cursor, widest=3000))
