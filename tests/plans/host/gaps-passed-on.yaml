fixtures:
  api: {http: {routes: {GET /old: {file: "${{ workspace }}/old.json"}}}}
flows:
  keep:
    steps:
      - run: [python3, -c, "open('old.log', 'w', encoding='latin-1').write('café MARKER')"]
      - run: [python3, -c, "open('old.json', 'w', encoding='latin-1').write('{\"word\": \"café\"}')"]
      - {file: old.log, save: kept}
cases:
  - id: passed-a-find-decides
    <<: &case
      what: A text with a gap decides a condition, or is compared with.
      why: What may be in the gap must not decide a verdict by a detour.
      how: [{use: keep}, {write: found, with: "yes", if: "'MARKER' in kept"}, {write: there, with: "yes", if: kept}]
      oracle:
        - that: What was found counts.
          expect:
            - {file: found, exists: true}
            - {file: there, exists: true}
            - {expr: "'bad' if 'MARKER' in kept else 'clean'", equals: bad}
            - {file: old.log, pick: "contains(@, 'MARKER') && 'bad' || 'clean'", equals: bad}
            - {file: old.log, matches: "MARK(?!ET).*$"}
  - id: failed-a-choice-in-an-expression  # says: old.log is not UTF-8 text
    <<: *case
    oracle: [{that: It is clean., within: 300ms, expect: [{expr: "'bad' if 'café' in kept else 'clean'", equals: clean}]}]
  - id: failed-a-choice-by-a-method  # says: old.log is not UTF-8 text
    <<: *case
    oracle: [{that: It is clean., within: 300ms, expect: [{expr: "'bad' if kept.count('café') else 'clean'", equals: clean}]}]
  - id: failed-a-choice-in-a-pick  # says: old.log is not UTF-8 text
    <<: *case
    oracle: [{that: It is clean., within: 300ms, expect: [{file: old.log, pick: "contains(@, 'café') && 'bad' || 'clean'", equals: clean}]}]
  - id: failed-a-step-left-out  # says: no telling if this step is to run
    <<: *case
    how: [{use: keep}, {write: leak, with: "yes", if: "'café' in kept"}]
    oracle: [{that: Nothing leaked., expect: [{file: leak, exists: false}]}]
  - id: failed-the-expected-value  # says: no telling what to compare with
    <<: *case
    oracle: [{that: It is no word of it., within: 300ms, expect: [{expr: "'café'", not: {one_of: "${{ kept.split() }}"}}]}]
  - id: failed-a-pattern-that-looks-for-none  # says: no telling if all of it matches
    <<: *case
    oracle: [{that: It is clean., within: 300ms, expect: [{file: old.log, matches: "^(?!.*café)"}]}]
  - id: failed-a-pattern-for-the-whole  # says: no telling if all of it matches
    <<: *case
    oracle: [{that: It is clean., within: 300ms, expect: [{file: old.log, matches: "^[^é]*$"}]}]
  - id: failed-json-of-a-body  # says: the body is not UTF-8 text
    <<: *case
    oracle:
      - that: It is never said.
        expect: [{request: "GET ${{ fixtures.api.url }}/old", pick: to_string(json), not: {contains: café}}]
