vars:
  arguments: ["a^b", "x&y", "two words", "", 'C:\a folder\', "a|b<c>", "(1)", "k=v,w", 'say "hi"']
cases:
  - id: passed-a-shim-gets-its-arguments
    <<: &case {what: It is done., why: It matters.}
    prepare: &shim
      - {write: bin/show, with: "#!/bin/sh\n"}
      - {write: bin/show.cmd, with: "@python3 \"%~dp0show.py\" %*\r\n"}
      - {write: bin/show.py, with: "import sys; print(*sys.argv[1:], sep=';', end='')"}
    how: [{run: "${{ ['bin/show'] + vars.arguments }}", save: shown}]
    oracle: [{that: They are as written., expect: [{expr: shown.stdout, equals: "${{ vars.arguments | join(';') }}"}]}]
  - id: blocked-line-break-for-a-shim  # says: a batch file takes no line break
    <<: *case
    prepare: *shim
    how: [{run: [bin/show, "a\nb"], save: shown}]
    oracle: [{that: It ran., expect: [{expr: shown.exit_code, equals: 0}]}]
  - id: passed-background-process-outlives-its-step
    <<: *case
    how:
      - write: waiter.py
        with: |
          import os, time
          while not os.path.exists("go"):
              time.sleep(0.02)
          open("done", "w")
      - run: [python3, -c, "import subprocess as s; s.Popen(['python3', 'waiter.py'], stdout=1, stderr=2)"]
      - run: [python3, -c, "open('go', 'w')"]
    oracle: [{that: It went on., expect: [{file: done, exists: true}]}]
  - id: passed-environment
    <<: *case
    how: [{run: [python3, -c, "import os; e = os.environ; print(e['HOMEDRIVE'] + e['HOMEPATH'], *e)"], save: shown}]
    oracle:
      - that: The home is the sandbox's by each of its names.
        expect:
          - {expr: shown.stdout, contains: "${{ home }} "}
          - {expr: shown.stdout, contains: PROGRAMFILES(X86)}
  - id: passed-golden-file-from-linux
    <<: *case
    how: [{run: [python3, -c, "import os; print(os.path.abspath('a/b.txt'))"], save: shown}]
    oracle: [{that: The path fits., expect: [{expr: shown.stdout, golden: path.txt}]}]
  - id: failed-line-ends  # says: only the line ends differ
    <<: *case
    how: [{run: [python3, -c, "print('hi')"], save: shown}]
    oracle: [{that: It greets., expect: [{expr: shown.stdout, equals: "hi\n"}]}]
