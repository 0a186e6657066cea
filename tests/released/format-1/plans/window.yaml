app: notes
session: shared
allow_errors: [ResizeObserver]
cases:
  - id: passed-start
    startup: true
    what: The app starts empty.
    why: It has a new home.
    how: [{screenshot: start}, {python: "files/steps.py:title", equals: Notes}]
    oracle:
      - that: It is empty.
        expect:
          - visible: empty
          - disabled: locked
          - enabled: {role: button, name: Add}
          - {style: empty, pick: color, equals: "rgb(1, 2, 3)"}
          - {box: {text: Nothing yet}, pick: width, equals: 100}
          - {attributes: {placeholder: Write}, equals: {data-testid: note, placeholder: Write}}
          - {windows: , like: [{title: Notes, kind: window, visible: true, parent: null}]}
          - {log: , contains: Hello}
          - {state: electron.app.getName(), process: main, equals: notes}

  - id: passed-input
    what: A note is added and shared.
    why: That is what the app is for.
    how:
      - {fill: {label: Note}, with: te}
      - {type: note, with: ax}
      - {press: Backspace, at: note}
      - focused: note
      - {select: size, with: Large}
      - click: done
      - {upload: file, with: files/pattern.txt}
      - hover: {css: button, nth: 0}
      - click: {role: button, name: {matches: ^Ad}}
      - {answer: message, with: "Yes"}
      - menu: [File, Share]
      - resize: [640, 480]
      - {eval: "document.querySelector('[type=file]').files[0].name", equals: pattern.txt}
    oracle:
      - that: The page and the system show it.
        expect:
          - hidden: empty
          - checked: done
          - {value: size, equals: Large}
          - {text: {role: listitem, has_text: TE, in: list}, equals: tea}
          - {texts: {css: li}, equals: [tea]}
          - {count: {role: listitem}, equals: 1}
          - {aria: list, golden: expected/list.aria.txt}
          - {console: , pick: "[?level=='log'].text", equals: [added tea]}
          - {clipboard: , equals: answer 1}
          - {native: , golden: expected/native.json}

  - id: failed-reloaded  # says: expected 1 items, got 0
    what: A note outlives a reload.
    why: It would be lost.
    how: [{reload: }]
    oracle: [{that: It is there., within: 100ms, expect: [{texts: {css: li}, equals: [tea]}]}]
