strict: true
fixtures:
  host:
    process:
      command: [python3, "${{ plan_dir }}/../../samples/tools/socket_host.py", "${{ port }}"]
      env: {TOKEN: open-sesame}
      ready: {output: listening}
apps:
  one: &client
    websocket: ws://127.0.0.1:${{ fixtures.host.port }}/
    headers: {Authorization: Bearer open-sesame}
  two: {<<: *client, start: false}
  stranger: {websocket: "ws://127.0.0.1:${{ fixtures.host.port }}/", start: false}
states:
  spoken: {steps: [{rpc: say, with: {text: earlier}}]}

cases:
  - id: passed-clients-come-and-go
    what: A second client listens, leaves politely, comes back and is cut off.
    why: A host must tell a goodbye from a lost connection.
    how:
      - start: two
      - {notify: say, with: {text: first}}
      - {messages: , app: two, length: 1}
      - stop: two
      - {fixture: host, pick: output, contains: closed with 1000}
      - {rpc: say, with: {text: unheard}, like: {clients: 1}}
      - start: two
      - {rpc: say, with: {text: last}}
      - {messages: , app: two, length: 2}
      - {stop: two, how: kill}
      - {fixture: host, pick: output, contains: closed with 1006}
    oracle:
      - that: It heard only what was said while it was there.
        expect:
          - {messages: , app: two, pick: "[].params.text", equals: [first, last]}

  - id: passed-whole-exchange
    from: spoken
    what: The host's own request is answered, from a saved state.
    why: The order of both sides is the protocol.
    how:
      - {file: said.txt, equals: earlier}
      - {answer: permission, with: {allow: true}}
      - {rpc: ask, equals: {allow: true}}
    oracle:
      - that: The golden file holds both directions.
        expect:
          - {messages: , direction: both, golden: exchange.json}
          - {messages: , direction: out, pick: "[].id", equals: [1, q]}

  - id: passed-host-restarts
    what: The host is killed and started, and the client connects again.
    why: Hosts are updated under running editors.
    how:
      - {stop: host, how: kill}
      - {log: , contains: lost its connection}
      - start: host
      - start: one
      - restart: quit
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-refused  # says: Connection refused
    what: A client connects while the host is down.
    why: The cause must be named.
    how:
      - stop: one
      - stop: host
      - start: one
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-turned-away  # says: the host answered 401 Unauthorized
    what: A client has no token.
    why: The cause must be named.
    how:
      - start: stranger
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-expelled  # says: closed with code 1008 (not welcome) before it answered `expel`
    what: The host closes the connection in mid-request.
    why: The close code is the cause.
    how:
      - rpc: expel
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-lost-unnoticed  # says: heard nothing after that
    what: The connection is lost, and the claim only denies.
    why: A client that is cut off hears nothing, whatever the host says.
    how:
      - {stop: host, how: kill}
      - {log: , contains: lost}
    oracle:
      - that: Nothing is heard.
        expect:
          - {messages: , length: 0, within: 200ms}

  - id: failed-closed-in-order  # says: closed with code 1000, and heard nothing after that
    <<: &closed
      what: The host says goodbye, and the claim only denies.
      why: A client hears nothing after any close, unless the plan ends it too.
      oracle: [{that: No more comes., within: 200ms, expect: [{messages: , pick: "[0].id", equals: 1}, {messages: , length: 1}]}]
    how: [{rpc: count}, {notify: leave}, {log: , contains: code 1000}]

  - id: passed-closed-and-stopped
    <<: *closed
    how: [{rpc: count}, {notify: leave}, {log: , contains: code 1000}, {stop: one}]

  - id: failed-no-closing-handshake  # says: still runs after
    what: The host does not answer the goodbye.
    why: A stop must not pass for a drop.
    how:
      - rpc: deafen
      - {stop: one, within: 400ms}
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-no-json-rpc  # says: no JSON-RPC: "hello there"
    what: The host sends plain text.
    why: It breaks real clients.
    how:
      - rpc: babble
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}

  - id: failed-no-utf-8  # says: cannot be read: 1007
    what: The host sends text that is no UTF-8.
    why: It breaks real clients.
    how:
      - rpc: garble
    oracle:
      - that: The host answers.
        expect:
          - {rpc: count, like: {clients: 1}}
