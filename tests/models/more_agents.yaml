# test_more_agents.py runs this plan with `vars.bin` set, and records its script in a cassette.
strict: true
network: closed
vars:
  prompt: Look hello up in the glossary.
env:
  GEMINI_API_KEY: not-a-real-key
  GOOGLE_GEMINI_BASE_URL: ${{ fixtures.llm.url }}
  GEMINI_CLI_TRUST_WORKSPACE: "true"
  OPENCODE_DISABLE_AUTOUPDATE: 1
  OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
  OPENCODE_DISABLE_MODELS_FETCH: 1
  npm_config_offline: "true"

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
        - {think: The glossary has the word., find_tool: translate}
        - when: {user: {contains: "${{ vars.prompt }}"}}
          use_tool: {name: translate, arguments: {word: hello}}
        - when: {tool_output: {contains: 你好}}
          say: [It is, " 你好."]

cases:
  - id: gemini
    <<: &case
      what: The agent calls an MCP tool, and repeats the model's answer.
      why: Each agent has habits of its own that a script and a cassette must fit.
      oracle:
        - that: The tool is called once, and the answer is printed.
          expect:
            - {fixture: glossary, pick: calls, like: [{tool: translate, arguments: {word: hello}}]}
            - {expr: done.stdout, contains: It is 你好.}
    how:
      - write: ~/.gemini/settings.json
        with:
          general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
          privacy: {usageStatisticsEnabled: false}
          security: {auth: {selectedType: gemini-api-key}}
          mcpServers: &servers
            glossary: {command: "${{ fixtures.glossary.command }}", args: "${{ fixtures.glossary.args }}", trust: true}
      - {run: ["${{ vars.bin }}/gemini", --model=gemini-2.5-pro, --prompt, "${{ vars.prompt }}"], within: 120s, save: done}

  - id: qwen
    <<: *case
    how:
      - write: ~/.qwen/settings.json
        with:
          general: {enableAutoUpdate: false}
          privacy: {usageStatisticsEnabled: false}
          memory: {enableManagedAutoMemory: false}
          mcpServers: *servers
      - run:
          - ${{ vars.bin }}/qwen
          - --auth-type=openai
          - --openai-api-key=not-a-real-key
          - --openai-base-url=${{ fixtures.llm.url }}/v1
          - --model=qwen3-coder-plus
          - ${{ vars.prompt }}
        within: 120s
        save: done

  - id: opencode
    <<: *case
    how:
      - write: ~/.config/opencode/opencode.json
        with:
          model: e2e/m
          provider:
            e2e:
              npm: "@ai-sdk/openai-compatible"
              options: {baseURL: "${{ fixtures.llm.url }}/v1", apiKey: not-a-real-key}
              models: {m: {name: m}}
          mcp:
            glossary: {type: local, command: "${{ [fixtures.glossary.command] + fixtures.glossary.args }}"}
      - {run: ["${{ vars.bin }}/opencode", run, "${{ vars.prompt }}"], within: 120s, save: done}
