# An Electron app that was never written for these tests: it has a frameless window, and uses
# the clipboard and the shell from its preload. Needs `scripts/setup --dev`.
title: React DevTools inspects a running React app
app:
  electron: react-devtools/main.js
  testid_attribute: data-testname
  env: {REACT_DEVTOOLS_PORT: "${{ fixtures.greeter.port }}"}
tags: [example]
watches: [react-devtools/**, ../../fixtures/third-party/package-lock.json]

fixtures:
  greeter:
    process:
      command: [node, "${{ plan_dir }}/react-devtools/greeter.js"]
      env: {PORT: "${{ port }}"} # a free port, on which React DevTools is told to listen
      ready: {output: "Hello, world"}

cases:
  - id: waiting-screen
    what: The waiting screen copies its script tag, and opens its help link in the browser.
    why: Both happen in the preload, outside the page and the main process alike.
    how:
      - click: {css: "#localhost"}
      - click: {role: link, name: in-app developer menu}
    oracle:
      - that: The script tag is on the clipboard.
        expect:
          - {clipboard: , equals: '<script src="http://localhost:${{ fixtures.greeter.port }}"></script>'}
      - that: The system is asked to open the help page.
        expect:
          - {native: , pick: opened, every: {contains: reactnative.dev/docs/debugging}, length: 1}

  - id: edit-a-prop
    what: A prop that is edited in the inspector changes in the app.
    why: It takes the whole round trip, from one process to the other and back.
    how:
      - {write: connect, with: ""}
      - {click: {testid: ComponentTreeListItem, has_text: Greeting}, within: 15s}
      - {fill: {testid: EditableValue, in: InspectedElementPropsTree, nth: 0}, with: '"世界"'}
      - press: Enter
      - screenshot: inspector
    oracle:
      - that: The app renders again, with the new value.
        expect:
          - {fixture: greeter, pick: output, contains: ["Hello, world", "Hello, 世界"]}
