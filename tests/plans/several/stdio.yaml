apps:
  ann: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/diary_server.py"], args: [own], env: {MOOD: calm}}
  ben: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/diary_server.py"], env: {MOOD: "${{ home }}"}}
  next: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/diary_server.py"], home: ann, start: false}
strict: true
flows:
  write:
    params: [text]
    steps: [{rpc: write, with: {text: "${{ text }}"}}]
cases:
  - id: passed-each-has-its-own-home
    what: It is done.
    why: It matters.
    how:
      - {use: write, with: {text: of ann}}
      - {use: write, with: {text: of ben}, app: ben}
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: ann, equals: of ann}
          - {rpc: read, app: ben, equals: of ben}
          - {file: "${{ home }}/diary.txt", equals: of ann}
          - {file: "${{ apps.ben.home }}/diary.txt", equals: of ben}
          - {rpc: launch, app: ben, pick: mood, equals: "${{ apps.ben.home }}"}
          - {file: ~/diary.txt, app: ben, equals: of ben}
          - {run: [python3, -c, "import os; print(open(os.path.expanduser('~/diary.txt')).read(), end='')"], app: ben, pick: stdout, equals: of ben}
          - {expr: apps.next.user_data == user_data and apps.ben.user_data != user_data, equals: true}
  - id: passed-a-loop-names-each-app
    what: It is done.
    why: It matters.
    how:
      - {each: [ann, ben], do: [{use: write, with: {text: "${{ item }}"}, app: "${{ item }}"}]}
    oracle:
      - that: It holds.
        expect:
          - {each: [1], app: ben, do: [{rpc: read, equals: ben}, {rpc: read, app: ann, equals: ann}]}
  - id: passed-an-upgrade-keeps-the-home
    what: It is done.
    why: It matters.
    how:
      - {use: write, with: {text: kept}}
      - stop: ann
      - stop: ben
      - start: next
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, equals: kept}
          - {log: , app: ann, contains: closed in good order}
  - id: passed-the-default-is-the-first-that-runs
    what: It is done.
    why: It matters.
    how:
      - {use: write, with: {text: of ben}, app: ben}
      - stop: ann
      - {rpc: read, equals: of ben}
      - start: ann
      - {rpc: read, equals: ""}
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: ann, equals: ""}
  - id: passed-kill-gives-no-chance
    what: It is done.
    why: It matters.
    how:
      - {rpc: read, app: ben}
      - {stop: ben, how: kill}
    oracle:
      - that: It holds.
        expect:
          - {log: , app: ben, equals: "open\n"}
  - id: passed-arguments-last-for-one-launch
    what: It is done.
    why: It matters.
    how:
      - stop: ann
      - {start: ann, args: [more], env: {MOOD: glad}}
      - {rpc: launch, equals: {args: [own, more], mood: glad}}
      - {restart: quit, args: [other]}
    oracle:
      - that: It holds.
        expect:
          - {rpc: launch, app: ann, equals: {args: [own, other], mood: calm}}
  - id: failed-a-claim  # says: app `ben`: did not hold
    what: It is done.
    why: It matters.
    how:
      - {use: write, with: {text: of ann}}
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: ben, equals: of ann}
  - id: failed-a-crash  # says: app `ben`: the app exited with code 3
    what: It is done.
    why: It matters.
    how:
      - {notify: exit, with: {code: 3}, app: ben}
    oracle:
      - that: It holds.
        expect:
          - {log: , contains: open, stays: 5s}
  - id: failed-no-step-slips-to-the-next  # says: app `ann`: the app exited with code 0
    what: It is done.
    why: It matters.
    how:
      - {notify: exit, with: {code: 0}}
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: ann, equals: ""}
  - id: failed-starting-twice  # says: app `ben`: the app is running already
    what: It is done.
    why: It matters.
    how:
      - start: ben
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-stopping-twice  # says: app `ben`: the app is stopped
    what: It is done.
    why: It matters.
    how:
      - stop: ben
      - stop: ben
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-using-a-stopped-app  # says: app `ben`: the app is stopped; a `start` step must come first
    what: It is done.
    why: It matters.
    how:
      - stop: ben
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: ben, equals: ""}
  - id: failed-restarting-a-stopped-app  # says: app `ben`: the app is stopped
    what: It is done.
    why: It matters.
    how:
      - stop: ben
      - {restart: kill, app: ben}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-the-log-of-one-that-never-ran  # says: app `next`: the app has not started
    what: It is done.
    why: It matters.
    how: []
    oracle:
      - that: It holds.
        expect:
          - {log: , app: next, not: {contains: error}}
  - id: failed-the-messages-of-one-that-never-ran  # says: app `next`: the app has not started
    what: It is done.
    why: It matters.
    how: []
    oracle:
      - that: It holds.
        expect:
          - {messages: , app: next, equals: []}
  - id: failed-it-does-not-quit  # says: `next` was asked to quit, and still runs
    what: It is done.
    why: It matters.
    how:
      - {start: next, env: {STUBBORN: 1}}
      - {stop: next, within: 2s}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
  - id: failed-a-computed-name  # says: unknown app `bem`; did you mean `ben`?
    what: It is done.
    why: It matters.
    how: []
    oracle:
      - that: It holds.
        expect:
          - {rpc: read, app: "${{ 'be' ~ 'm' }}", equals: ""}
  - id: failed-it-quits-badly  # says: app `next`: it exited with code 4 when it was asked to quit
    what: It is done.
    why: It matters.
    how:
      - {start: next, env: {LAST_CODE: 4}}
      - stop: next
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
  - id: failed-it-cannot-start  # says: app `next`: the app exited with code 1
    matrix: {last: [nothing, stop]}
    what: It is done.
    why: It matters.
    how:
      - {start: next, env: {PYTHONHOME: /nowhere}}
      - {stop: next, if: last == 'stop'}
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
  - id: failed-no-name  # says: unknown app
    what: It is done.
    why: It matters.
    how: [{rpc: read, app: "${{ none }}"}]
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
