app: {web: ../../samples/networked/index.html}
network: closed
fixtures:
  api: {http: {hosts: api.example.test, routes: {GET /now: {body: sunny}, GET /live: {stream: [one]}}}}
cases:
  - id: failed-only-at-the-unforeseen-host  # says: refused a connection to tracker.test:443
    what: A web app reaches a fixture by its host, goes offline and back, and then calls a host that no fixture has.
    why: The browser's own requests must not fail the case first.
    how:
      - {eval: "ask('https://api.example.test/now')", equals: sunny}
      - eval: listen('ws://api.example.test/live')
      - {state: heard, equals: [one]}
      - offline: true
      - {eval: "ask('https://api.example.test/now')", equals: failed}
      - {state: "[navigator.onLine, heard]", equals: [false, [one, closed]]}
      - offline: false
      - {eval: "ask('https://api.example.test/now')", equals: sunny}
      - {eval: "ask('https://tracker.test/')", equals: failed}
    oracle: [{that: The app copes., expect: [{visible: text}]}]
