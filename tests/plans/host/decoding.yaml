fixtures:
  api: {http: {routes: {GET /old: {file: "${{ workspace }}/old.txt"}}}}
cases:
  - id: passed-what-could-be-read
    <<: &case
      what: Bytes are read that are not plain UTF-8.
      why: A word must not count as absent because of how it is stored.
      how:
        - run:
            - python3
            - -c
            - |
              open("old.txt", "w", encoding="latin-1").write("café")
              open("old.json", "w", encoding="latin-1").write('{"a": ["café"], "b": "ok", "c": {"é": 1}}')
              open("marked.txt", "w", encoding="utf-8-sig").write("hello")
              open("bare.txt", "w").write("hello")
              open("names.txt", "w").write("a.txt\0b.txt\0")
              for order in ("le", "be"):
                  open(f"{order}.txt", "w", encoding=f"utf-16-{order}").write("ошибка: disk full")
              open("no-zero.txt", "w", encoding="utf-16-le").write("ошибка")
        - {sql: "create table t (a, b); insert into t values (cast('a SECRET' as blob), x'1f8b08')", db: a.db}
    oracle:
      - that: It is judged with no doubt.
        expect:
          - {file: old.json, pick: b, not: {contains: other}}
          - {file: marked.txt, equals: hello}
          - {run: &marked [python3, -c, "import os; os.write(1, open('marked.txt', 'rb').read())"], pick: stdout, same_as: "${{ workspace }}/marked.txt"}
          - {run: *marked, pick: stdout, not: {same_as: "${{ workspace }}/bare.txt"}}
          - {file: names.txt, not: {contains: c.txt}}
          - {rows: select * from t, db: a.db, pick: "[0].a", not: {contains: other}}
          - {rows: select b from t, db: a.db, equals: [{b: 1f8b08}]}
  - id: failed-last-byte-of-a-reply  # says: the body is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., expect: [{request: "GET ${{ fixtures.api.url }}/old", pick: body, not: {contains: café}}]}]
  - id: failed-last-byte-of-a-file  # says: not to contain
    <<: *case
    oracle: [{that: It is gone., expect: [{file: old.txt, not: {contains: café}, within: 0ms}]}]
  - id: failed-utf-16  # says: may not be UTF-8 text
    <<: *case
    matrix: {name: [le, be, no-zero]}
    oracle: [{that: It is gone., expect: [{file: "${{ name }}.txt", not: {contains: ошибка}, within: 0ms}]}]
  - id: failed-behind-a-mark  # says: hello
    <<: *case
    oracle: [{that: It is gone., expect: [{file: marked.txt, not: {matches: ^hello}, within: 0ms}]}]
  - id: failed-the-mark-itself  # says: not to contain
    <<: *case
    oracle: [{that: It is gone., expect: [{file: marked.txt, not: {contains: "\uFEFF"}, within: 0ms}]}]
  - id: failed-its-own-field  # says: old.json is not UTF-8 text
    <<: *case
    matrix: {field: [a, c, "a[0]"]}
    oracle: [{that: It is gone., expect: [{file: old.json, pick: "${{ field }}", not: {contains: é}, within: 0ms}]}]
  - id: failed-word-in-a-blob  # says: not to contain
    <<: *case
    oracle: [{that: It is gone., expect: [{rows: select a from t, db: a.db, pick: "[0].a", not: {contains: SECRET}, within: 0ms}]}]
  - id: failed-packed-blob  # says: the BLOB in `b` is not UTF-8 text
    <<: *case
    oracle: [{that: It is gone., expect: [{sql: select b from t, db: a.db, every: {pick: b, not: {contains: SECRET}}}]}]
