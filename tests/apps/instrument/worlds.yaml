app: {electron: worlds}
flows:
  do:
    params: [what]
    steps:
      - click: ${{ what }}
      - {text: out, equals: "${{ what }}", within: 30s}
states:
  used:
    steps:
      - {use: do, with: {what: children}}
cases:
  - id: pages
    what: Windows, frames and workers come and go.
    why: Each takes its coverage with it.
    how:
      - {use: do, with: {what: frames}}
      - {use: do, with: {what: closed}}
      - {use: do, with: {what: popup}}
      - {windows: , length: 1}
      - {use: do, with: {what: after}}
      - click: leave
      - {text: out, equals: "?again"}
      - click: relaunch
      - {text: out, equals: ready, within: 30s}
    oracle: [{that: It is back., expect: [{text: out, equals: ready}]}]
  - id: lost
    what: A window is destroyed.
    why: That gives no warning.
    from: used
    how:
      - {use: do, with: {what: destroyed}}
      - restart: kill
    oracle: [{that: It is back., expect: [{text: out, equals: ready}]}]
