title: One case on the real Codex and the real Claude Code
tags: [agents]

vars:
  prompt: Add a Chinese greeting. Take the word from the glossary.
  codex: ../../fixtures/workbench/node_modules/.bin/codex
  claude: ../../fixtures/third-party/node_modules/.bin/claude

# Claude Code's settings for talking to nothing but the model. Codex has its own in config.toml.
env:
  ANTHROPIC_BASE_URL: ${{ fixtures.llm.url }}
  ANTHROPIC_API_KEY: not-a-real-key
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1
  DISABLE_AUTOUPDATER: 1
  DISABLE_ERROR_REPORTING: 1
  DISABLE_TELEMETRY: 1
  ENABLE_TOOL_SEARCH: "true"

fixtures:
  glossary:
    mcp:
      tools:
        translate:
          description: Look a word up in the project's glossary
          input_schema: {type: object, required: [word], properties: {word: {type: string}}}
          result: 你好
  llm:
    model:
      turns:
        - when: {user: {equals: "${{ vars.prompt }}"}}
          think: The glossary has the word.
          find_tool: translate
        - when: {user: {equals: "${{ vars.prompt }}"}, tool_output: {contains: translate}}
          use_tool: {name: glossary.translate, arguments: {word: hello}}
        - if: agent == 'codex'
          when: {tool_output: {contains: 你好}}
          use_tool:
            name: apply_patch
            arguments: "*** Begin Patch\n*** Add File: src/zh.txt\n+你好\n*** End Patch"
        - if: agent == 'claude'
          when: {tool_output: {contains: 你好}}
          use_tool:
            name: Write
            arguments: {file_path: "${{ workspace }}/src/zh.txt", content: "你好\n"}
        - when: {tool_output: {contains: zh.txt}}
          say: The greeting is in src/zh.txt.

flows:
  ask-codex:
    steps:
      - use: configure-codex
        with:
          mcp_servers:
            glossary:
              command: ${{ fixtures.glossary.command }}
              args: ${{ fixtures.glossary.args }}
              default_tools_approval_mode: approve
              required: true
      - run: ["${{ plan_dir }}/${{ vars.codex }}", exec, --skip-git-repo-check, --sandbox=workspace-write, "${{ vars.prompt }}"]
        within: 60s
        save: done

  ask-claude:
    steps:
      - write: ${{ home }}/mcp.json
        with:
          mcpServers:
            glossary: {command: "${{ fixtures.glossary.command }}", args: "${{ fixtures.glossary.args }}"}
      - run:
          - ${{ plan_dir }}/${{ vars.claude }}
          - --print
          - ${{ vars.prompt }}
          - --mcp-config=${{ home }}/mcp.json
          - --permission-mode=acceptEdits
          - --allowedTools=mcp__glossary__translate
        within: 60s
        save: done

cases:
  - id: edits-with-an-mcp-tool
    matrix: {agent: [codex, claude]}
    what: The agent finds an MCP tool, calls it, and adds one file to the project.
    why: An agent can report success and still have written nothing, or more than it was asked to.
    prepare:
      - {copy: project/README.md, to: README.md}
      - {copy: project/src, to: src}
    how:
      - {use: ask-codex, if: agent == 'codex'}
      - {use: ask-claude, if: agent == 'claude'}
    oracle:
      - that: The workspace is the expected tree, with nothing more in it.
        expect:
          - {tree: ., same_as: expected}
      - that: The glossary is asked once, for the model's word.
        expect:
          - {fixture: glossary, pick: calls, like: [{tool: translate, arguments: {word: hello}}]}
      - that: The agent prints the model's last words.
        expect:
          - {expr: done.stdout, contains: The greeting is in src/zh.txt.}
