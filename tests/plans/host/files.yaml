vars: {depth: 2, deeper: "${{ vars.depth + 1 }}", here: "${{ workspace }}/here"}
env: {GREETING: hello}
flows:
  remember:
    params: [what]
    steps: [{expr: what, save: remembered}]
cases:
  - id: passed-formats
    matrix: {suffix: [json, yaml, toml]}
    what: A mapping is written and read in its file's format.
    why: Apps are configured by files.
    how: [{write: "a/b.${{ suffix }}", with: {version: "1.10", on: no, n: 1.5, deep: {list: [1, true]}}}]
    oracle:
      - that: It comes back the same.
        expect: [{file: "a/b.${{ suffix }}", equals: {version: "1.10", "on": "no", n: 1.5, deep: {list: [1, true]}}}]

  - id: passed-text-and-bytes
    what: Text is written as typed, added to, and read as it is stored.
    why: Line ends and zeros matter.
    how:
      - {write: ~/n.txt, with: 0123}
      - {write: ~/n.txt, with: "\r\n", append: true}
      - {write: rows.jsonl, with: [{a: 1}, {a: 2}]}
    oracle:
      - that: Nothing was changed on the way.
        expect:
          - {file: "${{ home }}/n.txt", as: hex, equals: 303132330d0a}
          - {file: rows.jsonl, pick: "[].a", equals: [1, 2]}
          - {log: "*.jsonl", contains: '{"a": 2}'}

  - id: passed-trees
    what: A folder is copied, trimmed and compared whole.
    why: What an agent did is what the workspace holds.
    how:
      - {copy: ../../samples/pages, to: site}
      - {write: site/tmp/run.sh, with: "true", executable: true}
      - {tree: site, pick: '"tmp/run.sh".executable', equals: true, if: platform != 'win32'}
      - {tree: site, ignore: tmp/, same_as: ../../samples/pages}
      - remove: site/tmp
    oracle:
      - that: The copy is the original again.
        expect: [{tree: site, same_as: ../../samples/pages}, {file: site/other.html, same_as: ../../samples/pages/other.html}]

  - id: passed-database
    what: A database is seeded and read.
    why: Apps keep their state in SQLite.
    how:
      - {sql: "create table t (n, s); insert into t values (1, 'a')", db: d/app.db}
      - {sql: "insert into t values (?, ?)", with: [2, "it's"], db: d/app.db}
    oracle:
      - that: Both rows are there.
        expect: [{rows: select * from t, db: d/app.db, equals: [{n: 1, s: a}, {n: 2, s: it's}]}]

  - id: passed-commands
    what: A command gets its input, folder and environment, and may leave a child on its pipes.
    why: Start scripts do.
    how:
      - {write: sub/f, with: ""}
      - run:
          - python3
          - -c
          - |
            import os, subprocess, sys
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=1, stderr=2)
            os.write(1, f"{input()}{os.getenv('GREETING')} {os.getenv('WHO')}\n".encode())
            os.write(2, f"{' '.join(os.listdir())}\n".encode())
            sys.exit(3)
        stdin: "in "
        env: {WHO: 007}
        cwd: sub
        exits: [0, 3]
        save: out
    oracle:
      - that: All of it shows in the result.
        expect: [{expr: out, equals: {stdout: "in hello 007\n", stderr: "f\n", exit_code: 3}}]

  - id: passed-names
    what: Vars, flows, loops and conditions compose, and text is expanded once.
    why: A value that holds an expression must stay text.
    how:
      - {use: remember, with: {what: "${{ '$' ~ '{{ boom }}' }}"}}
      - each: [1, 2]
        as: outer
        do:
          - each: [a, b]
            do: [{write: log.txt, with: "${{ outer }}${{ item }} ", append: true, if: "item != 'b' or outer == 2"}]
      - {expr: "{'items': [1.10]}", save: bag}
    oracle:
      - that: Each name has its value.
        expect:
          - {file: log.txt, equals: "1a 2a 2b "}
          - {expr: remembered, matches: '^\$\{\{ boom'}
          - {expr: bag.items, equals: [1.1]}
          - {expr: "[vars.deeper, vars.here]", equals: [3, "${{ workspace }}/here"]}
          - {expr: now(), gt: 1700000000}
          - each: [a, b]
            do: [{file: log.txt, contains: "2${{ item }}"}]

  - id: failed-never-judged  # says: never judged
    what: A claim whose `verify` is not reached fails the case.
    why: It would be green and unproven.
    how: [{verify: early, if: "false"}]
    oracle: [{name: early, that: One is one., expect: [{expr: "1", equals: 1}]}]

  - id: failed-all-left-out  # says: asserted nothing
    what: A claim whose probes are all left out fails.
    why: It would be green and unproven.
    how: []
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1, if: "false"}]}]

  - id: failed-out-of-time  # says: ran out of its 300ms
    timeout: 300ms
    what: A case ends at its time limit, whatever its step's is.
    why: A run must never hang.
    how: [{run: [python3, -c, "import time; time.sleep(600)"], within: 10m}]
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1}]}]

  - id: blocked-no-program  # says: cannot run no-such-program
    what: A program that is not installed blocks the case.
    why: That is no fault of the product.
    how: [{run: [no-such-program]}]
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1}]}]

  - id: known-claim
    known: {reason: Two is not yet one., claim: two}
    what: A known claim fails, and the rest must hold.
    why: One known fault must not excuse others.
    how: []
    oracle:
      - {name: two, that: Two is one., expect: [{expr: "2", equals: 1, within: 0ms}]}
      - {that: One is one., expect: [{expr: "1", equals: 1}]}

  - id: failed-beyond-the-known-claim  # says: Three is one
    known: {reason: Two is not yet one., claim: two}
    what: Another claim's failure is a failure.
    why: One known fault must not excuse others.
    how: []
    oracle:
      - {name: two, that: Two is one., expect: [{expr: "2", equals: 1, within: 0ms}]}
      - {that: Three is one., expect: [{expr: "3", equals: 1, within: 0ms}]}

  - id: failed-known-but-passes  # says: remove `known`
    known: It used to fail.
    what: A known failure that passes is a failure.
    why: The mark would hide the next regression.
    how: []
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1}]}]

  - id: passed-conditions-that-do-not-apply
    known: {if: platform == 'beos', reason: It fails there.}
    skip: {if: vars.depth > 5, reason: Too deep.}
    what: A false condition neither skips nor excuses, and a manual claim lets the rest run.
    why: Marks are often for one system.
    how: []
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1}]}, {that: It sounds right., manual: It takes ears.}]

  - id: skipped-by-condition
    skip: {if: vars.depth == 2, reason: Not at this depth.}
    what: A true condition skips.
    why: Marks are often for one system.
    how: []
    oracle: [{that: One is two., expect: [{expr: "1", equals: 2}]}]

  - id: manual-all-claims
    what: A case with only manual claims is manual.
    why: Running it would prove nothing.
    how: []
    oracle: [{that: It sounds right., manual: It takes ears.}]

  - id: skipped-live
    live: true
    what: A live case needs its flag.
    why: It costs money.
    how: []
    oracle: [{that: One is one., expect: [{expr: "1", equals: 1}]}]

  - id: passed-differs-from-a-kept-file
    what: A file is not the same as one that is kept.
    why: An edit must have had an effect.
    how: [{write: page.html, with: edited}]
    oracle: [{that: It differs., expect: [{file: page.html, not: {same_as: ../../samples/pages/other.html}}]}]

  - id: failed-does-not-differ  # says: expected it to differ from other.html
    what: A file is not the same as one that is kept.
    why: An edit must have had an effect.
    how: [{copy: ../../samples/pages/other.html, to: page.html}]
    oracle: [{that: It differs., expect: [{file: page.html, not: {same_as: ../../samples/pages/other.html}, within: 100ms}]}]

  - id: failed-an-escape-for-a-byte  # says: expected 3 bytes, got 4 others
    what: A file spells out the carriage return of the one that it must equal.
    why: A diff shows both alike.
    how: [{write: want.txt, with: "a\rb"}, {write: got.txt, with: 'a\rb'}]
    oracle: [{that: It is the same., expect: [{file: got.txt, same_as: "${{ workspace }}/want.txt", within: 0ms}]}]

  - id: failed-a-read-file-does-not-differ  # says: expected it to differ from a.docx
    matrix: {form: [text, hex, document]}
    what: A file is compared with itself.
    why: What is read from it is not what is stored.
    how: [{write: a.docx, with: {paragraphs: [a]}}]
    oracle:
      - that: It differs.
        expect: [{file: a.docx, as: "${{ form }}", not: {same_as: "${{ workspace }}/a.docx"}, within: 0ms}]

  - id: failed-an-empty-file-is-there  # says: expected nothing, got 0 bytes
    what: A YAML file is emptied.
    why: It holds null, but it was not deleted.
    how: [{write: a.yaml, with: ""}]
    oracle: [{that: It is gone., expect: [{file: a.yaml, exists: false, within: 0ms}]}]

  - id: failed-a-word-in-utf-16  # says: has control bytes
    what: A word is sought in UTF-16 that has no byte-order mark.
    why: It is valid UTF-8 too, with a zero after each letter.
    how: [{run: [python3, -c, "open('a.txt', 'wb').write('a token'.encode('utf-16-le'))"]}]
    oracle: [{that: No token is kept., expect: [{file: a.txt, not: {contains: token}, within: 0ms}]}]
