app: {electron: ../../samples/app}
flows:
  sees:
    params: [window, key, value]
    steps:
      - python: "../../samples/tools/casting.py:last"
        with: {window: "${{ window }}"}
        poll: true
        pick: "${{ key }}"
        equals: "${{ value }}"
cases:
  - id: passed-screencast
    what: Two windows are followed through a burst of paints, a resize, a zoom and a close.
    why: Chromium drops frames, and the last look must not be among them.
    how:
      - click: child
      - {eval: "document.body.style.background = 'blue'", window: {title: Child}}
      - python: "../../samples/tools/casting.py:follow"
      - {use: sees, with: {window: child, key: colour, value: blue}}
      - eval: |
          (async () => {
            for (let red = 0; red <= 30; red++) {
              await new Promise(requestAnimationFrame);
              document.body.style.background = red < 30 ? `rgb(${red}, 0, 0)` : 'lime';
            }
          })()
      - {use: sees, with: {window: main, key: colour, value: lime}}
      - resize: [640, 480]
      - {eval: "[innerWidth, innerHeight]", contains: 640, save: size}
      - {use: sees, with: {window: main, key: size, value: "${{ size }}"}}
      - {eval: "electron.BrowserWindow.fromId(1).webContents.setZoomFactor(2)", process: main}
      - {use: sees, with: {window: main, key: "size[0]", value: 320}}
      - {python: "../../samples/tools/casting.py:frames_in_a_still_second", with: {window: child}, save: still}
      - click: {testid: ok, window: {title: Child}}
      - {use: sees, with: {window: child, key: ended, value: true}}
    oracle: [{that: A window that is still sends no stream of frames., expect: [{expr: still, lt: 2}]}]
