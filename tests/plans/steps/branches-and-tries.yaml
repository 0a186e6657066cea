app: {web: ../../samples/pages}
session: reused
within: 2s
fixtures:
  api:
    http:
      hosts: [api.example.test]
      routes:
        POST /pay: {status: 201, delay: 600ms, optional: true}
        POST /stuck: {hold: never, optional: true}
setup: [{reload: }]
flows:
  on-click:
    params: [script]
    steps: [{eval: "window.clicks = 0; element.onclick = () => { clicks += 1; ${{ script }} }; 0", at: blink}]
cases:
  - id: passed-groups-patterns-and-elements
    setup: [{fill: name, with: order 4711 of Al}]
    what: Steps stand under a title, save the parts of a text, and run scripts on elements.
    why: Real suites do all three.
    how:
      - group: Read the order
        do:
          - {value: name, matches: 'order (?P<order>\d+) of (?P<who>\w+)'}
          - {eval: "await null; element.scrollTop = 25; return element.scrollTop", at: scroller, equals: 25}
          - {eval: "(it) => it.textContent", at: {text: Inner, frame: frame}, equals: Inner}
    oracle:
      - that: All of it is known.
        expect:
          - group: The parts
            do: [{expr: order, equals: "4711"}, {expr: who, equals: Al}]
          - {state: "const top = element.scrollTop; top", at: scroller, equals: 25, stays: 30ms}
  - id: passed-a-second-try
    setup: [{use: on-click, with: {script: "if (clicks > 1) say('open');"}}]
    what: A button works only the second time.
    why: That is what `retry` is for.
    how: [{retry: 10s, do: [{click: blink}, {text: status, equals: open, within: 50ms}]}]
    oracle: [{that: It took two clicks., expect: [{state: clicks, equals: 2}]}]
  - id: passed-a-slow-payment-is-made-once
    setup: [{use: on-click, with: {script: "fetch('https://api.example.test/pay', {method: 'POST'}).then(() => say('paid'));"}}]
    what: The probe of a try gives up before the payment is answered.
    why: A second try would pay again.
    how: [{retry: 10s, do: [{click: blink}, {text: status, equals: paid, within: 50ms}]}]
    oracle: [{that: It paid once., expect: [{fixture: api, pick: requests, length: 1}]}]
  - id: passed-a-branch-waits-for-rest
    setup: [{use: on-click, with: {script: "setTimeout(say, 400, 'asking');"}}]
    what: What decides the branch comes a moment after the click.
    why: Read at once, the other branch would run.
    how:
      - click: blink
      - when: {text: status, equals: asking}
        do: [{fill: name, with: one}]
        else: [{fill: name, with: wrong}]
      - when: [{visible: name}, {text: {testid: nowhere, in: no-dialog}, contains: a}]
        do: [{fill: name, with: wrong}]
        else: [{type: name, with: " two"}]
      - {when: {visible: unseen}, do: [{fill: name, with: wrong}]}
    oracle: [{that: The right branches ran., expect: [{value: name, equals: one two}]}]
  - id: todo-a-sentence-in-a-branch-not-taken
    what: A step that is still a sentence is never reached.
    why: The case is not finished all the same.
    how: [{group: All, do: [{when: {visible: unseen}, do: [Close it by hand.]}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
  - id: failed-never-answered  # says: it does not try again while there is the request
    setup: [{use: on-click, with: {script: "fetch('https://api.example.test/stuck', {method: 'POST'});"}}]
    what: The payment of the first try is never answered.
    why: A second try could pay again.
    how: [{retry: 1s, do: [{click: blink}, {state: clicks, equals: 2, within: 50ms}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
  - id: failed-an-error-in-the-first-try  # says: kaboom
    setup: [{use: on-click, with: {script: "if (clicks < 2) throw new Error('kaboom'); say('open');"}}]
    what: The app throws at the first click, and works at the second.
    why: A retry excuses no error of the app's.
    how: [{retry: 10s, do: [{click: blink}, {text: status, equals: open, within: 50ms}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
  - id: failed-a-claim-is-not-tried-again  # says: in the group: Outer → Inner
    setup: [{use: on-click, with: {script: ""}}]
    what: A claim inside a `retry` would hold at the second try.
    why: A claim that failed has failed.
    how: [{group: Outer, do: [{group: Inner, do: [{retry: 10s, do: [{click: blink}, {verify: two}]}]}]}]
    oracle: [{name: two, that: It was clicked twice., within: 50ms, expect: [{state: clicks, equals: 2}]}]
  - id: failed-a-branch-cannot-be-told  # says: in the frame
    what: What decides the branch is in a frame that the target does not name.
    why: The other branch would run for no good reason.
    how: [{when: {visible: inner}, do: [{click: nowhere}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
  - id: failed-an-alert-inside-a-group  # says: went away by itself
    setup:
      - use: on-click
        with: {script: "const it = byId('unseen'); it.role = 'alert'; it.hidden = false; setTimeout(() => { it.hidden = true; }, 900);"}
    what: An alert comes and goes after the last action of a group.
    why: A title must not change a verdict.
    how: [{group: Save, do: [{click: blink}, {hidden: unseen}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
  - id: failed-an-element-flickers  # says: at every moment
    setup: [{use: on-click, with: {script: "setTimeout(() => { byId('pad').className = 'bad'; queueMicrotask(() => { byId('pad').className = ''; }); }, 50);"}}]
    what: The state of an element is wrong for less than a frame.
    why: "`always` sees that with `at` too."
    how: [{always: {state: element.className, at: pad, equals: ""}, do: [{click: blink}]}]
    oracle: [{that: It shows., expect: [{visible: name}]}]
