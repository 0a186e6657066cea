apps: {notes: {electron: app}}
session: shared
secrets: [FILM_TOKEN]
flows:
  paint:
    params: [colour]
    steps:
      - eval: "document.body.style.background = '${{ colour }}'"
      - {python: "tools/casting.py:filmed", with: {colour: "${{ colour }}"}, poll: true, equals: true, within: 30s}
cases:
  - id: changes
    what: The app changes colour, opens a window, shows a secret and restarts.
    why: The film must follow all of it.
    how:
      - {use: paint, with: {colour: red}}
      - click: child
      - {eval: "document.body.style.background = 'blue'", window: {title: Child}}
      - {python: "tools/casting.py:filmed", with: {colour: blue}, poll: true, equals: true, within: 30s}
      - click: {testid: ok, window: {title: Child}}
      - {eval: "electron.BrowserWindow.fromId(1).hide()", process: main}
      - {python: "tools/casting.py:filmed_hiding", with: {window: 1}, poll: true, equals: true, within: 30s}
      - {eval: "electron.BrowserWindow.fromId(1).show()", process: main}
      - {python: "tools/casting.py:filmed_hiding", with: {window: 1}, poll: true, equals: false, within: 30s}
      - {fill: note, with: "${{ secrets.FILM_TOKEN }}"}
      - eval: "document.body.style.background = 'magenta'"
      - {python: "tools/casting.py:filmed", with: {colour: magenta}, poll: true, equals: true, within: 30s}
      # A page that is frozen still animates, but cannot be checked for secrets.
      - eval: |
          document.body.animate({opacity: [1, 0.99]}, 6000).ready.then(() => {
            setTimeout(() => { for (const end = Date.now() + 6000; Date.now() < end;); }, 100);
          })
      - {python: "tools/casting.py:filmed", with: {colour: withheld}, poll: true, equals: true, within: 30s}
      - {eval: "new Promise((done) => setTimeout(done, 200))", within: 30s}
      - eval: "document.body.style.background = 'cyan'"
      - eval: "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
      - {fill: note, with: ""}
      - {use: paint, with: {colour: cyan}}
      - restart: quit
      - {use: paint, with: {colour: lime}}
    oracle: [{that: It is up., expect: [{text: count, equals: "0"}]}]

  - id: follows
    what: The next case of the session changes the colour and ends at once.
    why: Its film is its own, and has its last look.
    how:
      - eval: "document.body.style.background = 'yellow'"
      - eval: "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 100))))"
    oracle: [{that: It is up., expect: [{text: count, equals: "0"}]}]
