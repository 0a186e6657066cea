strict: true
fixtures:
  api: {http: {routes: {/bad: {status: 500}, /good: {body: ok}}}}
cases:
  - id: failed-bare-error-status  # says: nothing judges what `request` yields
    what: A request gets a 500.
    why: &why A claim must check something.
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/bad", status: any}]}]
  - id: failed-false-comparison  # says: it yields false
    what: A pick compares.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/bad", status: any, pick: "status == `200`"}]}]
  - id: passed-true-comparison
    what: A pick compares.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/good", pick: "status == `200`"}]}]
  - id: failed-picked-and-dropped  # says: it yields 200
    what: A pick reads.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/good", pick: status}]}]
  - id: passed-request-as-a-trigger
    what: A later probe judges the effect.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/good"}, {fixture: api, pick: requests, length: 1}]}]
  - id: passed-saved-for-a-later-probe
    what: A later probe judges the value.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:says", with: {value: false}, save: said}, {expr: said, equals: false}]}]
  - id: failed-python-says-false  # says: it yields false
    what: Another probe holds beside it.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:says", with: {value: false}}, {expr: '1', equals: 1}]}]
  - id: passed-python-says-true
    what: A function returns true.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:says", with: {value: true}}]}]
  - id: passed-python-asserts
    what: A function asserts, and returns nothing.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:asserts"}]}]
  - id: failed-python-value-is-a-warning  # says: [unjudged-value]
    what: A function returns a list.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:says", with: {value: [1]}}]}]
  - id: failed-python-step-never-ran  # says: only made a generator
    what: A step's function only makes a generator.
    why: *why
    how: [{python: "checks.py:yields"}]
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
  - id: failed-python-never-ran  # says: nothing judges what `python` yields
    what: A function only makes a generator.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:yields", save: made}]}]
  - id: failed-python-tuple-is-a-list  # says: expected not [1, 2]
    what: A function returns a tuple.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{python: "checks.py:pair", not: {equals: [1, 2]}}]}]
  - id: passed-false-in-how
    what: A step is no claim.
    why: *why
    how: [{python: "checks.py:says", with: {value: false}}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1}]}]
  - id: passed-exit-code
    what: A command is judged by its exit code.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{run: [node, -e, '0']}]}]
  - id: failed-bare-select  # says: nothing judges what `sql` yields
    what: Rows are read.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{sql: SELECT 0 AS paid, db: a.db}]}]
  - id: failed-matcher-left-out  # says: nothing judges
    what: Only a bare query is left.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{request: "GET ${{ fixtures.api.url }}/bad", status: any}, {expr: '1', equals: 1, if: 'false'}]}]
  - id: failed-for-an-item-of-a-later-try  # says: it yields false
    what: A loop's list changes between two tries.
    why: *why
    how: [{write: a.txt, with: good}]
    oracle:
      - that: It holds.
        expect:
          - {file: a.txt, save: word}
          - {each: ["${{ word }}"], do: [{python: "checks.py:says", with: {value: "${{ item == 'good' }}"}}]}
          - {run: [node, -e, "fs.writeFileSync('a.txt', 'bad')"]}
          - {expr: word, equals: bad}
