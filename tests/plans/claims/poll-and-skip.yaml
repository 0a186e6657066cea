fixtures:
  job: {http: {routes: {GET /state: [{json: {done: false}}, {json: {done: false}}, {json: {done: true}}]}}}
cases:
  - id: passed-a-request-is-repeated
    what: It is done.
    why: It matters.
    how:
      - {request: "GET ${{ fixtures.job.url }}/state", poll: true, pick: json.done, equals: true}
    oracle:
      - that: It holds.
        expect:
          - {fixture: job, pick: requests, length: 3}
  - id: passed-false-is-not-yet
    what: It is done.
    why: It matters.
    how: []
    oracle:
      - that: It holds.
        expect:
          - {request: "GET ${{ fixtures.job.url }}/state", poll: true, pick: json.done}
          - {fixture: job, pick: requests, length: 3}
  - id: passed-a-command-is-repeated-until-it-succeeds
    what: It is done.
    why: It matters.
    how:
      - {run: [python3, -c, "f = open('tries', 'ab', 0); f.write(b'.'); assert f.tell() == 3"], poll: true}
    oracle:
      - that: It holds.
        expect:
          - {file: tries, length: 3}
  - id: failed-without-poll-it-runs-once  # says: expected true, got false
    what: It is done.
    why: It matters.
    how:
      - {request: "GET ${{ fixtures.job.url }}/state", pick: json.done, equals: true}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-it-never-holds  # says: did not hold within 300ms
    what: It is done.
    why: It matters.
    how: []
    oracle:
      - that: It holds.
        within: 300ms
        expect: [{request: "GET ${{ fixtures.job.url }}/state", poll: true, pick: status, equals: 404}]
  - id: failed-it-never-succeeds  # says: the command exited with code 1
    what: It is done.
    why: It matters.
    how:
      - {run: [python3, -IS, -c, "raise SystemExit(1)"], poll: true, within: 300ms}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-at-once-by-fail-if  # says: `fail_if` holds
    what: It is done.
    why: It matters.
    how:
      - {request: "GET ${{ fixtures.job.url }}/state", poll: true, pick: json.done, equals: true, fail_if: {fixture: job, pick: requests, length: 1}}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: skipped-by-a-step  # says: it cannot apply
    what: It is done.
    why: It matters.
    how:
      - {skip: it cannot apply, if: 1 == 1}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 2}
  - id: passed-not-skipped
    what: It is done.
    why: It matters.
    how:
      - {skip: it cannot apply, if: 1 == 2}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-skip-undoes-no-soft-failure  # says: expected 2, got 1
    what: It is done.
    why: It matters.
    how:
      - verify: early
      - skip: too late
    oracle:
      - {name: early, that: It holds., soft: true, within: 1ms, expect: [{expr: "1", equals: 2}]}
  - id: failed-skip-undoes-no-refused-request  # says: /nothing
    what: It is done.
    why: It matters.
    how:
      - request: GET ${{ fixtures.job.url }}/nothing
      - skip: too late
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: passed-a-bare-request-waits-for-a-good-answer
    what: It is done.
    why: It matters.
    fixtures: {job: {http: {routes: {GET /up: [{status: 503}, {status: 200}]}}}}
    how: [{request: "GET ${{ fixtures.job.url }}/up", poll: true}]
    oracle: [{that: It was asked again., expect: [{fixture: job, pick: requests, length: 2}]}]
