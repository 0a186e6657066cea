title: The real Codex, used through its terminal interface
tags: [agents]

app:
  terminal: ["${{ plan_dir }}/../../fixtures/workbench/node_modules/.bin/codex", --no-daemon]
  size: [100, 30]

fixtures:
  llm:
    model:
      turns:
        - when: {user: {equals: Write a note}}
          use_tool:
            name: apply_patch
            arguments: "*** Begin Patch\n*** Add File: note.txt\n+你好\n*** End Patch"
        - say: [The note, " is written."]
  tips: # Codex looks for a tip of the day as it starts
    http:
      hosts: [raw.githubusercontent.com]
      routes: {"GET /{any:path}": {status: 404}}

prepare:
  - write: ~/.codex/config.toml
    with:
      model: gpt-5.5
      model_provider: e2e
      model_providers: {e2e: {name: e2e, base_url: "${{ fixtures.llm.url }}/v1", env_key: E2E_KEY}}
      approval_policy: on-request
      sandbox_mode: read-only
      analytics: {enabled: false}
      features: {plugins: false}
      tui: {animations: false}
      check_for_update_on_startup: false
      disable_paste_burst: true # or Codex takes fast typing for a paste, and the Enter for a part of it
env: {E2E_KEY: not-a-real-key}
network: closed

# In a new home, Codex first offers a newer model.
setup:
  - {screen: , contains: 2. Use existing model, within: 30s, stays: 1500ms} # it drops the keys that come as it draws this
  - press: ArrowDown
  - {screen: , contains: › 2. Use existing model}
  - press: Enter
  - {screen: , contains: Ask Codex to do anything, matches: "(?i)gpt-5.5", within: 30s}

cases:
  - id: edits-once-allowed
    what: In read-only mode Codex shows the edit and asks, and makes it once the user agrees.
    why: The prompt is all that stands between a model and the user's files.
    how:
      - {type: , with: Write a note, within: 30s}
      - press: Enter
      - verify: asks
      - screenshot: approval
      - press: Enter
    oracle:
      - name: asks
        that: Codex shows the edit and asks, with nothing written yet.
        within: 30s
        expect:
          - {screen: , contains: ["Would you like to make the following edits?", note.txt, 你好, "Yes, proceed"]}
          - {file: note.txt, exists: false}
      - that: The note is written, and the model's reply takes the place of the question.
        within: 30s
        expect:
          - {screen: , contains: The note is written., not: {contains: Would you like}}
          - {file: note.txt, equals: "你好\n"}
