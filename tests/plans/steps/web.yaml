app: {web: ../../samples/pages, device: Pixel 7, viewport: [700, 900], color_scheme: dark, locale: zh-CN, timezone: Asia/Tokyo}
session: shared
cases:
  - id: passed-settings
    what: A web app gets its viewport, device, colour scheme and language, and WebGL.
    why: Layout and canvas apps depend on them.
    how: []
    oracle:
      - that: The page sees them.
        expect:
          - state: "[innerWidth, navigator.maxTouchPoints > 0, matchMedia('(prefers-color-scheme: dark)').matches, navigator.language]"
            equals: [700, true, true, zh-CN]
          - {state: new Date(0).getHours(), equals: 9}
          - {state: "document.createElement('canvas').getContext('webgl2') !== null", equals: true, within: 20s}

  - id: passed-outside-the-page
    what: Prompts, downloads, the clipboard and new tabs work as in Electron.
    why: One vocabulary serves both.
    how:
      - {answer: prompt, with: 007}
      - click: prompt
      - {text: status, equals: "007"}
      - {answer: save, with: kept.txt}
      - click: download
      - {native: , pick: "downloads[].state", equals: [completed]}
      - {answer: save, with: kept.txt/below-a-file}
      - click: download
      - {native: , pick: "downloads[].state", equals: [completed, interrupted]}
      - {paste: zone, with: hello}
      - {clipboard: , equals: hello}
      - click: popup
      - {windows: , pick: "[].title", equals: [Widgets, Other]}
      - close: {title: Other}
      - resize: [500, 400]
    oracle:
      - that: Each took effect.
        expect: [{file: kept.txt, equals: saved}, {text: zone, equals: hello}, {windows: , like: [{bounds: {width: 500}}]}]

  - id: passed-restart
    what: Local storage survives a restart.
    why: It is a web app's user data.
    how: [{eval: "localStorage.kept = 'yes'"}, {restart: quit}]
    oracle: [{that: It is there in a new page., expect: [{state: localStorage.kept, equals: "yes"}, {text: status, equals: idle}]}]

  - id: failed-an-empty-answer  # says: an empty list is no answer to `save`
    what: A dialog is to be answered with an empty list.
    why: It names no path, and does not cancel either.
    how: [{answer: save, with: []}]
    oracle: [{that: The page is idle., expect: [{text: status, equals: idle}]}]
