app:
  stdio: [cat]
  logs: ["**/*.log"]
flows:
  loops:
    steps:
      - {write: d/a.log, with: once}
      - run: [sh, -c, "ln -s . d/x; ln -s . d/y; ln -s .. d/z; ln -s self self; mkfifo pipe.log"]
  depth:
    steps:
      - run: [python3, -c, "import os\nfor _ in range(2500): os.mkdir('d'); os.chdir('d')\nopen('a.log', 'w')"]
  huge:
    steps: [{run: [python3, -c, "open('huge', 'w').truncate(2**40)"]}]
cases:
  - id: passed-loops
    <<: &case
      what: An app leaves an odd folder.
      why: It must neither hang the runner, nor pass for an empty one, nor keep the sandbox from being removed.
      how: [{use: loops}, {copy: d, to: e}, {remove: e}]
      oracle:
        - that: Each file is seen once.
          expect:
            - {log: "**/*.log", equals: once}
            - {tree: d, pick: "keys(@)", equals: [a.log, x, y, z]}
            - {tree: e, exists: false}
  - id: passed-copy-into-itself
    <<: *case
    how: [{write: d/a, with: x}, {copy: d, to: d/copy}]
    oracle: [{that: It is copied once., expect: [{tree: d, pick: "keys(@)", equals: [a, copy/a]}]}]
  - id: passed-depth-is-removed
    <<: *case
    how: [{use: depth}, {remove: d, within: 60s}]
    oracle: [{that: It is gone., expect: [{tree: ., length: 0}]}]
  - id: failed-tree-too-deep  # says: cannot read
    <<: *case
    how: [{use: depth}]
    oracle: [{that: It is empty., expect: [{tree: d, length: 0, within: 0ms}]}]
  - id: failed-log-too-deep  # says: cannot read
    <<: *case
    how: [{use: depth}]
    oracle: [{that: There is none., expect: [{log: "**/*.log", exists: false, within: 0ms}]}]
  - id: failed-link-to-itself  # says: cannot read
    <<: *case
    how: [{use: loops}]
    oracle: [{that: There is none., expect: [{file: self, exists: false}]}]
  - id: failed-write-to-a-pipe  # says: a pipe that nothing reads
    <<: *case
    how: [{use: loops}, {write: pipe.log, with: x, within: 100ms}]
  - id: failed-copy-of-a-pipe  # says: no ordinary file
    <<: *case
    how: [{use: loops}, {copy: pipe.log, to: copy}]
  - id: failed-tree-too-large  # says: huge: the time limit ran out
    <<: *case
    how: [{use: huge}]
    oracle: [{that: It is read., expect: [{tree: ., length: 1, within: 0ms}]}]
  - id: failed-copy-too-large  # says: did not finish within 50ms
    <<: *case
    how: [{use: huge}, {copy: huge, to: copy, within: 50ms}]
