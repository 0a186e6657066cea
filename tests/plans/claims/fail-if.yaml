cases:
  - id: failed-beside-a-probe-that-holds  # says: `fail_if` holds
    what: Both hold at once.
    why: &why An alarm must not be ignored.
    how: [{write: x, with: boom}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {file: x, exists: true}}]}]
  - id: failed-as-a-query-ends  # says: `fail_if` holds
    what: The command's last act sets it off.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{run: [node, -e, "fs.writeFileSync('x', '')"], fail_if: {file: x, exists: true}}]}]
  - id: failed-under-always  # says: `fail_if` holds
    what: It comes to hold during a watch.
    why: *why
    how: [{always: {expr: '1', equals: 1, fail_if: {file: x, exists: true}}, do: [{write: x, with: boom}]}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1}]}]
  - id: failed-under-sometime  # says: `fail_if` holds
    what: It comes to hold during a watch.
    why: *why
    how: [{sometime: {expr: '1', equals: 1, fail_if: {file: x, exists: true}}, do: [{write: x, with: boom}]}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1}]}]
  - id: passed-quiet
    what: What it watches is not there.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, stays: 50ms, fail_if: [{file: x, contains: boom}, {expr: none, gt: 0}]}]}]
  - id: failed-unfit  # says: cannot hold: `gt` needs a number
    what: It compares a list with a number.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {expr: '[1]', gt: 0}}]}]
  - id: failed-wrong-type  # says: held only by a mistake
    what: It compares text with a number.
    why: *why
    how: []
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {expr: '500', equals: '500'}}]}]
  - id: failed-misspelt  # says: did you mean `error`?
    what: It names a key that is not there.
    why: *why
    how: [{write: a.json, with: {error: 1}}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {file: a.json, pick: eror, equals: 1}}]}]
  - id: failed-unreadable  # says: [idle-fail-if]
    what: It reads a damaged file.
    why: *why
    how: [{write: a.txt, with: '{'}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {file: a.txt, as: json, like: {error: 1}}}]}]
  - id: failed-broken-filter  # says: the filter cannot be applied to each item
    what: One item breaks the filter that another would pass.
    why: *why
    how: [{write: a.json, with: [{error: null}, {error: boom}]}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {file: a.json, pick: "[?contains(error, 'boom')]", length: 1}}]}]
  - id: failed-misspelt-file  # says: did you mean
    what: The name of the file has a slip.
    why: The alarm could never go off.
    how: [{write: logs/server.log, with: all is well}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {file: logs/sever.log, contains: ERROR}}]}]
  - id: failed-other-file-has-it  # says: main.log
    what: The log has another name, and holds the error.
    why: The alarm could never go off.
    how: [{write: logs/main.log, with: ERROR 1}]
    oracle: [{that: It holds., expect: [{expr: '1', equals: 1, fail_if: {log: log/*.log, contains: ERROR}}]}]
  - id: passed-file-that-never-comes
    what: The app writes these files only if something goes wrong.
    why: That is the plan's hope.
    how: [{write: app.log, with: all is well}]
    oracle:
      - that: It holds.
        expect: [{expr: '1', equals: 1, fail_if: [{file: error.log, contains: ERROR}, {file: crash.log, exists: true}]}]
