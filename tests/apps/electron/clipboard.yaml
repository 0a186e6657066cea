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

  - id: passed-rich-text
    what: Styled text and a picture are copied and pasted.
    why: An editor acts on the HTML and on the kind of its input events.
    how:
      - eval: |
          document.head.insertAdjacentHTML('beforeend', '<style>.red { color: red }</style>');
          document.querySelector('[data-testid=rich]').innerHTML = 'a&nbsp;<span class="red">red</span><i hidden>unseen</i> <b>end</b>';
          window.inputs = [];
          addEventListener('input', (event) => inputs.push(event.inputType));
      - {press: ControlOrMeta+A, at: rich}
      - press: ControlOrMeta+X
      - {state: inMain('pasted'), equals: a red end}
      - paste: editor
      - {state: "getComputedStyle(document.querySelector('[data-testid=editor] :is(span, font)')).color", equals: "rgb(255, 0, 0)"}
      - {count: {css: "[data-testid=editor] i"}, equals: 0}
      - press: ControlOrMeta+A
      - press: Delete
      - {press: ControlOrMeta+Shift+V, at: editor}
      - {text: editor, equals: a red end}
      - {count: {css: "[data-testid=editor] b"}, equals: 0}
      - eval: |
          const picture = await new Promise((done) => document.createElement('canvas').toBlob(done));
          await navigator.clipboard.write([new ClipboardItem({'image/png': picture})]);
      - press: ControlOrMeta+V
    oracle:
      - that: The picture arrived, and each change was announced as what it was.
        expect:
          - {count: {css: "[data-testid=editor] img"}, equals: 1}
          - {state: inputs, equals: [deleteByCut, insertFromPaste, deleteContentForward, insertFromPaste, insertFromPaste]}

  - id: passed-without-web-security
    what: A page that inherits the globals of its window's first, empty document uses the clipboard.
    why: It has no `Clipboard` to replace, and must still not reach the user's.
    how:
      - eval: |
          globalThis.open = new electron.BrowserWindow({webPreferences: {webSecurity: false}});
          await open.loadURL(electron.BrowserWindow.fromId(1).webContents.getURL() + '?open');
        process: main
      - {click: {testid: field, window: {url: {matches: open$}}}}
      - {eval: "open.webContents.executeJavaScript('navigator.clipboard.writeText(`open`)')", process: main}
    oracle: [{that: The case's clipboard has it., expect: [{clipboard: , equals: open}]}]

  - id: failed-an-earlier-copy  # says: got ""
    startup: true
    what: A claim looks for what the case before has copied.
    why: A broken Copy button must not pass on an earlier value.
    how: []
    oracle: [{that: It was copied., within: 300ms, expect: [{clipboard: , matches: given|from the main process}]}]
