title: A person who has used the app before
app: workbench
watches: [../fixtures/workbench/**]

fixtures:
  llm:
    model:
      turns: [{say: Noted.}]

prepare:
  - {use: configure-codex, with: {mcp_servers: {}}}

states:
  with-a-task:
    steps:
      - {use: choose-mode, with: {mode: workspace}}
      - {use: send, with: {prompt: Remember the release}}
      - {visible: copy-reply, within: 10s}
from: with-a-task

cases:
  - id: goes-on-with-a-task
    requirements: [WB-TEAM-002]
    what: A task from an earlier launch is opened and continued.
    why: The list can show a task whose conversation is lost.
    how:
      - click: task-title
      - {text: prompt, equals: Remember the release}
      - {use: send, with: {prompt: And the notes}}
    oracle:
      - that: Both turns are shown and sent to the model, in the earlier mode.
        requirements: [WB-TEAM-002-AC1]
        expect:
          - {texts: reply, equals: [Noted., Noted.], within: 10s}
          - {fixture: llm, pick: "to_string(requests[0].messages)", contains: Remember the release}
          - {text: permission-mode, equals: Workspace}
