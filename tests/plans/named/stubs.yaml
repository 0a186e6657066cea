fixtures:
  api: {http: {routes: {GET /config: {json: {}}, POST /save: {status: 201}}}}
prepare: [{write: a, with: x}]
flows:
  save: {steps: [{request: "POST ${{ fixtures.api.url }}/save", status: any}]}
  nothing-sent: {steps: [{fixture: api, pick: requests, length: 0}]}
cases:
  - id: passed-routes-of-the-plan
    what: The plan's routes are not called.
    why: They serve many cases.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-own-route  # says: `POST /save` of fixture `api` was never called
    fixtures: {api: {http: {routes: {POST /save: {status: 500}}}}}
    what: The case's own route is not called.
    why: The case is about that call.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-second-reply  # says: reply 2 to `POST /save` of fixture `api` was never asked for
    fixtures: {api: {http: {routes: {POST /save: [{status: 500}, {status: 201}]}}}}
    what: The app does not try again.
    why: Each reply of a list is a promise.
    how: [{use: save}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-every-reply
    fixtures: {api: {http: {routes: {POST /save: [{status: 500}, {status: 201}]}}}}
    what: Both replies are used, and the last twice.
    why: The last one repeats.
    how: [{use: save}, {use: save}, {use: save}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-route-of-a-websocket  # says: `GET /feed` of fixture `api` was never called
    fixtures: {api: {http: {routes: {GET /feed: {stream: [hello]}}}}}
    what: Nothing connects.
    why: A WebSocket's route is a route.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-route-behind-another  # says: `POST /save` of fixture `api` was never called
    fixtures: {api: {http: {routes: {"POST /{any}": {status: 200}, POST /save: {status: 500}}}}}
    what: An earlier route takes the request.
    why: The error that the case is about never happens.
    how: [{use: save}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-route-of-a-model  # says: `GET /credits` of fixture `llm` was never called
    fixtures: {llm: {model: {routes: {GET /credits: {json: 0}}}}}
    what: A model's extra route is not called.
    why: It is a route like any other.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-optional
    matrix: {retries: [false]}
    fixtures: {api: {http: {routes: {POST /save: [{status: 500}, {optional: "${{ not retries }}"}, {status: 201}], GET /news: {optional: true}}}}}
    what: A reply is optional, by a constant or by an expression.
    why: Nothing after it can be needed.
    how: [{use: save}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-optional-is-false  # says: `GET /news` of fixture `api` was never called
    fixtures: {api: {http: {routes: {GET /news: {optional: false}}}}}
    what: The key `optional` is false.
    why: It is read, and not only present.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-route-repeated-from-the-plan
    fixtures: {api: {http: {routes: {GET /config: {json: {}}, POST /save: {status: 500}}}}}
    what: The case replaces the fixture, and repeats a route of the plan's.
    why: That route is not what the case is about.
    how: [{use: save}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-read-by-a-claim
    fixtures: {api: {http: {routes: {POST /save: {status: 500}}}}}
    what: A claim reads the fixture, through a flow.
    why: The claim says what must be asked.
    how: []
    oracle: [{that: It is so., expect: [{use: nothing-sent}]}]

  - id: passed-denied-by-a-claim
    fixtures: {api: {http: {routes: {"POST /notes/{id}": {status: 500}}}}}
    matrix: {filter: ["method == 'POST'", "path == '/notes/7'", "contains(path, 'notes')", "method != 'GET'"]}
    what: A claim denies the requests of that very route.
    why: It is meant not to be called.
    how: []
    oracle: [{that: It is so., expect: [{fixture: api, pick: "requests[?${{ filter }}]", length: 0}]}]

  - id: failed-something-else-is-denied  # says: `POST /save` of fixture `api` was never called
    fixtures: {api: {http: {routes: {POST /save: {status: 500}}}}}
    what: The claims only deny other things.
    why: They hold in an app that never saves.
    how: []
    oracle:
      - that: It is so.
        expect:
          - {fixture: api, pick: "requests[?method == 'DELETE']", length: 0}
          - {fixture: api, pick: to_string(requests), not: {contains: hunter2}}

  - id: failed-read-by-a-step  # says: was never called
    fixtures: {api: {http: {routes: {POST /save: {status: 500}}}}}
    what: Only a step reads the fixture.
    why: A wait says nothing of the end.
    how: [{use: nothing-sent}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-turn-read-by-a-claim  # says: turn 1 of model `llm` was never asked for
    fixtures: {llm: {model: {turns: [{say: Hi}]}}}
    what: A claim reads a model that has a turn left.
    why: A turn is always due.
    how: []
    oracle: [{that: It is so., expect: [{fixture: llm, pick: requests, length: 0}]}]

  - id: failed-change-of-an-mcp-server  # says: change 1 of fixture `tools` never happened
    fixtures: {tools: {mcp: {tools: {a: done}, changes: [{after: a, tools: {b: done}}]}}}
    what: The tool that brings a change is not called.
    why: The case is about the change.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-tools-of-an-mcp-server
    fixtures: {tools: {mcp: {tools: {a: done}}}}
    what: No tool is called.
    why: A server offers its tools, and a client chooses.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]
