apps:
  shell: {terminal: [sh], size: [800, 600]}  # error: 500
  client: {websocket: "http://127.0.0.1/"}  # error: starts with ws://
cases:
  - id: a
    what: Steps meet kinds of app that cannot take them.
    why: Lint must say so before anything starts.
    how:
      - click: ok  # error: does not take `click`
      - {type: name, with: x}  # error: does not take `type` with a target
      - rpc: ping  # error: did you mean `app: client`?
      - {press: Enter, app: client}  # error: did you mean `app: shell`?
    oracle:
      - that: It shows.
        expect: [{screen: , contains: x, app: client}]  # error: does not take `screen`
