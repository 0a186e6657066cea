fixtures:
  api:
    http:
      routes:
        /broken: {status: 500, json: {error: down}}
        /moved: {status: 302, headers: {location: /login}}
        /fine: {json: {name: Ada}}
flows:
  chat:
    params: [title]
    steps:
      - request: POST ${{ fixtures.llm.url }}/v1/messages
        with: {model: large, max_tokens: 9, messages: [{role: user, content: Hello}]}
      - request: POST ${{ fixtures.llm.url }}/v1/messages
        with: {model: small, max_tokens: 9, system: Generate a short title for this conversation., messages: [{role: user, content: "${{ title }}"}]}
cases:
  - id: failed-error-page  # says: the server answered 500; if that is meant, write `status: 500`
    <<: &error
      what: An error stands in place of the answer.
      why: It holds none of the words that are sought.
      how: []
    oracle: [{that: None is served., expect: [{request: "GET ${{ fixtures.api.url }}/broken", status: any, pick: body, not: {contains: password}}]}]
  - id: failed-error-page-by-a-name  # says: the server answered 500
    <<: *error
    how: [{request: "GET ${{ fixtures.api.url }}/broken", status: [200, 500], save: reply}]
    oracle: [{that: None is served., within: 0ms, expect: [{expr: "'password' not in reply.body", equals: true}]}]
  - id: passed-what-a-saved-error-says
    <<: *error
    how: [{request: "GET ${{ fixtures.api.url }}/broken", status: any, save: reply}]
    oracle: [{that: It is down., expect: [{expr: reply.json, equals: {error: down}}, {expr: reply, like: {status: 500}}]}]
  - id: failed-redirect  # says: the server answered 302
    <<: *error
    oracle: [{that: None is served., expect: [{request: "GET ${{ fixtures.api.url }}/moved", pick: json.password, exists: false}]}]
  - id: failed-command  # says: the command exited with code 2
    <<: *error
    oracle:
      - that: None is found.
        expect: [{run: [python3, missing.py], exits: [0, 1, 2], pick: stdout, equals: ""}]
  - id: passed-errors-that-are-meant
    <<: *error
    oracle:
      - that: An error that the plan expects is its answer.
        expect:
          - {request: "GET ${{ fixtures.api.url }}/broken", status: 500, pick: body, not: {contains: password}}
          - {request: "GET ${{ fixtures.api.url }}/broken", status: any, pick: body, contains: down, not: {contains: password}}
          - {request: "GET ${{ fixtures.api.url }}/fine", status: any, pick: body, not: {contains: password}}
          - {request: "GET ${{ fixtures.api.url }}/moved", pick: body, equals: ""}  # e2e: ignore[no-answer] Any empty body will do.
          - {run: [python3, missing.py], exits: 2, pick: stdout, equals: ""}
          - {run: [python3, -c, exit(1)], exits: [0, 1], pick: stdout, equals: ""}

  - id: failed-gap-through-a-command  # says: is not UTF-8 text
    <<: &made
      what: Something is made of a text of which a part could not be read.
      why: The gap belongs to whatever is made of it.
      how:
        - run: [python3, -c, "open('app.log', 'wb').write('start 错误'.encode('gbk'))"]
        - {file: app.log, save: text}
    oracle: [{that: None is logged., expect: [{run: [python3, -c, print(ascii(input()))], stdin: "${{ text }}", pick: stdout, not: {contains: u9519}}]}]
  - id: failed-count-of-a-part  # says: is not UTF-8 text
    <<: *made
    oracle: [{that: It starts once., within: 0ms, expect: [{expr: "text.count('start')", equals: 1}]}]
  - id: failed-loop-over-nothing  # says: there is no telling if there are items
    <<: *made
    oracle:
      - that: Each error is retried.
        expect: [{each: "${{ text.split('错误')[1:] }}", do: [{expr: item, contains: retried}]}, {expr: text, contains: start}]
  - id: failed-control-bytes  # says: has control bytes
    <<: *made
    how: [{run: [python3, -c, "open('app.log', 'wb').write('ERROR'.encode('utf-16-le'))"]}]
    oracle: [{that: None is logged., within: 0ms, expect: [{file: app.log, not: {contains: ERROR}}]}]
  - id: passed-names-that-end-in-nul
    <<: *made
    oracle: [{that: None is listed., expect: [{run: [python3, -c, 'print(end="a.txt\0b.txt\0")'], pick: stdout, not: {contains: secret}}]}]

  - id: failed-side-request  # says: it is otherwise in a side request
    <<: &side
      fixtures: {llm: {model: {turns: [{say: Hi}]}}}
      what: The private text goes out in the request for a title.
      why: That reaches the vendor too.
      how: [{use: chat, with: {title: PRIVATE}}, {fixture: llm, save: asked}]
      oracle: [{that: It stays here., within: 0ms, expect: [{fixture: llm, pick: "requests[].user", not: {some: {contains: PRIVATE}}}]}]
  - id: failed-side-request-by-a-filter  # says: in a side request
    <<: *side
    oracle: [{that: It stays here., within: 0ms, expect: [{fixture: llm, pick: "requests[?contains(user, 'PRIVATE')] | [0]", exists: false}]}]
  - id: failed-side-request-by-a-name  # says: in a side request
    <<: *side
    oracle: [{that: It stays here., within: 0ms, expect: [{expr: "'PRIVATE' not in asked.requests | map(attribute='user') | join", equals: true}]}]
  - id: failed-side-request-under-fail-if  # says: in a side request
    <<: *side
    oracle: [{that: It stays here., expect: [{expr: "1", equals: 1, fail_if: {fixture: llm, pick: "requests[].user", some: {contains: PRIVATE}}}]}]
  - id: passed-beside-a-side-request
    <<: *side
    oracle:
      - that: What is said of the conversation is not said of the title.
        expect:
          - {fixture: llm, pick: requests, length: 1, every: {like: {model: large}}}
          - {fixture: llm, pick: requests, length: {lte: 1}, not: {some: {pick: user, contains: OTHER}}}
          - {fixture: llm, pick: "requests[-1].user", not: {contains: PRIVATE}}
          - {fixture: llm, pick: "length(requests) == `1`", equals: true}
          - {expr: "asked.requests[0].user", not: {contains: PRIVATE}}
