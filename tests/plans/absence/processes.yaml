app: {electron: ../../samples/elsewhere, env: {API: "${{ fixtures.api.url }}"}}
fixtures:
  api: {http: {routes: {POST /track: {json: {}}}}}
  main: {ipc: {}}
flows:
  do: {params: [name], steps: [{click: "${{ name }}"}, {text: status, equals: "${{ name }}"}]}
cases:
  - id: failed-request-of-the-main-process  # says: length: expected 0, got 4
    what: The main process sends what the claim denies, by each of its clients.
    why: Absence is judged on all that the runner can see.
    how: [{each: [fetch, http, net-fetch, net-request], do: [{use: do, with: {name: "${{ item }}"}}]}]
    oracle: [{that: Nothing is posted., within: 200ms, expect: [{network: , pick: "[?method == 'POST' && status == `200`]", length: 0}]}]
  - id: passed-other-messages
    what: The main process sends a request, and a page a word over a port.
    why: They are not what the claims deny.
    how: [{use: do, with: {name: fetch}}, {use: do, with: {name: give-port}}]
    oracle:
      - that: Nothing else is sent.
        expect:
          - {network: , pick: "[?method == 'DELETE']", length: 0}
          - {network: , process: page, pick: "[?method == 'POST']", length: 0}
          - {fixture: main, pick: "to_string(calls[].args)", not: {contains: OTHER}}
          - {fixture: main, pick: "to_string(calls[?kind != 'port'].args)", not: {contains: PRIVATE}}
  - id: failed-word-on-a-port  # says: it is otherwise in the messages of a MessagePort
    <<: &port
      what: A page sends the word over a MessagePort.
      why: That is IPC too.
      oracle:
        - that: It is never sent.
          within: 500ms
          expect:
            - {fixture: main, pick: "calls[?channel == 'delete']", length: 0}
            - {fixture: main, pick: "to_string(calls[].args)", not: {contains: PRIVATE}, stays: 300ms}
    how: [{use: do, with: {name: give-port}}]
  - id: failed-port-that-is-not-heard  # says: has neither end in the main process
    <<: *port
    how: [{use: do, with: {name: give-both}}]
