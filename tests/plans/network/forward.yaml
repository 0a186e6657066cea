fixtures:
  real:
    http:
      routes:
        /v2/{rest:path}: {json: {plan: paid}}
        GET /live: {stream: [one, {hold: heard, body: two, drop: true}]}
        GET /private: {status: 401}
  door:
    http:
      proxy: ${{ fixtures.real.url }}
      routes:
        POST /orders/{id}:
          forward:
            method: put
            path: /v2/orders/${{ request.params.id }}
            query: {debug: null, tag: [a, b c]}
            headers: {x-user: zoe, x-trace: null}
            json: ${{ dict(request.json, count=2) }}
        GET /account: {forward: {path: /v2/account}, rewrite: {json: "${{ dict(response.json, late=true) }}"}}
        GET /feed: {forward: {path: /live}}
        GET /rewritten: {rewrite: {status: 500}}
cases:
  - id: passed-changes-a-request
    what: A route changes each part of a request on its way to the proxy.
    why: A real backend may need what the app does not send.
    how:
      - request: POST ${{ fixtures.door.url }}/orders/7?debug=1&keep=x%2By
        headers: {x-trace: "1"}
        with: {item: tea, count: 1}
      - {request: "GET ${{ fixtures.door.url }}/account", pick: json, equals: {plan: paid, late: true}}
    oracle:
      - that: The real server gets the changed request.
        expect:
          - fixture: real
            pick: requests[0].[method, path, query, json, headers."x-user", contains(keys(headers), 'x-trace')]
            equals: [PUT, /v2/orders/7, {keep: x+y, tag: [a, b c]}, {item: tea, count: 2}, zoe, false]
      - that: The view keeps it as it came.
        expect: [{fixture: door, pick: "requests[0].[method, json.count, status]", equals: [POST, 1, 200]}]

  - id: passed-websockets
    what: The proxy passes a WebSocket on in both directions, and its refusal too.
    why: An app behind a proxy would lose its live updates.
    how:
      - {python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.door.url }}/feed"}, equals: [one, two]}
      - {python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.door.url }}/private"}, equals: 401}
    oracle:
      - that: The real server has the client's message.
        expect: [{fixture: real, pick: "requests[0].[status, body]", equals: [101, hello]}]

  - id: failed-unread-websocket-messages  # says: passed on unread
    what: The messages of a WebSocket that is passed on are not taken for none.
    why: A claim that something was not sent would always hold.
    how: [{python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.door.url }}/feed"}, equals: [one, two]}]
    oracle: [{that: It did not greet., expect: [{fixture: door, pick: "requests[0].body", not: {contains: hello}, within: 0ms}]}]

  - id: failed-undecoded-websocket-message  # says: a message of the WebSocket is not UTF-8 text
    what: A message is sent in Latin-1.
    why: Its words would count as never sent.
    how: [{python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.door.url }}/feed", encoding: latin-1}, equals: [one, two]}]
    oracle: [{that: It did not greet., expect: [{fixture: real, pick: "requests[0].body", not: {contains: héllo}, within: 0ms}]}]

  - id: failed-rewriting-a-websocket  # says: which has no reply to rewrite
    what: A WebSocket's reply cannot be rewritten.
    why: It would hang.
    how: [{python: "../../samples/tools/socket_client.py:converse", with: {url: "${{ fixtures.door.url }}/rewritten"}, save: got}]
    oracle: [{that: It is refused., expect: [{expr: got, equals: 500}]}]
