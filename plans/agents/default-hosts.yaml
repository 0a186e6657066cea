title: The real Codex and Claude Code, with no base URL
tags: [agents]
network: closed

vars:
  codex: ../../fixtures/workbench/node_modules/.bin/codex
  claude: ../../fixtures/third-party/node_modules/.bin/claude

env:
  CODEX_API_KEY: not-a-real-key
  ANTHROPIC_API_KEY: not-a-real-key
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1

fixtures:
  llm:
    model:
      hosts: [api.openai.com, api.anthropic.com]
      turns:
        - when: {user: {contains: Name a colour.}}
          say: Vermilion.
      routes:
        GET /api/claude_code/{settings}: {status: 404}  # an organisation's, of which there are none
  chatgpt:
    http:
      hosts: [chatgpt.com]
      routes:
        /{any:path}: {status: 404}

cases:
  - id: answered-by-the-script
    matrix: {agent: [codex, claude]}
    what: An agent that calls its vendor's own address is answered by the scripted model.
    why: Many products start an agent in a way that a test cannot configure.
    how:
      - if: agent == 'codex'
        write: ~/.codex/config.toml
        with: {model: gpt-5.5, analytics: {enabled: false}, features: {plugins: false}}
      - if: agent == 'codex'
        run: ["${{ plan_dir }}/${{ vars.codex }}", exec, --skip-git-repo-check, Name a colour.]
        within: 60s
        save: done
      - if: agent == 'claude'
        run: ["${{ plan_dir }}/${{ vars.claude }}", --print, Name a colour.]
        within: 60s
        save: done
    oracle:
      - that: The agent prints the script's words.
        expect:
          - {expr: done.stdout, contains: Vermilion.}
      - that: It asked at its vendor's host.
        expect:
          - fixture: llm
            pick: requests[].headers.host
            equals: ["${{ 'api.openai.com' if agent == 'codex' else 'api.anthropic.com' }}"]
