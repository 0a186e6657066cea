app: {web: ../../samples/late}
fixtures:
  api:
    http:
      hosts: [api.example.test]
      routes:
        POST /pay: {status: 201}
        POST /like: {status: 500, delay: 2500ms}
        POST /held: {hold: never}
        POST /slow: {delay: 50s}
        GET /events: {headers: {content-type: text/event-stream}, stream: ["data: hello\n\n", {hold: never, body: ""}]}
cases:
  - id: failed-paid-twice  # says: it held at first
    what: A timer pays again.
    why: A claim is about the app once it has finished.
    how: [{click: pay}]
    oracle: [{that: It holds., expect: [{fixture: api, pick: requests, length: 1}]}]
  - id: passed-waits-that-never-end
    what: A stream is open, a reply is held, and a poller has begun.
    why: A claim is about the app once it has finished.
    timeout: 20s
    how: [{click: listen}, {click: held}, {click: poll}]
    oracle: [{that: It holds., within: 60s, expect: [{text: status, equals: done}, {hidden: error}]}]
  - id: failed-beacon-sent  # says: "path": "/pay"
    what: A beacon is sent.
    why: It is on its way, though the page awaits no answer.
    how: [{eval: "navigator.sendBeacon('https://api.example.test/pay', 'x')"}]
    oracle: [{that: Nothing was sent., within: 1s, expect: [{fixture: api, pick: requests, length: 0}]}]
  - id: passed-beacon-arrives
    what: A beacon is sent, and its arrival sets off nothing.
    why: The app is at rest once it has arrived.
    how: [{eval: "navigator.sendBeacon('https://api.example.test/pay', 'x')"}]
    oracle: [{that: It was sent once., expect: [{fixture: api, pick: requests, length: 1}]}]
