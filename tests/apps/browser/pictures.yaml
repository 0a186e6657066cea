app: {electron: shower}
secrets: [KEY]
session: shared
fixtures:
  other:
    http:
      routes:
        GET /:
          headers: {content-type: text/html}
          body: '<body style="font: bold 20px monospace; color: #f0f; background: #0ff">${{ secrets.KEY }}'
flows:
  show:
    params: [ways]
    steps:
      - eval: "show('${{ ways }}', '${{ secrets.KEY }}', '${{ fixtures.other.url }}/')"
      - screenshot: ${{ ways.split()[0] }}
cases:
  - id: passed-still
    what: A page shows the secret in each way that it can, also when it is zoomed and scrolled.
    why: No picture may show it.
    how:
      - {fill: key, with: "${{ secrets.KEY }}"}
      - {use: show, with: {ways: spread wrapped shadow generated select placeholder textarea boxes shortened end svg canvas}}
      - {screenshot: element, at: stage}
      - {use: show, with: {ways: frame foreign webview}}
      - {use: show, with: {ways: tall}}
      - {screenshot: beyond, at: tall}
      - {eval: "electron.BrowserWindow.getAllWindows()[0].webContents.setZoomFactor(1.5)", process: main}
      - {use: show, with: {ways: shadow frame foreign fixed tall}}
      - eval: scrollTo(0, 40)
      - screenshot: scrolled
      - {screenshot: zoomed-element, at: stage}
      - {eval: "electron.BrowserWindow.getAllWindows()[0].webContents.setZoomFactor(1)", process: main}
    oracle: [{that: The field is there., expect: [{visible: key}]}]
  - id: failed-moving  # says: nothing matches saved
    what: The secret moves, comes and goes while pictures are taken.
    why: It is elsewhere at each look.
    how:
      - {use: show, with: {ways: scrolling}}
      - {use: show, with: {ways: sliding}}
      - {use: show, with: {ways: blinking}}
      - {use: show, with: {ways: blinking}}
      - {use: show, with: {ways: spread boxes}}
    oracle: [{that: It is saved., within: 100ms, expect: [{visible: saved}]}]
