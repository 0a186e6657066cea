# The studio's page in Chromium, with the shop behind it. An `offset` in a frame is a place in the shop's window.
app: {web: "${{ vars.studio }}", viewport: [1280, 800]}
session: shared
timeout: 5m
vars: {studio: ""}

flows:
  point:
    params: [y]
    steps: [{click: {testid: frame, nth: 0, offset: [60, "${{ y }}"]}, within: 30s}]
  await:
    params: [state]
    steps: [{text: state, equals: "${{ state }}", within: 60s}]
  in-view:
    params: [answer]
    steps:
      - each: [{testid: frame, nth: 0}, script, {testid: "${{ answer }}", visible: true}]
        do: [{box: "${{ item }}", pick: "sum([y, height])", lte: 800, within: 30s}, {showing: "${{ item }}"}]
      - {eval: "document.scrollingElement.scrollTop + document.querySelector('.screens').scrollTop", equals: 0}
      - {eval: "[...document.querySelectorAll('.feed > header')].some((it) => it.scrollWidth > it.clientWidth)", equals: false}
      - screenshot: ${{ answer }}

cases:
  - id: passed-runs-a-case
    what: A case is run from the list, and its failure is explained there.
    why: That is where debugging starts.
    how:
      - {click: case, within: 60s}
      - {click: run-case, within: 60s}
    oracle:
      - that: It failed, with its steps in the timeline and its words as text.
        within: 60s
        expect:
          - {text: verdict, equals: failed}
          - {text: message, contains: Itme}
          - {texts: event-steps, some: {contains: tea}}
          - {text: case-page, contains: "as <b>text</b>."}

  - id: passed-mends-a-step
    what: The case stops at its failure, where the step is changed and tried again by keyboard.
    why: A wrong target must not cost a rerun.
    how:
      - click: debug-failure
      - {visible: {css: "[data-testid=step][data-tone=failed]"}, within: 60s}
      - {use: await, with: {state: Paused}}
      - {use: in-view, with: {answer: meant}}
      - click: meant
      - {count: {css: "[data-testid=step][data-tone=passed]"}, equals: 2, within: 30s}
      - {text: {testid: words, nth: 1}, contains: Item}
      - {click: undo, within: 30s}
      - {text: {testid: words, nth: 1}, contains: Itme, within: 30s}
      - focus: {testid: edit, nth: 1}
      - press: Enter
      - {fill: edited-step, with: "{click: nowhere, within: 100ms}"}
      - click: try-edit
      - {text: {testid: message, visible: true}, contains: nowhere, within: 30s}
      - click: cancel-edit
      - {text: {testid: words, nth: 1}, contains: Itme}
      - {use: await, with: {state: Paused}}
      - focus: {testid: edit, nth: 1}
      - press: Enter
      - press: Control+a
      - {type: edited-step, with: "click: {lab"}
      - {texts: {css: "[data-testid=suggestion] b"}, equals: [label], within: 60s}
      - press: Tab
      - {type: edited-step, with: "Item}"}
      - {count: outline, equals: 1, within: 30s}
      - press: Enter
      - {count: {css: "[data-testid=step][data-tone=passed]"}, equals: 2, within: 30s}
      - {use: await, with: {state: Paused}}
      - click: step-once
      - {visible: {css: "[data-testid=claim][data-tone=passed]"}, within: 30s}
      - {visible: finished, within: 30s}
      - {fill: typed-step, with: "value: {label: Item}"}
      - press: Enter
    oracle:
      - that: A typed step shows its value, and the window's title is text.
        within: 30s
        expect: [{text: value, equals: '"tea"'}, {text: window-title, equals: Shop <i>}]

  - id: passed-picks
    what: Pointing at an element gives its target.
    why: The app has no test ids.
    how:
      - {use: await, with: {state: Paused}}
      - focus: {testid: edit, nth: 1}
      - press: Enter
      - click: tool-pick
      - {use: point, with: {y: 105}}
      - {text: found, contains: It finds, within: 30s}
      - click: use-target
      - {use: in-view, with: {answer: found}}
    oracle:
      - that: It is the button, by role and name, and only that.
        within: 30s
        expect: [{value: target, equals: "{role: button, name: Buy}"}, {text: found, equals: It finds 1 element.}]
      - that: It is in the step that is being edited.
        expect: [{value: edited-step, equals: "click: {role: button, name: Buy}"}]

  - id: passed-records
    what: Typing, a password, a dialog and a menu become steps, and an element and a request become claims.
    why: Nobody should have to type YAML.
    how:
      - click: cancel-edit
      - click: tool-use
      - click: tab-cases
      - click: new-case
      - visible: unsaved
      - {select: plan, with: plans/orders.yaml}
      - click: confirm
      - {use: await, with: {state: Recording}}
      - {use: point, with: {y: 25}}
      - {type: keys, with: cofx}
      - press: Backspace
      - {type: keys, with: fee}
      - {use: point, with: {y: 65}}
      - {type: keys, with: hunter2-secret}
      - {use: point, with: {y: 105}}
      - {visible: question, within: 30s}
      - {type: keys, with: x}
      - {text: remark, contains: waiting for an answer, within: 30s}
      - click: {testid: choice, text: Order}
      - {click: {testid: claim-traffic, nth: 0}, within: 30s}
      - screenshot: traffic
      - {click: confirm, within: 30s}
      - {hidden: confirm, within: 30s}
      - {use: await, with: {state: Recording}}
      - click: tool-claim
      - {use: point, with: {y: 145}}
      - {click: confirm, within: 30s}
      - {hidden: confirm, within: 30s}
      - {use: await, with: {state: Recording}}
      - click: menus
      - {click: {testid: menu-item, text: Shop}, within: 30s}
      - click: {testid: menu-item, text: Help}
    oracle:
      - that: Both windows are shown, and the claims are in the list.
        within: 30s
        expect: [{texts: window-title, equals: [Shop <i>, Help]}, {count: claim, equals: 2}]
      - that: The timeline has outgrown its box, and shows its end.
        expect:
          - {state: element.scrollTop, at: {testid: feed, visible: true}, gt: 0}
          - {state: element.scrollHeight - element.scrollTop - element.clientHeight, at: {testid: feed, visible: true}, lt: 2}
      - that: The password is nowhere on the page.
        expect: [{eval: document.body.textContent, not: {contains: hunter2}}]

  - id: passed-loses-nothing
    what: After a crash of the app and a reload of the tab, the case is saved and proven.
    why: A recording is work that nobody wants to do twice.
    how:
      - screenshot: two
      - click: {testid: close-window, nth: 1}
      - {texts: window-title, equals: [Shop <i>], within: 30s}
      - {use: await, with: {state: Recording}}
      - click: record
      - {use: await, with: {state: Paused}}
      - {use: point, with: {y: 185}}
      - {use: await, with: {state: The app has ended}}
      - {click: save, within: 30s}
      - {fill: what, with: Coffee is ordered.}
      - reload:
      - {fill: why, with: It is what the shop is for., within: 30s}
      - click: confirm
      - {visible: {testid: proof, visible: true}, within: 2m}
      - {showing: {testid: proof, visible: true}}
      - screenshot: proof
    oracle:
      - that: It is proven, and the secret is named.
        within: 2m
        expect: [{text: {testid: proof, visible: true}, matches: ^proven}, {text: secrets, contains: PASSWORD}]
      - that: The notes about the recording have gone.
        expect: [{hidden: remark}]
  - id: passed-fits-a-phone
    what: At 390 pixels the open case and the list are no wider than the screen.
    why: A tunnel may end on any device.
    how:
      - {resize: [390, 800]}
      - {eval: document.documentElement.scrollWidth, lte: 390}
      - click: close
      - click: tab-cases
    oracle:
      - that: Both cases are listed, with nothing cut off.
        within: 30s
        expect:
          - {texts: case, equals: [names-an-item, coffee-is-ordered]}
          - {eval: document.documentElement.scrollWidth, lte: 390}
          - {console: , pick: "[?level == 'error']", equals: []}
