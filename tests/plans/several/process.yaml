fixtures:
  backend:
    process:
      command: [python3, "${{ plan_dir }}/../../samples/tools/backend.py", "${{ port }}"]
      env: {GREETING: hello}
cases:
  - id: passed-it-comes-back-at-its-address
    what: It is done.
    why: It matters.
    how:
      - stop: backend
      - {fixture: backend, pick: exit_code, equals: "${{ 15 if platform == 'win32' else -15 }}"}
      - {start: backend, env: {GREETING: again}}
    oracle:
      - that: It holds.
        expect:
          - {request: "GET ${{ fixtures.backend.url }}/", pick: body, contains: again}
          - {fixture: backend, pick: exit_code, equals: null}
          - {fixture: backend, pick: output, matches: "(?s)listening.*listening"}
  - id: passed-killed
    what: It is done.
    why: It matters.
    how:
      - {stop: backend, how: kill}
    oracle:
      - that: It holds.
        expect:
          - {fixture: backend, pick: exit_code, equals: "${{ 15 if platform == 'win32' else -9 }}"}
  - id: passed-down-before-the-app-starts
    what: It is done.
    why: It matters.
    prepare: [{stop: backend}]
    how:
      - start: backend
    oracle:
      - that: It holds.
        expect:
          - {request: "GET ${{ fixtures.backend.url }}/", pick: status, equals: 200}
  - id: failed-nobody-answers-meanwhile  # says: connect
    what: It is done.
    why: It matters.
    how:
      - stop: backend
    oracle:
      - that: It holds.
        expect:
          - {request: "GET ${{ fixtures.backend.url }}/", pick: status, equals: 200, within: 500ms}
  - id: failed-it-is-watched-again  # says: fixture `backend` exited with code 7
    what: It is done.
    why: It matters.
    how:
      - stop: backend
      - start: backend
      - {request: "GET ${{ fixtures.backend.url }}/die"}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1, stays: 5s}
  - id: failed-starting-twice  # says: fixture `backend` is running already
    what: It is done.
    why: It matters.
    how:
      - start: backend
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-stopping-twice  # says: fixture `backend` is stopped already
    what: It is done.
    why: It matters.
    how:
      - stop: backend
      - stop: backend
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-it-ignores-the-signal  # says: `deaf` was asked to quit, and still runs
    what: It is done.
    why: It matters.
    skip: {if: platform == 'win32', reason: Windows has no signal that a program can ignore.}
    fixtures:
      deaf: {process: {command: [sh, -c, "trap '' TERM; echo up; sleep 60"], ready: {output: up}}}
    how:
      - {stop: deaf, within: 2s}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-it-moves  # says: came back on port
    what: It is done.
    why: It matters.
    fixtures:
      roaming:
        process:
          command: [python3, "${{ plan_dir }}/../../samples/tools/backend.py", 0]
          ready: {matches: 'listening on (?P<port>\d+)'}
    how:
      - stop: roaming
      - start: roaming
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-it-never-came-up  # says: fixture `silent` exited with code 9
    what: It is done.
    why: It matters.
    fixtures: {silent: {process: {command: [python3, -c, "import json, http.server; exit(9)"]}}}
    how: []
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
