title: A coding agent records a case through `e2e mcp`
tags: [agents]
watches: [../src/e2eplan/**, ../tests/samples/app/**]

# The `e2e` on PATH is both the server and, at the end, the runner of the case that was saved.
pass_env: [E2E_ELECTRON]

vars:
  prompt: Write a test that shows that a note survives a restart.
  codex: ../fixtures/workbench/node_modules/.bin/codex

fixtures:
  llm:
    model:
      turns:
        - when: {user: {equals: "${{ vars.prompt }}"}}
          find_tool: open sandbox, perform steps, check claim, save recorded case, close
        - use_tool: {name: e2e.open, arguments: {app: app}}
        - when: {tool_output: {contains: 'textbox "Note" [testid=note]'}}
          use_tool:
            name: e2e.do
            arguments: {steps: [{fill: note, with: Buy milk}, {click: save-note, within: 200ms}]}
        # The wrong guess comes back with the right test id, and must not be saved.
        - when: {tool_output: {contains: [nothing matches save-note, '"save"']}}
          use_tool:
            name: e2e.do
            arguments:
              steps: |
                - click: save
                - text: status
                  equals: saved
                - restart: quit
        - when: {tool_output: {contains: "4. restart: quit"}}
          use_tool:
            name: e2e.check
            arguments: {that: The note is still there., expect: [{value: note, equals: Buy milk}]}
        - when: {tool_output: {contains: "5. held"}}
          use_tool:
            name: e2e.save
            arguments:
              plan: plans/notes.yaml
              id: keeps-a-note
              what: A saved note survives a restart.
              why: A note that is only in memory looks saved until the next start.
        - when: {tool_output: {contains: 1 passed}}
          use_tool: e2e.close
        - when: {tool_output: {contains: Closed.}}
          say: The case is in plans/notes.yaml, and it passes.

prepare:
  - {copy: ../tests/samples/app, to: app}
  - use: configure-codex
    with:
      mcp_servers:
        e2e:
          command: e2e
          args: [mcp]
          env_vars: [E2E_ELECTRON]
          default_tools_approval_mode: approve
          required: true
          startup_timeout_sec: 60

cases:
  - id: codex-records-a-case
    what: The real Codex opens an Electron app, acts, checks and saves a case, which then passes by itself.
    why: A recording is worth nothing if it holds the agent's wrong guesses, or passes only in the session that made it.
    timeout: 4m
    how:
      - run: ["${{ plan_dir }}/${{ vars.codex }}", exec, --skip-git-repo-check, "${{ vars.prompt }}"]
        within: 3m
      - run: [e2e, run, plans/notes.yaml, --evidence, again]
        within: 1m
    oracle:
      - that: The saved case holds the steps that worked and the check, and not the step that failed.
        expect:
          - file: plans/notes.yaml
            like:
              app: {electron: ../app}
              cases:
                - id: keeps-a-note
                  how: [{fill: note, with: Buy milk}, {click: save}, {text: status, equals: saved}, {restart: quit}]
                  oracle: [{that: The note is still there., expect: [{value: note, equals: Buy milk}]}]
      - that: The saved case passes under `e2e run`, with the agent and the server gone.
        expect:
          - file: again/run.json
            pick: cases
            like: [{id: keeps-a-note, verdict: passed, claims: [{status: held}]}]
