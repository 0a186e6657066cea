app: {electron: app}
fixtures:
  api: {http: {routes: {POST /pay: {status: 500}}}}
cases:
  - id: idle
    what: Each marked line would hold, or never hold, whatever the app did.
    why: Green must mean proven.
    how:
      - {fixture: api, pick: requests, not: {some: {like: {metod: POST}}}}  # error: did you mean `method`
      - {fixture: api, pick: requests, not: {contains: {staus: 500}}}  # error: did you mean `status`
      - {fixture: api, pick: requests, not: {some: {pick: metod, exists: true}}}  # error: did you mean `method`
      - {fixture: api, pick: "requests[0]", not: {one_of: [{paht: /}]}}  # error: did you mean `path`
      - {fixture: api, pick: "requests[].status", not: {equals: 500}}  # error: compared with a list
      - {fixture: api, pick: requests, not: {some: {like: {json: {anything: 1}}}}}
      - {console: , not: {some: {like: {levl: error}}}}  # error: did you mean `level`
      - {windows: , pick: "[0].titel", exists: false}  # error: did you mean `title`
      - {native: , pick: "dialogs[?mesage]", length: 0}  # error: did you mean `message`
      - {request: "GET http://localhost/", not: {equals: 500}}  # error: compared with a mapping
      - {text: a, equals: b, fail_if: {network: , some: {like: {stats: 500}}}}  # error: did you mean `status`
      - {text: a, equals: b, fail_if: {texts: c, matches: d}}  # error: does not apply to a list
      - {state: a, schema: {requried: [id]}}  # error: did you mean `required`
      - {state: a, not: {schema: {items: {minlength: 1}}}}  # error: did you mean `minlength`
      - {state: a, schema: {name: string}}  # error: keyword
      - {state: a, schema: {properties: {requried: {type: string, title: a}}, x-own: 1}}
      - {pixels: , exists: true}  # error: always exists
      - {count: a, exists: true}  # error: always exists
      - {text: a, exists: true}
      - remove a  # error: a step has a colon
      - Remove the file.
    oracle:
      - that: It is paid.
        expect:
          - request: POST http://localhost/pay  # error: nothing judges
