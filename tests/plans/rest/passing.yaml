app: {electron: ../../samples/passing}
session: reused
setup: [{reload: }]
fixtures:
  api:
    http:
      hosts: [api.example.test]
      hosts_port: 443
      routes: {GET /slow: {delay: 1500ms}, GET /list: {json: []}, POST /orders: {status: 201}}
cases:
  - id: passed-error-is-put-right
    <<: &case
      what: Something comes and goes, or is asked for again.
      why: A rule has two sides.
      oracle: [{that: It holds., expect: [{text: status, equals: done}, {hidden: error}]}]
    how: [{click: complain}, {visible: status, stays: 400ms}, {click: clear}]
  - {<<: *case, id: passed-error-is-checked, how: [{click: toast}, {visible: {text: No room}}, {click: nothing}]}
  - {<<: *case, id: passed-ordered-by-two-clicks, how: [{click: order}, {click: order}]}
  - {<<: *case, id: passed-burst-of-requests, how: [{click: burst}]}
  - {<<: *case, id: passed-what-need-not-be-there, how: [{click: own-styles}, {click: ready-again}]}
  - {<<: *case, id: passed-styled-all-the-same, how: [{click: spare-styles}]}
  - id: passed-confirmation-goes
    <<: *case
    how: [{click: confirm}]
    oracle: [{that: It is done., expect: [{text: status, equals: done}]}, {that: It says so., expect: [{visible: note}]}]
  - id: passed-row-is-removed
    <<: &gone
      <<: *case
      oracle: [{that: The row is gone., expect: [{hidden: row}]}]
    how: [{click: refresh}]
  - id: passed-error-screen-is-meant
    <<: *case
    how: [{click: crash}]
    oracle: [{that: The row is gone., expect: [{hidden: row}]}, {that: The app says why., expect: [{visible: fallback}]}]
  - id: failed-error-screen  # says: what held it has given way to the error "Something went wrong"
    <<: *case
    how: [{click: crash}]
    oracle: [{that: The row is gone., within: 300ms, expect: [{visible: status}, {hidden: row}]}]
  - id: failed-endless-spinner  # says: what held it has given way to a sign of loading
    <<: *case
    how: [{click: spin}]
    oracle: [{that: The row is gone., within: 300ms, expect: [{count: row, equals: 0}]}]
  - id: failed-error-of-an-earlier-action  # says: error showed "No room"
    <<: *case
    how: [{click: toast}, {click: nothing}]
  - id: failed-error-leaves-as-work-ends  # says: error showed "No room"
    <<: *case
    how: [{click: complain-and-work}, {hidden: error}]
  - id: failed-confirmation-is-taken-back  # says: it held at first
    <<: *case
    how: [{click: confirm-and-undo}]
    oracle: [{that: It says so., expect: [{visible: note}]}]
  - id: failed-confirmation-gives-way-to-its-opposite  # says: it held at first
    <<: &confirmed
      <<: *case
      oracle: [{that: It says so., within: 1500ms, expect: [{visible: note}]}]
    how: [{click: confirm-and-deny}]
  - id: failed-confirmation-goes-with-the-page  # says: it held at first
    <<: *confirmed
    how: [{click: confirm-and-blank}]
  - id: failed-ordered-twice  # says: got POST /orders twice for `click: order-twice`
    <<: *case
    how: [{click: order-twice}]
  - id: failed-refetch-loop  # says: for GET /list again and again
    <<: *case
    how: [{click: refetch}]
  - id: failed-wrong-port  # says: answers at port 443, and refused a connection to api.example.test:8443
    <<: *case
    how: [{click: wrong-port}]
  - id: failed-missing-styles  # says: a style sheet of the app's did not load
    <<: *case
    how: [{click: lose-styles}]
  - id: passed-recovers-from-a-staged-failure
    <<: *case
    fixtures: {api: {http: {hosts: [api.example.test], routes: {GET /shaky: [{status: 503}, {delay: 600ms}]}}}}
    how: [{click: retry}]
  - id: failed-lost-by-the-close-button  # says: state.txt
    <<: &closed
      <<: *case
      how: [{restart: close}]
      oracle: [{that: The state is kept., within: 200ms, expect: [{file: state.txt, equals: kept}]}]
  - {<<: *closed, id: passed-lives-on-in-the-tray, env: {RESIDENT: "1"}}
