app: {terminal: [python3, -c, "import os; os.write(1, b'ready\\n'); os.write(1, bytes.fromhex(input())); input()"]}
flows:
  print:
    params: [hex]
    steps: [{screen: , contains: ready}, {type: , with: "${{ hex }}\n"}, {screen: , contains: caf}]
cases:
  - id: passed-utf-8
    <<: &case
      what: A program prints `café`.
      why: A word must not count as absent because of its encoding.
    how: [{use: print, with: {hex: 63 61 66 c3 a9}}]
    oracle: [{that: It is all read., expect: [{screen: , contains: café, not: {contains: thé}}, {log: , not: {contains: thé}}]}]
  - id: failed-latin-1  # says: the terminal shows bytes that are not UTF-8 text
    <<: *case
    matrix: {probe: [screen, log]}
    how: [{use: print, with: {hex: 63 61 66 e9 0a}}]
    oracle: &gone
      - that: It is gone.
        expect:
          - {screen: , if: "probe == 'screen'", not: {contains: café}, within: 0ms}
          - {log: , if: "probe == 'log'", not: {contains: café}, within: 0ms}
  - id: failed-last-byte  # says: not to contain
    <<: *case
    matrix: {probe: [screen, log]}
    how: [{use: print, with: {hex: 63 61 66 e9}}]
    oracle: *gone
