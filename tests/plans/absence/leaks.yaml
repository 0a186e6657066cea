app: {electron: ../../samples/erring}
fixtures:
  api: {http: {routes: {GET /p: {json: {}}, POST /p: {json: {}}}}}
cases:
  - id: failed-in-a-header  # says: the headers and bodies that were sent
    <<: &leak
      what: The app lets a word out in a place that the probe does not yield.
      why: It has leaked all the same.
      oracle:
        - that: The word is nowhere.
          within: 300ms
          expect:
            - {network: , pick: to_string(@), not: {contains: hunter2}}
    how: [{eval: "void fetch('${{ fixtures.api.url }}/p', {headers: {'x-note': 'hunter2'}})"}, {fixture: api, pick: requests, length: 1}]
  - id: failed-in-a-cookie  # says: the headers and bodies that were sent
    <<: *leak
    how:
      - {eval: "require('electron').session.defaultSession.cookies.set({url: '${{ fixtures.api.url }}', name: 'note', value: 'hunter2'})", process: main}
      - goto: ${{ fixtures.api.url }}/p
  - id: failed-escaped-in-json  # says: not to contain
    <<: *leak
    how: [{eval: "await fetch('${{ fixtures.api.url }}/p', {method: 'POST', body: JSON.stringify(['my \"plan\"'])}); 0"}]
    oracle: [{that: It is not sent., within: 300ms, expect: [{fixture: api, pick: "requests[0].body", not: {contains: my "plan"}}]}]
  - id: failed-in-the-console  # says: it is otherwise in the pages' console
    <<: *leak
    how: [{eval: "console.log({user: {key: 'hunter2'}})"}]
    oracle: [{that: It is not logged., within: 300ms, expect: [{log: , not: {contains: hunter2}}]}]
  - id: failed-in-the-output  # says: it is otherwise in what the main process printed
    <<: *leak
    how: [{eval: "console.log('key hunter2')", process: main}, {log: , contains: key}]
    oracle: [{that: It is not logged., within: 300ms, expect: [{console: , pick: "[].text", not: {some: {contains: hunter2}}}]}]
  - id: passed-ordinary-noise
    what: The page sends a header and logs a line, and the main process logs an error.
    why: None of that is what the checks deny.
    how:
      - eval: "console.log('hello'), void fetch('${{ fixtures.api.url }}/p', {headers: {'x-note': 'other'}})"
      - {eval: "console.error('error: no update feed')", process: main}
      - {eval: "void fetch('${{ fixtures.api.url }}/p', {headers: {'x-note': 'other'}})", process: main}
      - {log: , contains: feed}
      - {network: , pick: to_string(@), not: {matches: hunter2|Mozilla}}
      - {console: , pick: "[?level == 'error']", length: 0}
      - {console: , pick: to_string(@), not: {contains: hunter2}}
      - stop:
    oracle: [{that: The word is not logged., expect: [{log: , not: {contains: hunter2}}]}]
