session: shared
fixtures:
  api: {http: {routes: {GET /config: {json: {}}}}}
prepare: [{write: a, with: x}]
cases:
  - id: passed-read-by-its-claim
    fixtures: {api: {http: {routes: {POST /first: {}}}}}
    what: A claim excuses the case's route.
    why: It shows that nothing is sent.
    how: []
    oracle: [{that: It is so., expect: [{fixture: api, pick: requests, length: 0}]}]

  - id: passed-after-an-unused-route
    what: The route of the case before is still unused.
    why: It was due in that case alone.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-added-route  # says: `POST /third` of fixture `api` was never called
    fixtures: {api: {http: {routes: {POST /third: {}}}}}
    what: The case adds a route that is not called.
    why: The claim of an earlier case excuses nothing here.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]
