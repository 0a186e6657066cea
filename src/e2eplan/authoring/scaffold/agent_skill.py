"""The instructions for coding agents, as a skill (https://agentskills.io), which an agent loads when a task fits it."""

# Claude Code reads only the first. Codex, Cursor, Copilot and Gemini CLI read the second.
SKILL_FILES = (".claude/skills/e2e/SKILL.md", ".agents/skills/e2e/SKILL.md")

SKILL = """\
---
name: e2e
description: >-
  Write, run and mend this app's end-to-end tests, which are YAML plans for the `e2e` command. Use it when asked for
  an end-to-end or UI test, when one fails, and after changing what the app does.
---

# End-to-end tests with e2e

Use the tools of the `e2e` MCP server. If you have none, ask the user to add the server, whose command is `e2e mcp`.
Until then, edit the plans and use `e2e lint`, `e2e run` and `e2e prove`.

## Write a case

1. `open` the app with the `plan` that the case belongs in, so that its flows, fixtures and saved state apply.
2. `do` several steps at once. The answer says what changed, so you need no `look`. Copy targets from the answers.
3. `check` what the app made of the steps: what it shows, sent or stored. What you typed or stubbed is no result.
4. `save` runs the case in a fresh app, and tries whether it can fail. You are done only when it says `proven`.

Never sleep. To catch a passing state, such as half of a reply, keep the app there with a fixture's `hold`, and then
`release` it. Probe for a message that goes away by itself in the same `do` as the step that brings it up.
`help` explains each step and fixture.

## After you change the app

Call `run` with `changed: HEAD`. It lists the changed functions that no case checks. Write a case for each.

## When a case fails

Read the failure, and `evidence` if you need more. If the app is wrong, mend the app. Never weaken a claim, or add
`skip`, `known`, `startup`, `allow_errors` or an `e2e: ignore` comment, to get a pass. Report each verdict as it is.
"""
