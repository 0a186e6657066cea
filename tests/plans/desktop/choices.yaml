app: {electron: ../../samples/sight}
prepare: [{write: notes/a.TXT, with: one}, {write: b.png, with: two}]
flows:
  choose:
    params: [paths, options]
    steps:
      - {answer: open, with: "${{ paths }}"}
      - {eval: "(globalThis.chosen = dialog.showOpenDialogSync(${{ options }}))", process: main}
cases:
  - id: passed-what-the-dialog-offers
    <<: &case
      what: A file dialog takes only what a person could choose in it.
      why: Its options may rule out the very file that the app is for.
      oracle: [{that: It is chosen., expect: [{state: chosen, process: main, length: 2}]}]
    how:
      - {use: choose, with: {paths: [notes], options: "{properties: ['openDirectory']}"}}
      - {use: choose, with: {paths: [b.png], options: "{filters: [{extensions: ['txt']}, {extensions: ['*']}]}"}}
      - {use: choose, with: {paths: [notes/a.TXT, b.png], options: "{properties: ['multiSelections'], filters: [{extensions: ['txt', 'png']}]}"}}
  - id: failed-several-for-one  # says: the open dialog takes one file, and the answer has 2
    <<: *case
    how: [{use: choose, with: {paths: [notes/a.TXT, b.png], options: "{}"}}]
  - id: failed-folder-for-a-file  # says: the open dialog takes a file, and
    <<: *case
    how: [{use: choose, with: {paths: [notes], options: "{}"}}]
  - id: failed-filtered-out  # says: shows only what its `filters` allow (txt)
    <<: *case
    how: [{use: choose, with: {paths: [b.png], options: "{filters: [{extensions: ['txt']}]}"}}]
