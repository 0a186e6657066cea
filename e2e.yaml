plans: plans/
strict: true
network: closed
requirements: [fixtures/workbench/requirements.md]

apps:
  workbench:
    electron: fixtures/workbench

flows:
  # Points the real Codex at the plan's `llm` fixture. With analytics and plugins off it calls nothing else.
  configure-codex:
    params: [mcp_servers]
    steps:
      - write: ~/.codex/config.toml
        with:
          approval_policy: never
          model: gpt-5.5
          model_provider: e2e
          model_providers: {e2e: {name: e2e, base_url: "${{ fixtures.llm.url }}/v1"}}
          mcp_servers: ${{ mcp_servers }}
          analytics: {enabled: false}
          features: {plugins: false, default_mode_request_user_input: true}

  choose-mode:
    params: [mode]
    steps:
      - click: permission-mode
      - click: permission-mode-${{ mode }}
      - click: full-access-confirm
        if: mode == 'full-access'

  send:
    params: [prompt]
    steps:
      - fill: composer
        with: ${{ prompt }}
      - click: send
