# The test builds the app from fixtures/widgets. `model` shows the order that the library has reported.
app: {electron: widgets}
session: reused
cases:
  - id: passed-drag
    matrix: {list: [pangea, dnd-kit, sortablejs, react-dnd]}
    what: A row takes the place of the one that it is dropped on.
    why: Each library begins and measures a drag in a way of its own.
    how:
      - goto: "?${{ list }}"
      - {drag: A, to: E}
      - {text: model, equals: '["B","C","D","E","A"]'}
      - {drag: D, to: C}
      - {text: model, equals: '["B","D","C","E","A"]'}
      - {drag: A, to: B}
    oracle: [{that: The rows have moved down and up., expect: [{text: model, equals: '["A","B","D","C","E"]'}]}]
