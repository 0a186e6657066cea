network: closed
vars:
  fetcher: ${{ plan_dir }}/../../samples/tools/fetcher.py
fixtures:
  api: {http: {hosts: api.example.test, routes: {GET /now: {body: sunny}}}}
cases:
  - id: passed-a-command
    what: A command reaches a fixture by its host, and the probe lists its requests.
    why: An agent CLI is a command.
    how:
      - run: [python3, "${{ vars.fetcher }}", "https://api.example.test/now", "http://API.example.test.:81/now"]
        pick: stdout
        equals: sunny sunny
    oracle:
      - that: Both are listed.
        expect:
          - network:
            process: all
            equals:
              - {method: GET, url: "https://api.example.test/now", status: 200, failure: null, process: run}
              - {method: GET, url: "http://api.example.test:81/now", status: 200, failure: null, process: run}

  - id: passed-offline-with-fixtures
    fixtures:
      backend: {process: {command: [python3, -u, -m, http.server, --bind, 127.0.0.1, "${{ port }}"], ready: /}}
    what: Offline, a command reaches no fixture, even if it takes no proxy for this machine.
    why: Fixtures stand for remote servers.
    prepare: [{write: a.txt, with: here}, {offline: true}]
    how:
      - {run: [python3, "${{ vars.fetcher }}", "${{ fixtures.backend.url }}/a.txt"], pick: stdout, equals: failed}
      - {run: [python3, "${{ vars.fetcher }}", no_proxy=*, "${{ fixtures.api.url }}/now"], pick: stdout, equals: failed}
      - run: [python3, -c, "import urllib.request as r; r.urlopen('https://api.example.test/now')"]
        exits: 1
        pick: stderr
        matches: Connection reset|WinError 10054
      - offline: false
      - run: [python3, "${{ vars.fetcher }}", "${{ fixtures.backend.url }}/a.txt", "${{ fixtures.api.url }}/now"]
        save: again
    oracle:
      - that: It reaches them again afterwards.
        expect: [{expr: again.stdout, equals: here sunny}, {fixture: api, pick: requests, length: 1}]
      - that: The refusal is listed with its cause.
        expect: [{network: , process: all, pick: "[0].failure", equals: the network is offline}]

  - id: passed-model-and-mcp
    fixtures:
      llm: {model: {hosts: llm.example.test, turns: [{say: Hello.}]}}
      tools: {mcp: {hosts: mcp.example.test, tools: {version: one}}}
    what: A model and an MCP server stand in for hosts, the server at any path.
    why: Agents have both written into them.
    how:
      - request: POST https://llm.example.test/v1/chat/completions
        with: {model: m, messages: [{role: user, content: Hi}]}
        save: said
      - request: POST https://mcp.example.test/v2/connect
        headers: {accept: "application/json, text/event-stream"}
        with:
          jsonrpc: "2.0"
          id: 1
          method: initialize
          params: {protocolVersion: "2025-06-18", capabilities: {}, clientInfo: {name: cases, version: "1"}}
        pick: body
        contains: serverInfo
      - {python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.llm.url }}/v1/responses"}, equals: 426}
    oracle:
      - that: Each was asked.
        expect:
          - {expr: "said.json.choices[0].message.content", equals: Hello.}
          - {fixture: tools, pick: "clients[].name", equals: [cases]}

  - id: failed-a-denial-sees-a-command  # says: api.example.test/now
    what: A claim that nothing was asked sees a command's request.
    why: The pages' list would be empty.
    how: [{run: [python3, "${{ vars.fetcher }}", "https://api.example.test/now"]}]
    oracle: [{that: Nothing is asked., expect: [{network: , process: all, equals: [], within: 50ms}]}]

  - id: failed-closed-to-a-command  # says: refused a connection to tracker.test:443: it came from a `run` step (python3)
    what: A host that no fixture has fails the case, though the command copes.
    why: A test must not reach a real service unnoticed.
    how: [{run: [python3, "${{ vars.fetcher }}", "https://tracker.test/"], save: done}]
    oracle: [{that: It copes., expect: [{expr: done.stdout, equals: failed}]}]

  - id: failed-closed-to-a-request  # says: refused GET http://tracker.test/: it came from a `request` step
    what: The network is closed to the `request` step too.
    why: It would reach a real service as well.
    how: [{request: "GET http://tracker.test/", save: done}]
    oracle: [{that: It is answered., expect: [{expr: done.status, equals: 200}]}]

  - id: failed-rejected-certificate  # says: unknown ca
    what: A client that does not trust the runner's authority fails the case with that cause.
    why: It would otherwise show as a time-out.
    how: [{run: [python3, "${{ vars.fetcher }}", SSL_CERT_FILE=, "https://api.example.test/now"], save: done}]
    oracle: [{that: It copes., expect: [{expr: done.stdout, equals: failed}]}]
