session: shared
fixtures:
  llm: {model: {turns: [{say: one}, {say: two}]}}
flows:
  chat:
    steps:
      - request: POST ${{ fixtures.llm.url }}/v1/responses
        with: {model: m, input: go}

cases:
  - id: passed-the-plans-turns-may-wait
    what: &what A shared model is asked once.
    why: &why The plan's turns last the session, and a case's own are due by its end.
    how: [{use: chat}]
    oracle: [{that: It has the first turn., expect: [{fixture: llm, pick: "requests[].reply.text", equals: [one]}]}]

  - id: passed-a-case-adds-turns
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{say: three}]}}}
    how: [{use: chat}, {use: chat}]
    oracle:
      - that: They come after the plan's.
        expect: [{fixture: llm, since: case, pick: "requests[].reply.text", equals: [two, three]}]

  - id: failed-a-case-leaves-its-turn  # says: turn 5
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{say: four}, {say: five}]}}}
    how: [{use: chat}]
    oracle: &four [{that: Four came., expect: [{fixture: llm, pick: requests, length: 4}]}]

  - id: blocked-after-the-failure
    what: *what
    why: *why
    how: [{use: chat}]
    oracle: *four
