app: {electron: ../../samples/troubled}
strict: true
cases:
  - id: passed-showing
    what: What a person could see is showing, and looking moves nothing.
    why: The probe must be able to hold, however the page is built.
    how:
      - each: [plain, untouchable, contents, under-glass, escaped, in-shadow, field]
        do: [{showing: "${{ item }}"}]
      - showing: {testid: framed, frame: frame}
      - {showing: in-scroller, equals: false}
      - {showing: far-down, equals: false}
      - {showing: plain, stays: 100ms}
      - {eval: main.hide(), process: main}
    oracle:
      - that: Nothing has scrolled, and nothing shows in a hidden window, which is still the main one.
        expect:
          - {state: "[scrollY, scroller.scrollTop, document.adoptedStyleSheets.length]", equals: [0, 0, 0]}
          - {showing: plain, equals: false}
          - {hidden: plain}

  - id: failed-two-windows-fit  # says: 2 windows have the title "Tab"
    what: Two views have one title, and have only just loaded.
    why: A click that could mean either must not choose.
    how:
      - {eval: "Promise.all([addTab(0), addTab(300)])", process: main}
      - {click: {testid: go, window: {title: Tab}}, within: 1s}
    oracle: [{that: There are two., expect: [{windows: , pick: "[?title=='Tab']", length: 2}]}]

  - id: failed-main-window-closed  # says: the app has no window
    what: The main window closes, and a helper that was never shown is left.
    why: The helper's page shows no error either.
    how: [{close: }, {windows: , length: 1}]
    oracle: [{that: No error shows., within: 300ms, expect: [{hidden: error}]}]

  - id: blocked-too-much-was-logged  # says: entries are no longer kept
    what: An error is logged, and then more than is kept.
    why: What was forgotten is not known to be clean.
    how:
      - eval: "console.error('lost'); for (let i = 0; i < 10000; i++) console.log(i)"
        within: 60s
      - {console: , some: {like: {text: "9999"}}, within: 60s}
    oracle: [{that: No error was logged., expect: [{console: , not: {some: {like: {level: error}}}}]}]

  - id: failed-request-awaits-its-answer  # says: /slow
    fixtures: {api: {http: {routes: {GET /slow: {hold: never}}}}}
    what: The page has sent a request, which has no answer yet.
    why: It was sent all the same.
    how:
      - eval: "void fetch('${{ fixtures.api.url }}/slow', {mode: 'no-cors'})"
      - {fixture: api, pick: requests, length: 1}
      - {network: , pick: "[?contains(url, '/slow')].url", equals: [], within: 300ms}
      - release: never
    oracle: [{that: It went on., expect: [{visible: plain}]}]
