app: {electron: ../../samples/hooked}
strict: true
cases:
  - id: passed-each-way-to-copy-and-paste
    what: Text goes through the clipboard by keys, by scripts and by the main process.
    why: On the user's desktop all of these reach a stand-in, which must act as the real one does.
    how:
      - {clipboard: , equals: ""}
      - paste: field
      - {paste: {testid: inner, frame: frame}}
      - {value: field, equals: ""}
      - {value: {testid: inner, frame: frame}, equals: ""}
      - {eval: "Promise.all([navigator.clipboard.readText(), inMain('pasted')])", equals: ["", ""]}
      - click: old-copy
      - {clipboard: , equals: first words}
      - {press: ControlOrMeta+V, at: field}
      - {type: field, with: "!"}
      - {value: field, equals: first words!}
      - press: ControlOrMeta+A
      - press: ControlOrMeta+X
      - {value: field, equals: ""}
      - {eval: inMain('pasted'), equals: first words!}
      - {paste: {testid: inner, frame: frame}}
      - {value: {testid: inner, frame: frame}, equals: first words!}
      - {press: ControlOrMeta+A, at: rich}
      - press: ControlOrMeta+C
      - paste: editor
      - {text: {css: "[data-testid=editor] b"}, equals: bold}
      - {press: ControlOrMeta+C, at: custom}
      - press: ControlOrMeta+V
      - {text: custom, equals: né 7}
      - eval: navigator.clipboard.writeText('from the page')
      - {clipboard: , equals: from the page}
      - eval: copyInPreload('from the preload')
      - {clipboard: , equals: from the preload}
      - eval: inMain('copy', 'from the main process')
      - {eval: navigator.clipboard.readText(), equals: from the main process}
      - click: field
      - {eval: "electron.BrowserWindow.getFocusedWindow().webContents.paste()", process: main}
      - {value: field, equals: from the main process}
      - press: ControlOrMeta+A
      - {paste: field, with: given}
    oracle: [{that: The last paste arrived., expect: [{value: field, equals: given}]}]

  - id: failed-an-earlier-copy  # says: got ""
    startup: true
    what: A claim looks for what the case before has copied.
    why: A broken Copy button must not pass on an earlier value.
    how: []
    oracle: [{that: It was copied., within: 300ms, expect: [{clipboard: , matches: given|from the main process}]}]
