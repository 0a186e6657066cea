title: The real `codex app-server` as the host of two editors, over a WebSocket
tags: [agents]

fixtures:
  llm:
    model:
      turns:
        - when: {user: {equals: Write a note}}
          use_tool:
            name: apply_patch
            arguments: "*** Begin Patch\n*** Add File: note.txt\n+你好\n*** End Patch"
        - say: [The note, " is written."]
  host:
    process:
      command:
        - ${{ plan_dir }}/../../fixtures/workbench/node_modules/.bin/codex
        - app-server
        - --listen=ws://127.0.0.1:${{ port }}
        - --config=model=gpt-5.5
        - --config=model_provider=e2e
        - --config=model_providers.e2e={name="e2e", base_url="${{ fixtures.llm.url }}/v1"}
        - --config=analytics.enabled=false
        - --config=features.plugins=false

network: closed

apps:
  desk: {websocket: "ws://127.0.0.1:${{ fixtures.host.port }}"}
  laptop: {websocket: "ws://127.0.0.1:${{ fixtures.host.port }}"}

flows:
  greet:
    steps:
      - {rpc: initialize, with: {clientInfo: {name: editor, version: "1"}}, within: 30s}
      - notify: initialized

setup:
  - {use: greet, app: desk}
  - {use: greet, app: laptop}

cases:
  - id: a-thread-outlives-its-host
    what: One editor has a note written. The host is killed and started again, and the other editor takes the thread up.
    why: A host is updated or crashes while editors are open, and the user's conversation must survive that.
    how:
      - rpc: thread/start
        with: {cwd: "${{ workspace }}", approvalPolicy: on-request, sandbox: read-only}
        pick: thread.id
        save: thread
        within: 30s
      - {answer: item/fileChange/requestApproval, with: {decision: accept}}
      - {rpc: turn/start, with: {threadId: "${{ thread }}", input: [{type: text, text: Write a note}]}}
      - {messages: , some: {like: {method: turn/completed}}, within: 30s}
      - stop: desk
      - {stop: host, how: kill}
      - start: host
      - start: laptop
      - {use: greet, app: laptop}
      - {rpc: thread/resume, with: {threadId: "${{ thread }}"}, app: laptop, save: resumed, within: 30s}
    oracle:
      - that: The first editor is asked before the edit, and the note is written.
        app: desk
        expect:
          - messages:
            direction: both
            pick: "[?id != `null`].{direction: direction, id: id, method: method}"
            golden: codex-host.exchange.json
          - {file: note.txt, equals: "你好\n"}
      - that: The second editor gets the whole conversation from the new host.
        expect:
          - expr: resumed.thread.turns
            pick: "[].items[?type == 'agentMessage'][].text"
            equals: [The note is written.]
