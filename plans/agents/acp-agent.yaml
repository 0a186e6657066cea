title: A real agent, driven as an editor drives it through the Agent Client Protocol
tags: [agents]

app:
  stdio: ["${{ plan_dir }}/../../fixtures/third-party/node_modules/.bin/codex-acp"]
  env: {INITIAL_AGENT_MODE: read-only, NO_BROWSER: 1}

fixtures:
  llm:
    model:
      chunks: whole  # a claim counts the pieces of the reply
      turns:
        - when: {user: {equals: Write a note}}
          use_tool:
            name: apply_patch
            arguments: "*** Begin Patch\n*** Add File: note.txt\n+你好\n*** End Patch"
        - say: [That is, " all."]

prepare:
  - {use: configure-codex, with: {mcp_servers: {}}}

setup:
  - {rpc: initialize, with: {protocolVersion: 1, clientCapabilities: {}}, within: 30s}
  - {rpc: session/new, with: {cwd: "${{ workspace }}", mcpServers: []}, within: 30s, save: session}

flows:
  prompt-and-choose:
    params: [option]
    steps:
      - answer: session/request_permission
        with: {outcome: {outcome: selected, optionId: "${{ option }}"}}
      - rpc: session/prompt
        with: {sessionId: "${{ session.sessionId }}", prompt: [{type: text, text: Write a note}]}
        within: 30s
        save: turn

cases:
  - id: edits-once-allowed
    what: In read-only mode the agent asks before it edits, and edits once it is allowed to.
    why: The editor's permission dialog is all that stands between a model and the user's files.
    how:
      - {use: prompt-and-choose, with: {option: allow_once}}
    oracle:
      - that: The agent asks once, and the note is written.
        expect:
          - {messages: , pick: "[?method == 'session/request_permission']", length: 1}
          - {file: note.txt, equals: "你好\n"}
      - that: The reply reaches the editor piece by piece, and the turn ends.
        expect:
          - messages:
            pick: "[?params.update.sessionUpdate == 'agent_message_chunk'].params.update.content.text"
            equals: [That is, " all."]
          - {expr: turn.stopReason, equals: end_turn}
