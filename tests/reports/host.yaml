# The rest of the run that the reports are made from: one case for each other verdict.
cases:
  - &case
    id: passes
    what: A file is written.
    why: It must be.
    how: [{write: a.txt, with: a}]
    oracle: [{that: It is there., expect: [{file: a.txt, equals: a}]}]
    requirements: [R-1-AC1]
  - <<: *case
    id: prints-bytes
    requirements: []
    known: It is <b>known</b>.
    how:
      - run: ["${{ vars.python }}", -c, "import os; os.write(2, bytes(range(256)) + '\\uffff'.encode()); exit(1)"]
  - <<: *case
    id: fails-once
    requirements: []
    how:
      - run: ["${{ vars.python }}", -c, "import sys; open(sys.argv[1], 'a').write('x')", "${{ plan_dir }}/tries.txt"]
    oracle: [{that: It is the second try., expect: [{file: "${{ plan_dir }}/tries.txt", equals: xx, within: 1ms}]}]
  - {<<: *case, id: later, requirements: [], how: [Do it.]}
