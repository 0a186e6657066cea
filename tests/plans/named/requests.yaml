fixtures:
  api: {http: {routes: {/gone: {status: 404, json: {error: gone}}, /here: {json: {}}}}}
prepare: [{write: a, with: x}]
strict: true
cases:
  - id: failed-refused  # says: add `status: 404`
    what: A request of the set-up is refused.
    why: The case would go on from a false premise.
    how: [{request: "GET ${{ fixtures.api.url }}/gone"}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-only-saved  # says: answers 404
    what: The whole reply is saved.
    why: Nothing says that it is an error.
    how: [{request: "GET ${{ fixtures.api.url }}/gone", save: reply}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-matcher-on-the-body  # says: answers 404
    what: A matcher holds for the error's body.
    why: It does not expect the status.
    how: [{request: "GET ${{ fixtures.api.url }}/gone", pick: json.error, equals: gone}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-another-error-is-denied  # says: answers 404
    what: The matcher rules out only a 500.
    why: It does not expect a 404.
    how: [{request: "GET ${{ fixtures.api.url }}/gone", pick: status, not: {equals: 500}}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-false-pick  # says: answers 404
    what: A pick compares the status, and is false.
    why: Nothing judges it.
    how: [{request: "GET ${{ fixtures.api.url }}/gone", pick: "status == `200`"}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-not-that-status  # says: answers 200, not 401 or 403
    what: The request is taken where it should be refused.
    why: The key `status` is a demand.
    how: [{request: "GET ${{ fixtures.api.url }}/here", status: [401, 403]}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-expected
    what: Each step expects the error in its own way.
    why: A plan needs no `status` beside a matcher on it.
    how:
      - {request: "GET ${{ fixtures.api.url }}/gone", status: 404}
      - {request: "GET ${{ fixtures.api.url }}/gone", status: [200, 404]}
      - {request: "GET ${{ fixtures.api.url }}/gone", status: any}
      - {request: "GET ${{ fixtures.api.url }}/gone", pick: status, equals: 404}
      - {request: "GET ${{ fixtures.api.url }}/gone", pick: status, one_of: [200, 404]}
      - {request: "GET ${{ fixtures.api.url }}/gone", pick: status, not: {equals: 200}}
      - {request: "GET ${{ fixtures.api.url }}/gone", like: {status: 404, json: {error: gone}}}
      - {request: "GET ${{ fixtures.api.url }}/gone", pick: "status == `404`"}
      - {request: "GET ${{ fixtures.api.url }}/gone", pick: status, save: status}
    oracle: [{that: It is so., expect: [{request: "GET ${{ fixtures.api.url }}/gone", status: 404}]}]
