apps:
  server: {stdio: [cat]}
  ui: {web: ., home: sever}  # error: did you mean `server`?
  left: {web: ., home: right}  # error: left → right → left
  right: {web: ., home: left}  # error: right → left → right
  Server: {stdio: [cat]}  # error: would share a folder
  named: {app: nowhere}  # error: unknown app `nowhere`
  late: {stdio: [cat], start: "${{ true }}"}  # error: cannot be an expression
fixtures:
  api: {http: {}}
  backend: {process: {command: [cat]}}
  ui: {process: {command: [cat]}}  # error: an app is named `ui` too
flows:
  press-add: {steps: [{click: add}]}
  press-save:
    steps:
      - click: save  # error: `server` is of the kind `stdio`
prepare:
  - stop: backend
  - start: late  # error: not up in `prepare`
cases:
  - id: names
    what: w
    why: y
    how:
      - {click: add, app: iu2}  # error: unknown app `iu2`
      - {click: add}  # error: did you mean `app: ui`
      - {use: press-add, app: ui}
      - use: press-save
      - {menu: [File], app: ui}  # error: does not take `menu`
      - {rpc: ping, app: [server]}  # error: the name of one of
      - {stop: late, app: left}  # error: leave out `app`
      - stop: bakend  # error: did you mean `backend`?
      - start: api  # error: not a `process` fixture
      - {write: "${{ apps.servr.home }}/a", with: x}  # error: did you mean `server`?
      - {write: "${{ apps.server.userdata }}/a", with: x}  # error: did you mean `user_data`?
    oracle:
      - that: t
        app: lft  # error: did you mean `left`?
        expect: [{visible: add}]
      - that: t
        app: ui
        expect:
          - {messages: , length: 1}  # error: does not take `messages`
  - id: the-default-moves-on
    what: w
    why: y
    how: [{stop: server}, {click: add}]
    oracle: [{that: t, expect: [{visible: add}]}]
