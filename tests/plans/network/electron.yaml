app: {electron: ../../samples/networked}
network: closed
vars:
  ways: [fetch, net, partition, node, agent, utility, child]
fixtures:
  api:
    http:
      hosts: [API.example.test, "*.cdn.test"]
      routes:
        GET /now: {body: sunny}
        GET /held: {stream: [begun, {hold: never, body: ended}]}  # e2e: ignore[unreleased-gate] it is cut instead
        GET /live: {stream: [one, two]}
  door: {http: {hosts: door.test, proxy: "${{ fixtures.api.url }}"}}
flows:
  ask:
    params: [way, url, answer]
    steps: [{eval: "ask('${{ way }}', '${{ url }}')", process: main, equals: "${{ answer }}", within: 20s}]
cases:
  - id: passed-every-way-reaches-the-fixture
    what: Each process reaches a fixture by its host, over HTTPS, HTTP and WebSocket.
    why: Most apps have their addresses written into them.
    how:
      - {eval: "ask('https://api.example.test/now?page')", equals: sunny}
      - {eval: "ask('http://a.b.cdn.test:8080/now?page')", equals: sunny}
      - each: ${{ vars.ways }}
        as: way
        do: [{use: ask, with: {way: "${{ way }}", url: "https://api.example.test/now?${{ way }}", answer: sunny}}]
      - each: [fetch, net, node, agent]
        as: way
        do: [{use: ask, with: {way: "${{ way }}", url: "http://api.example.test/now?${{ way }}", answer: sunny}}]
      - {use: ask, with: {way: agent, url: "${{ fixtures.api.url }}/now?loopback", answer: sunny}}
      - {eval: loopback.deadUrl(), process: main, save: dead}
      - each: [agent, node, fetch, tunnel]
        as: way
        do:
          - {use: ask, with: {way: "${{ way }}", url: "${{ dead }}", answer: failed}}
          - {state: lastError, process: main, equals: ECONNREFUSED}
      - {eval: "loopback.path('/a/../b')", process: main, equals: /a/../b}
      - eval: listen('wss://door.test/live')
      - {state: heard, equals: [one, two]}
    oracle:
      - that: The fixture has each request, and the WebSocket's message.
        expect:
          - {fixture: api, pick: requests, length: 15}
          - {fixture: api, pick: "requests[-1].[status, body]", equals: [101, hello]}
      - that: The probe keeps to the pages by default.
        expect:
          - {network: , pick: "[?contains(url, '/now')].status", equals: [200, 200]}
      - that: With `all` it has each request once, with its process.
        expect:
          - network:
            process: all
            pick: "sort([?starts_with(url, 'https://api')].join(' ', [url, process]))"
            equals:
              - https://api.example.test/now?agent main
              - https://api.example.test/now?child child
              - https://api.example.test/now?fetch main
              - https://api.example.test/now?net chromium
              - https://api.example.test/now?node main
              - https://api.example.test/now?page page
              - https://api.example.test/now?partition chromium
              - https://api.example.test/now?utility child
          - {network: , process: all, pick: "[?ends_with(url, 'loopback')].status", equals: [200]}

  - id: passed-offline
    what: Offline cuts what is in flight, refuses what is new, outlasts a restart, and ends.
    why: The page alone is half of the app.
    how:
      - eval: listen('wss://api.example.test/live'); void ask('https://api.example.test/held').then((it) => { window.held = it; })
      - eval: void Promise.all(['fetch', 'net', 'agent'].map((way) => ask(way, 'https://api.example.test/held'))).then((all) => { globalThis.held = all; })
        process: main
      - {fixture: api, pick: "requests[?status]", length: 5}
      - offline: true
      - {state: window.held, equals: failed}
      - {state: globalThis.held, process: main, equals: [failed, failed, failed]}
      - {state: "[navigator.onLine, events, heard.at(-1)]", equals: [false, [offline], closed]}
      - reload:
      - {state: navigator.onLine, equals: false, stays: 200ms}
      - {state: "[electron.net.isOnline(), electron.net.online]", process: main, equals: [false, false]}
      - each: ["https://api.example.test/now", "${{ fixtures.api.url }}/now"]
        as: url
        do:
          - {eval: "ask('${{ url }}')", equals: failed}
          - {each: [fetch, net, agent], as: way, do: [{use: ask, with: {way: "${{ way }}", url: "${{ url }}", answer: failed}}]}
      - {use: ask, with: {way: tunnel, url: "https://api.example.test/now", answer: failed}}
      - {state: lastError, process: main, equals: ENETUNREACH}
      - {use: ask, with: {way: utility, url: "https://api.example.test/now", answer: failed}}
      - {request: "GET https://api.example.test/now?runner", pick: body, equals: sunny}
      - {request: "GET ${{ fixtures.api.url }}/now?runner", pick: body, equals: sunny}
      - restart: kill
      - {state: onlineAtFirst, process: main, equals: false}
      - {state: navigator.onLine, equals: false}
      - {eval: loopback.clientEndsFirst(), process: main, equals: [bye, true]}
      - {eval: loopback.serverEndsFirst(), process: main, equals: late}
      - offline: false
      - {eval: "ask('https://api.example.test/now?back')", equals: sunny}
      - {use: ask, with: {way: fetch, url: "https://api.example.test/now?back", answer: sunny}}
    oracle:
      - that: The app is online again.
        expect: [{state: navigator.onLine, equals: true}, {state: electron.net.isOnline(), process: main, equals: true}]
      - that: While it was offline, only the runner reached the fixture.
        expect: [{fixture: api, pick: "requests[5:].keys(query)[]", equals: [runner, runner, back, back]}]

  - id: blocked-by-http2  # says: were passed on unopened
    what: Cleartext HTTP/2 is passed on, and no request can be denied after it.
    why: The runner does not read it.
    how: [{eval: "loopback.http2('/telemetry')", process: main, equals: /telemetry}]
    oracle: [{that: Nothing is reported., expect: [{network: , process: all, pick: "[].url", not: {some: {contains: /telemetry}}}]}]

  - id: failed-closed-to-an-agent  # says: refused a connection to tracker.test:443: it came from the main process, at
    what: A host that no fixture has fails the case, with the place in the app.
    why: A test must not reach a real service unnoticed.
    how: [{use: ask, with: {way: agent, url: "https://tracker.test/", answer: failed}}]
    oracle: [{that: The app copes., expect: [{visible: text}]}]

  - id: failed-closed-to-a-page  # says: refused GET http://tracker.test/pixel: it came from a page
    what: So does a page's request.
    why: It takes another way to the proxy.
    how: [{eval: "ask('http://tracker.test/pixel?id=1')", equals: failed}]
    oracle: [{that: The app copes., expect: [{visible: text}]}]

  - id: failed-pinned-certificate  # says: rejected the certificate with which `api` answers for api.example.test
    what: A client that trusts only its own authority fails the case with that cause.
    why: It would otherwise show as a time-out.
    how: [{use: ask, with: {way: pinned, url: "https://api.example.test/now", answer: failed}}]
    oracle: [{that: The app copes., expect: [{visible: text}]}]
