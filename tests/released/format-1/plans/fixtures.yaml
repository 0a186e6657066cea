fixtures:
  api:
    http:
      state: {orders: 0}
      serve: expected/tree
      routes:
        POST /orders/{drink}: {status: 201, set: {orders: "${{ state.orders + 1 }}"}, json: {id: ORD-17, drink: "${{ request.params.drink }}"}}
        GET /busy: [{status: 503, body: later}, {body: now, headers: {x-queue: "0"}, delay: 10ms}]
        GET /stream: {stream: [one, {body: two, delay: 10ms}]}
        POST /double: {python: "files/steps.py:double"}
cases:
  - id: passed-http
    what: Routes, folders and proxies answer.
    why: Apps have backends.
    fixtures:
      gateway: {http: {proxy: "${{ fixtures.prices.url }}", routes: {GET /tea: {rewrite: {json: {was: "${{ response.json.cents }}"}}}}}}
    how:
      - {request: "GET ${{ fixtures.api.url }}/busy", pick: status, equals: 503}
      - {request: "GET ${{ fixtures.api.url }}/busy", like: {body: now, headers: {x-queue: "0"}}}
      - {request: "GET ${{ fixtures.api.url }}/stream", pick: body, equals: onetwo}
      - {request: "GET ${{ fixtures.api.url }}/list.txt", pick: body, equals: "tea\n"}
      - {request: "POST ${{ fixtures.api.url }}/double", with: {n: 2}, pick: json.twice, equals: 4}
      - {request: "GET ${{ fixtures.gateway.url }}/tea", pick: json, equals: {was: 250}}
    oracle: [{that: Each was asked., expect: [{fixture: api, pick: "requests[].status", equals: [503, 200, 200, 200, 200]}]}]

  - id: passed-golden-files
    what: Text, data and a whole view match their golden files.
    why: Nobody wants to review them again.
    how:
      - {request: "POST ${{ fixtures.api.url }}/orders/tea?size=large", with: {cups: 2}, headers: {host: shop.test, user-agent: shopper, accept-encoding: identity}, save: reply}
      - {write: receipt.txt, with: "ORD-17 in ${{ workspace }} from ${{ fixtures.api.url }}\nat 2026-01-02T03:04:05Z\n"}
    oracle:
      - that: They match.
        expect:
          - {file: receipt.txt, golden: expected/receipt.txt}
          - {expr: reply.json, golden: expected/order.json}
          - {fixture: api, golden: expected/http-view.json}

  - id: passed-mcp
    what: A tool asks the user, and returns.
    why: Agents use tools.
    fixtures:
      bar:
        mcp:
          instructions: Order here.
          resources: {"menu://today": tea}
          prompts: {greet: Hello}
          tools:
            order:
              description: Orders a drink.
              input_schema: {type: object, properties: {drink: {type: string}}}
              elicit: {message: How many?, schema: {type: object, properties: {cups: {type: integer}}}}
              result: {accept: "${{ answer.cups }} ${{ arguments.drink }}", decline: {error: No order.}}
    how: [{run: "${{ ['python3', plan_dir ~ '/files/mcp_client.py', fixtures.bar.command] + fixtures.bar.args }}", pick: stdout, equals: 2 tea}]
    oracle:
      - that: The view shows it.
        expect:
          - {fixture: bar, pick: calls, golden: expected/mcp-calls.json}
          - {fixture: bar, pick: clients, golden: expected/mcp-clients.json}
          - {fixture: bar, pick: "elicitations[].result", equals: [{action: accept, content: {cups: 2}}]}

  - id: passed-model
    what: A scripted model answers in each dialect.
    why: Agents differ.
    fixtures:
      llm:
        model:
          turns:
            - {when: {user: {contains: Tea}, dialect: {equals: chat}}, think: Hm., use_tool: {name: order, arguments: {drink: tea}}}
            - {say: [Com, {delay: 10ms}, ing], usage: {input: 10, output: 2, cached: 5}}
            - {status: 429, error: Slow down., retry_after: 1s}
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/chat/completions
        with: {model: m, messages: [{role: user, content: Tea?}], tools: [{type: function, function: {name: order}}]}
        pick: json.choices[0].message.tool_calls[0].function.name
        equals: order
      - {request: "POST ${{ fixtures.llm.url }}/v1/messages", with: {model: m, messages: [{role: user, content: Now?}]}, pick: "json.content[0].text", equals: Coming}
      - {request: "POST ${{ fixtures.llm.url }}/v1/responses", with: {model: m, input: More?}, pick: status, equals: 429}
    oracle:
      - that: One view shows all three.
        expect:
          - {fixture: llm, pick: "requests[].dialect", equals: [chat, messages, responses]}
          - {fixture: llm, pick: "requests[1].[messages, reply, usage]", golden: expected/model-turn.json}

  - id: passed-cassette
    what: A recorded conversation is replayed.
    why: Recording it again needs a real model.
    fixtures:
      real: {model: {turns: [{if: vars.recording, say: "Noted: ${{ request.user }}"}, {if: vars.recording, use_tool: order}]}}
      llm: {model: {cassette: cassettes/order.yaml, upstream: {url: "${{ fixtures.real.url }}", key: "${{ secrets.SHOP_KEY }}"}}}
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/chat/completions
        with: {model: m, messages: [{role: system, content: Be brief.}, {role: user, content: "ORD-5 in ${{ workspace }}"}]}
        pick: json.choices[0].message.content
        equals: "Noted: ORD-5 in ${{ workspace }}"
      - request: POST ${{ fixtures.llm.url }}/v1/messages
        with: {model: m, stream: true, tools: [{name: order}], messages: [{role: user, content: Tea.}]}
        pick: body
        contains: [tool_use, message_stop]
    oracle: [{that: Both were answered., expect: [{fixture: llm, pick: "requests[].reply.calls[].name", equals: [order]}]}]

  - id: passed-process
    what: A real server runs beside the case.
    why: Some backends cannot be scripted.
    fixtures:
      site: {process: {command: [python3, -u, -m, http.server, -b, 127.0.0.1, "${{ port }}"], cwd: expected/tree, ready: /list.txt}}
    how: [{request: "GET ${{ fixtures.site.url }}/list.txt", pick: body, equals: "tea\n"}]
    oracle: [{that: It still runs., expect: [{fixture: site, like: {exit_code: null}}, {fixture: site, pick: output, contains: GET /list.txt}]}]

  - id: failed-unexpected-request  # says: /nowhere
    what: A request that no route takes fails the case.
    why: The plan did not expect it.
    how: [{request: "GET ${{ fixtures.prices.url }}/nowhere", save: reply}]
    oracle: [{that: It was answered., expect: [{expr: reply.status, gt: 0}]}]
