# The rest of the run that the reports are made from: one case for each other verdict.
secrets: [REPORT_UNSET]
flows:
  ask-and-note:
    steps:
      - request: GET ${{ fixtures.api.url }}/unplanned
      - {file: reply.txt, exists: true, within: 30s}
      - {write: note.txt, with: asked}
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
  - {<<: *case, id: later, requirements: [], how: [Do it., {write: a.txt, with: a}], oracle: [{that: It is there., expect: [{file: a.txt, equals: a}]}]}
  - {<<: *case, id: not-here, requirements: [], skip: It needs a printer.}
  - {<<: *case, id: by-hand, requirements: [], manual: It needs an ear.}
  - {<<: *case, id: lacks-a-key, requirements: [], how: [{write: a.txt, with: "${{ secrets.REPORT_UNSET }}"}]}
  - <<: *case
    id: is-refused
    requirements: []
    fixtures: {api: {http: {routes: {GET /busy: {status: 429}}}}}
    how:
      - write: a.txt
        with: one two three
      - verify: lacks
      - verify: has
      - {request: "GET ${{ fixtures.api.url }}/busy", status: 429}
      - use: ask-and-note
      - remove: a.txt
    oracle:
      - {name: lacks, soft: true, that: Two is gone., within: 1ms, expect: [{file: a.txt, not: {contains: two}}, {file: b.txt, exists: false}]}
      - {name: has, soft: true, that: Four is there., within: 1ms, expect: [{file: a.txt, contains: four}]}
      - {that: The note is kept., requirements: [R-10], expect: [{file: note.txt, equals: asked}]}
