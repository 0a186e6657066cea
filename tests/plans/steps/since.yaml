app: {electron: ../../samples/app}
session: reused
within: 1s
cases:
  - id: passed-new-rows-and-new-lines
    what: Only what came after a mark is read.
    why: The earlier rows and lines would decide the claim.
    setup: [{fill: note, with: early trouble}, {click: log}, {log: , contains: early trouble}]
    how:
      - {texts: row, save: rows}
      - {attributes: row, all: true, save: ids}
      - {log: , save: mark}
      - {eval: "element.before(Object.assign(element.cloneNode(true), {id: 'copy'}))", at: {testid: row, nth: 1}}
      - {fill: note, with: later news}
      - click: log
    oracle:
      - that: The copy and the later line are new, and nothing else.
        expect:
          - {attributes: row, all: true, pick: '[]."data-id"', equals: [a, b, b]}
          - {attributes: row, all: true, since: ids, pick: "[].id", equals: [copy]}
          - {texts: row, since: rows, equals: [Beta x]}
          - {log: , since: mark, contains: later news, not: {contains: early trouble}}
  - id: passed-several-logs-and-one-key
    what: The first of two logs grows, and one key of a file changes.
    why: What is new is then not at the end.
    setup: [{write: a.log, with: "error\n"}, {write: b.log, with: "b\n"}, {write: settings.yaml, with: "a: 1 # one\n"}]
    how:
      - {log: "*.log", save: mark}
      - {write: a.log, with: "b\n", append: true}
      - {write: settings.yaml, key: [b.c, d], with: 2}
    oracle:
      - that: Only those have changed.
        expect:
          - {log: "*.log", since: mark, equals: "b\n", not: {contains: error}}
          - {file: settings.yaml, equals: {a: 1, b.c: {d: 2}}}
          - {file: settings.yaml, as: text, contains: "# one"}
  - id: failed-a-log-that-began-anew  # says: no longer has all that it had
    what: A log is replaced, and repeats an error.
    why: The error would seem to be the old one.
    setup: [{write: c.txt, with: "start\nerror\n"}]
    how: [{log: c.txt, save: mark}, {write: c.txt, with: "error\n"}]
    oracle: [{that: No new error., expect: [{log: c.txt, since: mark, not: {contains: error}}]}]
