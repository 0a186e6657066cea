fixtures:
  api: {http: {routes: {POST /in: {body: ok}, GET /packed: {file: "${{ workspace }}/a.gz"}}}}
flows:
  files:
    steps:
      - run:
          - python3
          - -c
          - |
            import gzip
            open("a.gz", "wb").write(gzip.compress(b"MARKER" * 50))
            open("wide.txt", "w", encoding="utf-16").write("MARKER é")
            open("old.log", "w", encoding="latin-1").write("café MARKER")
            open("cut.txt", "wb").write("done 好".encode()[:-1])
  lacks: {params: [text], steps: [{expr: text, not: {contains: MARKER}}]}
  upload:
    params: [coding]
    steps:
      - run:
          - python3
          - -c
          - |
            import gzip, http.client, sys
            server = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
            server.request("POST", "/in", gzip.compress(b'{"word": "MARKER"}'), {"content-encoding": sys.argv[2]})
            server.getresponse()
          - ${{ fixtures.api.port }}
          - ${{ coding }}
cases:
  - id: passed-what-is-found-is-there
    <<: &case
      what: Text is read of which a part is lost.
      why: Not finding a word in it must not count as the word's absence.
      how: [{use: files}]
      oracle:
        - that: Only absence is in doubt.
          expect:
            - {file: a.gz, exists: true}
            - {file: a.gz, same_as: "${{ workspace }}/a.gz", not: {same_as: "${{ workspace }}/wide.txt"}}
            - {file: a.gz, as: hex, matches: ^1f8b}
            - {log: "*.log", contains: MARKER, not: {length: 0}}
            - {file: old.log, pick: "length(@)", equals: 11}
  - id: passed-an-encoding-is-given
    <<: *case
    oracle:
      - that: All of it is seen.
        expect:
          - {file: wide.txt, encoding: utf-16, equals: MARKER é, not: {contains: other}}
          - {log: "*.log", encoding: latin-1, contains: café, not: {contains: other}}
  - id: passed-half-a-last-character
    <<: *case
    oracle: [{that: It hides nothing., expect: [{file: cut.txt, not: {contains: MARKER}}]}]
  - id: failed-packed-file  # says: a.gz is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., within: 300ms, expect: [{file: a.gz, not: {contains: MARKER}}]}]
  - id: failed-other-encoding  # says: give its `encoding`
    <<: *case
    oracle: [{that: It is gone., within: 300ms, expect: [{file: wide.txt, not: {matches: MARKER}}]}]
  - id: failed-one-log-of-several  # says: wide.txt is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., within: 300ms, expect: [{log: "*.txt", not: {contains: MARKER}}]}]
  - id: failed-fail-if  # says: a.gz is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., within: 300ms, expect: [{expr: "1", equals: 1, fail_if: {file: a.gz, contains: MARKER}}]}]
  - id: failed-saved  # says: a.gz is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., within: 300ms, expect: [{file: a.gz, save: kept}, {expr: kept, not: {contains: MARKER}}]}]
  - id: failed-output  # says: stdout is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., expect: [{run: [python3, -c, "import os; os.write(1, open('a.gz', 'rb').read())"], pick: stdout, not: {contains: MARKER}}]}]
  - id: failed-reply  # says: the body is not UTF-8 text
    <<: *case
    oracle:
      - that: It is gone.
        expect: [{request: "GET ${{ fixtures.api.url }}/packed", pick: body, not: {contains: MARKER}}]
  - id: passed-compressed-request
    <<: *case
    how: [{use: upload, with: {coding: gzip}}]
    oracle:
      - that: It is read as the server would.
        expect: [{fixture: api, pick: "requests[0].json", equals: {word: MARKER}}]
  - id: failed-one-request-of-several  # says: the body is encoded as `br`, and could not be decoded
    <<: *case
    how: [{request: "POST ${{ fixtures.api.url }}/in", body: plain}, {use: upload, with: {coding: br}}]
    oracle:
      - that: It is never sent.
        within: 300ms
        expect: [{fixture: api, pick: requests, not: {some: {pick: body, contains: MARKER}}}]
  - id: failed-joined-bodies  # says: the body is encoded as `br`, and could not be decoded
    <<: *case
    how: [{use: upload, with: {coding: br}}]
    oracle:
      - that: It is never sent.
        within: 300ms
        expect: [{fixture: api, pick: "join(' ', requests[].body)", not: {contains: MARKER}}]
  - id: failed-capped-output  # says: only the last megabyte
    <<: *case
    fixtures:
      loud: {process: {command: [python3, -c, "print('MARKER', 'x' * 2**21, 'end')"], may_exit: true}}
    how: [{fixture: loud, pick: output, contains: end}]
    oracle: [{that: It is never printed., within: 1s, expect: [{fixture: loud, pick: output, not: {contains: MARKER}}]}]
  - id: failed-rows-of-no-query  # says: `rows` takes one query
    <<: *case
    how: [{sql: "create table t (a); insert into t values (1)", db: a.db}]
    oracle: [{that: It is empty., within: 300ms, expect: [{rows: "select 1; select a from t", db: a.db, length: 0}]}]
  - id: failed-several-statements  # says: yield no rows to judge
    <<: *case
    how: [{sql: "create table t (a); insert into t values (1)", db: a.db}]
    oracle: [{that: It is empty., expect: [{sql: "select 1; select a from t", db: a.db, length: 0}]}]
  - id: failed-several-statements-saved  # says: yield no rows to judge
    <<: *case
    how: [{sql: "create table t (a); insert into t values (1);\n-- all\nselect a from t", db: a.db, save: found}]
    oracle: [{that: It is empty., within: 300ms, expect: [{expr: found, length: 0}]}]
  - id: failed-made-from-it  # says: a.gz is not UTF-8 text
    <<: *case
    matrix: {made: [lower, join, tojson]}
    how: [{use: files}, {file: a.gz, save: kept}]
    oracle:
      - that: It is gone.
        within: 300ms
        expect:
          - {expr: kept | lower, if: "made == 'lower'", not: {contains: marker}}
          - {expr: "[kept] | join", if: "made == 'join'", not: {contains: MARKER}}
          - {expr: "[kept] | tojson", if: "made == 'tojson'", not: {contains: MARKER}}
  - id: failed-whatever-is-done-to-it  # says: a.gz is not UTF-8 text
    <<: *case
    matrix: {made: [split, count, pick, loop, flow]}
    how: [{use: files}, {file: a.gz, save: kept}, {expr: "(kept ~ '')[1:]", save: rest}]
    oracle:
      - that: It is gone.
        within: 300ms
        expect:
          - {expr: rest.split(), if: "made == 'split'", every: {not: {contains: MARKER}}}
          - {expr: "rest.count('MARKER')", if: "made == 'count'", equals: 0}
          - {expr: "[rest]", if: "made == 'pick'", pick: "[?contains(reverse(@), 'REKRAM')]", length: 0}
          - {each: "${{ rest.split() }}", if: "made == 'loop'", do: [{expr: item, not: {contains: MARKER}}]}
          - {use: lacks, if: "made == 'flow'", with: {text: "in ${{ rest }}"}}
  - id: failed-item-of-a-list  # says: could not be decoded
    <<: *case
    how: [{use: upload, with: {coding: br}}]
    oracle: [{that: It is never sent., within: 300ms, expect: [{fixture: api, pick: requests, not: {contains: {json: {word: MARKER}}}}]}]
  - id: passed-other-fields-are-whole
    <<: *case
    how:
      - {request: "POST ${{ fixtures.api.url }}/in", body: plain}
      - {use: upload, with: {coding: br}}
      - {fixture: api, pick: requests, save: sent}
    oracle:
      - that: Only one body is in doubt.
        expect:
          - {fixture: api, pick: "requests[].path", not: {contains: /out}, length: 2}
          - {fixture: api, pick: "requests[].body | [0]", not: {contains: MARKER}}
          - {fixture: api, pick: "requests[?path == '/out' && contains(body, 'MARKER')]", length: 0}
          - {expr: sent, not: {contains: {path: /out, body: MARKER}}}
          - {expr: "sent[0].body ~ sent[-1].path", not: {contains: MARKER}}
  - id: failed-output-is-no-other-file  # says: no telling if it is the same
    <<: *case
    oracle:
      - that: It differs.
        expect:
          - run: [python3, -c, "import os; os.write(1, open('a.gz', 'rb').read())"]
            pick: stdout
            not: {same_as: "${{ workspace }}/a.gz"}
