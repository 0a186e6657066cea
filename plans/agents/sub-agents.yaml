title: The real Claude Code, with sub-agents that ask in any order
tags: [agents]

vars:
  prompt: Count the cats and the dogs.
  claude: ../../fixtures/third-party/node_modules/.bin/claude

env:
  ANTHROPIC_BASE_URL: ${{ fixtures.llm.url }}
  ANTHROPIC_API_KEY: not-a-real-key
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: 1
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1
  DISABLE_AUTOUPDATER: 1
  DISABLE_ERROR_REPORTING: 1
  DISABLE_TELEMETRY: 1

prepare:
  - {write: cats.txt, with: "Mog\nTom\n"}
  - {write: dogs.txt, with: "Rex\n"}

flows:
  ask:
    steps:
      - {run: ["${{ plan_dir }}/${{ vars.claude }}", --print, "${{ vars.prompt }}"], within: 60s, save: done}

cases:
  - id: joins-two-sub-agents
    what: The agent starts two sub-agents at once. Each reads a file, and the agent hears from both.
    why: Which sub-agent asks first is chance, so the script must not depend on it.
    fixtures:
      llm:
        model:
          turns:
            - use_tool:
                - {name: Agent, arguments: {description: Cats, prompt: "How many cats?"}}
                - {name: Agent, arguments: {description: Dogs, prompt: "How many dogs?"}}
            - any_order:
                - - when: {user: {equals: "How many cats?"}}
                    use_tool: {name: Read, arguments: {file_path: "${{ workspace }}/cats.txt"}}
                  - {when: {tool_output: {contains: Mog}}, say: Two cats.}
                - - when: {user: {equals: "How many dogs?"}}
                    use_tool: {name: Read, arguments: {file_path: "${{ workspace }}/dogs.txt"}}
                  - {when: {tool_output: {contains: Rex}}, say: One dog.}
            - say: Three animals in all.
    how:
      - use: ask
    oracle:
      - that: The agent's last request holds what both sub-agents found.
        expect:
          - {fixture: llm, pick: "join(' ', requests[-1].messages[].text)", contains: [Two cats., One dog.]}
      - that: The agent prints the model's last words.
        expect:
          - {expr: done.stdout, contains: Three animals in all.}

  - id: repeats-a-logged-session
    what: A logged session with two child sessions is the script, and the agent logs the same session again.
    why: A session that went well, or badly, becomes a test without anyone writing its turns.
    fixtures:
      llm:
        model:
          log:
            file: sessions/count.jsonl
            session: ${{ entry.session }}
            map:
              - if: entry.type == 'prompt'
                when: {user: {equals: "${{ entry.text }}"}}
              - if: entry.type == 'tool_result'
                when: {}
              - if: entry.type == 'tool_use'
                use_tool: {name: "${{ entry.name }}", arguments: "${{ entry.input }}"}
              - if: entry.type == 'text'
                say: ${{ entry.text }}
    how:
      - use: ask
    oracle:
      - that: The new log is the old one, and so no tool has failed.
        expect:
          - {python: "session.py:entries", with: {home: "${{ home }}"}, golden: sessions/count.jsonl}
