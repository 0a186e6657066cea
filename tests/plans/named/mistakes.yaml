fixtures:
  api: {http: {routes: {"POST /notes/{id}": {status: 201}, "POST /words/NaN": {status: 201}, POST /bad: {status: 400}}}}
  llm: {model: {}}
flows:
  post:
    params: [path, body]
    steps:
      - run:
          - node
          - -e
          - "fetch(process.argv[1], {method: 'POST', headers: {'content-type': 'application/json'}, body: process.argv[2]})"
          - ${{ fixtures.api.url }}${{ path }}
          - ${{ body }}
cases:
  - id: failed-no-json  # says: its body is declared as JSON, but is "[object Object]"
    <<: &answered
      what: A program sends a request that a route fits.
      why: A stub must not take what no server would.
      oracle: [{that: It was taken., expect: [{fixture: api, pick: "requests[-1].status", equals: 201}]}]
    how: [{use: post, with: {path: /notes/7, body: "[object Object]"}}]
  - id: failed-no-id  # says: its `id` is `undefined`
    <<: *answered
    how: [{use: post, with: {path: /notes/undefined, body: "{}"}}]
  - id: passed-meant
    <<: *answered
    how:
      - {use: post, with: {path: /bad, body: "{"}}
      - {use: post, with: {path: /words/NaN, body: "{}\n{}\n"}}
      - {request: "POST ${{ fixtures.api.url }}/notes/undefined", body: "{", headers: {content-type: application/json}}
  - id: failed-version-twice  # says: Invalid URL (POST /v1/v1/messages)
    <<: *answered
    how: [{request: "POST ${{ fixtures.llm.url }}/v1/v1/messages", with: {messages: [{role: user, content: Hi}]}}]

  - id: failed-file-with-nan  # says: it holds `NaN`, which JSON does not have
    <<: &file
      what: A JSON file has the word NaN.
      why: As a number it cannot be read by `JSON.parse`.
      oracle: [{that: It is read., within: 100ms, expect: [{file: a.json, like: {a: 1}}]}]
    how: [{write: a.txt, with: '{"a": 1, "b": NaN}'}, {run: [cp, a.txt, a.json]}]
  - id: passed-file-with-nan-as-text
    <<: *file
    how: [{write: a.json, with: {a: 1, b: NaN}}]
