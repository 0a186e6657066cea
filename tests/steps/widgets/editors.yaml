# The test builds the app from fixtures/widgets. `model` shows what the library itself says that it holds.
app: {electron: widgets}
session: reused
vars:
  code: "if (a) {\n    say(\"你好\");\n\n}"
  inner: {monaco: .native-edit-context, codemirror5: textarea, codemirror6: .cm-content, prosemirror: .ProseMirror, lexical: "[role=textbox]"}
flows:
  open:
    params: [name]
    steps: [{goto: "?${{ name }}"}, {text: model, contains: first line}]
  holds:
    params: [text]
    steps: [{state: "JSON.parse(byTestId('model').textContent)", equals: "${{ text }}"}]
cases:
  - id: passed-fill-type-and-read
    matrix: {editor: [monaco, codemirror5, codemirror6, prosemirror, lexical]}
    what: An editor is read, typed into and filled, by its outer element and by its text box.
    why: Each library takes its keys and draws its text in a way of its own.
    how:
      - {use: open, with: {name: "${{ editor }}"}}
      - {value: widget, equals: "first line\n  second line"}
      - {type: widget, with: " and 中文 more"}
      - {use: holds, with: {text: "first line\n  second line and 中文 more"}}
      - {text: widget, equals: first line second line and 中文 more}
      - {fill: widget, with: ""}
      - {use: holds, with: {text: ""}}
      - {value: widget, equals: ""}
      - {fill: widget, with: "{"}
      - {use: holds, with: {text: "{"}}
      - {focus: long}
      - {fill: {css: "${{ vars.inner[editor] }}"}, with: "${{ vars.code }}"}
    oracle:
      - that: It holds exactly that text, and no other.
        expect:
          - {use: holds, with: {text: "${{ vars.code }}"}}
          - {value: {css: "${{ vars.inner[editor] }}"}, equals: "${{ vars.code }}"}
          - {text: {css: "${{ vars.inner[editor] }}"}, equals: 'if (a) { say("你好"); }'}
          - {text: widget, not: {contains: first}}

  - id: passed-fill-after-a-click
    what: The hidden text area is filled at the caret that a click has placed, and otherwise as a whole.
    why: Playwright's suites add to an editor in that way.
    how:
      - {use: open, with: {name: codemirror5}}
      - click: widget
      - {fill: {css: textarea}, with: " and more"}
      - {use: holds, with: {text: "first line\n  second line and more"}}
      - {fill: {css: textarea}, with: anew}
    oracle: [{that: The second fill replaced it., expect: [{use: holds, with: {text: anew}}]}]

  - id: passed-long-text
    matrix: {editor: [monaco, codemirror5, codemirror6]}
    what: What is drawn of a long text can be found, and all of it is replaced.
    why: An editor draws only the lines near its view.
    how:
      - {use: open, with: {name: "${{ editor }}"}}
      - click: long
      - {value: widget, contains: "line 2\nline 3"}
      - {scroll: widget, until: {text: line 20}}
      - {scroll: widget, by: [0, 50]}
      - {value: widget, contains: "line 19\nline 20"}
      - {type: {css: "${{ vars.inner[editor] }}"}, with: "!"}
      - {text: widget, contains: line 499 line 500!}
      - {fill: widget, with: short}
    oracle: [{that: Nothing else is left., expect: [{use: holds, with: {text: short}}, {value: widget, equals: short}]}]

  - id: failed-absence-in-a-long-text # says: an editor has only a part of its text in the page
    matrix: {editor: [monaco]}
    what: A line that is not drawn is not absent.
    why: The claim is false.
    how: [{use: open, with: {name: "${{ editor }}"}}, {click: long}, {text: widget, contains: line 3}]
    oracle: [{that: It lacks the line., within: 300ms, expect: [{text: widget, not: {contains: line 400}}]}]
