app: {electron: ../../samples/elsewhere, env: {API: "${{ fixtures.api.url }}"}}
fixtures:
  api: {http: {routes: {/late: {body: Late}, /gone: {status: 404, body: Not found}}}}
flows:
  do: {params: [name], steps: [{click: "${{ name }}"}, {text: status, equals: "${{ name }}"}]}
cases:
  - id: failed-in-a-frame  # says: it is otherwise in the frame
    <<: &case
      what: The error shows in a frame or a view.
      why: A person sees one window.
      how: [{use: do, with: {name: frame}}, {hidden: {testid: error, in: other}}]
      oracle: [{that: No error is shown., within: 1s, expect: [{hidden: error}]}]
  - id: failed-in-the-text-of-a-frame  # says: expected it not to contain "failed"
    <<: *case
    oracle: [{that: No error is shown., within: 1s, expect: [{text: panel, not: {contains: failed}}]}]
  - id: failed-in-a-view  # says: it is otherwise in the view "Side"
    <<: *case
    how: [{use: do, with: {name: view}}]
    oracle: [{that: No error is shown., within: 1s, expect: [{count: error, equals: 0}]}]
  - id: passed-frames-without-it
    <<: *case
    how: [{use: do, with: {name: sound-frames}}]
    oracle:
      - that: No error is shown.
        within: 15s
        expect: [{hidden: error}, {texts: error, equals: []}, {text: panel, not: {contains: failed}}, {aria: , not: {contains: failed}}]
  - id: failed-blank  # says: the page is blank
    <<: *case
    why: Nothing is found on a blank page.
    how: [{click: blank}]
  - id: failed-blank-for-a-script  # says: the page is blank
    <<: *case
    how: [{click: blank}]
    oracle: [{that: No error is shown., within: 1s, expect: [{state: "document.querySelectorAll('p').length", equals: 0}]}]
  - id: failed-error-page  # says: the page is a server's error 404
    <<: *case
    how: [{goto: "${{ fixtures.api.url }}/gone"}]
