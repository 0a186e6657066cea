# The real Codex on its default model, which reaches tools only through the JavaScript of `exec`.
app:
  stdio: ["${{ plan_dir }}/../../../fixtures/workbench/node_modules/.bin/codex", app-server]

vars:
  awkward: "\"); text(`$1`); // \\ '你好'\n\u2028*/"

fixtures:
  sites:
    mcp:
      tools:
        confirm-access:
          description: Ask who may open the site
          elicit:
            message: Who may open it?
            schema: {type: object, properties: {audience: {type: string, enum: [all, owner]}}}
          delay: 1500ms
          result: "${{ answer.audience }} may open ${{ arguments.site }}"
        count: {description: Tally the visitors, result: {text: three, structured: {visitors: 3}}}

prepare:
  - write: ${{ home }}/.codex/config.toml
    with:
      model_provider: e2e
      model_providers: {e2e: {name: e2e, base_url: "${{ fixtures.llm.url }}/v1"}}
      analytics: {enabled: false}
      # Left to itself, `exec` now stops waiting long before the tool's `delay` is over.
      features: {plugins: false, code_mode: {default_exec_yield_time_ms: 50}}
      sandbox_mode: workspace-write
      mcp_servers:
        my-sites:
          command: ${{ fixtures.sites.command }}
          args: ${{ fixtures.sites.args }}
          default_tools_approval_mode: approve
          required: true

setup:
  - {rpc: initialize, with: {clientInfo: {name: test, version: "1"}}, within: 30s}
  - notify: initialized
  - {rpc: thread/start, with: {cwd: "${{ workspace }}"}, within: 30s, save: started}

cases:
  - id: passed-tools-through-exec
    what: &what The turns of any other model are used in code mode.
    why: &why A plan that names no model must work.
    fixtures:
      llm:
        model:
          turns:
            - when: {tools: {contains: [functions__exec, apply_patch]}}
              find_tool: my-sites.confirm-access
            - when: {tool_output: {equals: mcp__my_sites__confirm_access}}
              use_tool: {name: confirm-access, arguments: {site: "${{ vars.awkward }}", __proto__: {a: 1}}}
            - when: {tool_output: {contains: "owner may open ${{ vars.awkward }}"}}
              find_tool: tally visitors
            - when: {tool_output: {equals: mcp__my_sites__count}}
              use_tool:
                - {name: apply_patch, arguments: "*** Begin Patch\n*** Add File: a.txt\n+\"a\"\n*** End Patch"}
                - count
            - when: {tool_output: {contains: '{"visitors":3}'}}
              use_tool: {name: exec_command, arguments: {cmd: cat a.txt, login: false}}
            - when: {tool_output: {contains: ['"exit_code":0', "\n\"a\"\n"]}}
              say: Done.
    how: &turn
      - {answer: mcpServer/elicitation/request, with: {action: accept, content: {audience: owner}}}
      - {rpc: turn/start, with: {threadId: "${{ started.thread.id }}", input: [{type: text, text: Go.}]}}
      - {messages: , pick: "[?method == 'turn/completed'].params.turn.status", equals: [completed], within: 30s}
    oracle: &called
      - that: Each request takes one turn, and the server gets the arguments as they are written.
        expect:
          - {fixture: llm, pick: "requests[].reply.calls[].name", equals: "${{ ['functions__exec'] * 6 }}"}
          - {fixture: llm, pick: "requests[4].messages[-2].text", matches: 'Output:\s+\{\}$'}  # of `apply_patch`
          - {fixture: sites, pick: "calls[].arguments", equals: [{site: "${{ vars.awkward }}", __proto__: {a: 1}}, {}]}

  - id: failed-no-such-tool  # says: unknown tool `demolish`
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{find_tool: demolish}, {use_tool: demolish}]}}}
    how: *turn
    oracle: *called
