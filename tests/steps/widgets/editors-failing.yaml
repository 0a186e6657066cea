# The test builds the app from fixtures/widgets. `model` shows what the library itself says that it holds.
app: {electron: widgets}
session: reused
flows:
  open:
    params: [name]
    steps: [{goto: "?${{ name }}"}, {text: model, contains: first line}]
cases:
  - id: failed-absence-in-a-long-text # says: an editor has only a part of its text in the page
    matrix: {editor: [monaco, codemirror5, codemirror6]}
    what: A line that is not drawn is not absent.
    why: The claim is false.
    how: [{use: open, with: {name: "${{ editor }}"}}, {click: long}, {text: widget, contains: line 3}]
    oracle: [{that: It lacks the line., within: 300ms, expect: [{text: widget, not: {contains: line 400}}]}]

  - id: failed-read-only # says: read-only
    matrix: {editor: [monaco, codemirror5, codemirror6, lexical]}
    what: An editor that is read-only cannot be filled.
    why: The text would be lost in silence.
    how: [{use: open, with: {name: "${{ editor }}"}}, {click: lock}, {fill: widget, with: new, within: 500ms}]
    oracle: [{that: It is there., expect: [{visible: widget}]}]

  - id: failed-a-part-taken-for-the-whole # says: only a part of its text
    matrix: {editor: [monaco, codemirror5, codemirror6]}
    what: What is drawn of a long text is not its whole value.
    why: Its end is not in the page.
    how: [{use: open, with: {name: "${{ editor }}"}}, {click: long}, {text: widget, contains: line 3}]
    oracle: [{that: It is short., within: 300ms, expect: [{value: widget, length: {lt: 2000}}]}]
