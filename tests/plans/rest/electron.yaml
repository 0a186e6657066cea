app: {electron: ../../samples/late}
fixtures:
  api:
    http:
      hosts: [api.example.test]
      routes:
        POST /pay: {status: 201}
        POST /like: {status: 500, delay: 2500ms}
        POST /held: {hold: never}
        POST /slow: {delay: 50s}
        GET /events: {headers: {content-type: text/event-stream}, stream: ["data: hello\n\n", {hold: never, body: ""}]}
cases:
  - id: failed-error-after-a-slow-call  # says: stopped holding after a timer of 2.5s in the main process (tests/samples/late/main.js:6)
    what: The work behind an IPC call outlasts the two seconds that the call itself gets.
    why: A claim is about the app once it has finished.
    how: [{click: save}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-paid-twice  # says: it held at first
    what: A timer pays again.
    why: A claim is about the app once it has finished.
    how: [{click: pay}]
    oracle: [{that: It holds., expect: [{fixture: api, pick: requests, length: 1}]}]
  - id: failed-rolled-back  # says: use `sometime`
    what: The page takes a like back when the server's slow refusal comes.
    why: A claim is about the app once it has finished.
    how: [{click: like}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-error-that-goes-away  # says: it held at first
    what: A late error is shown for three seconds.
    why: A claim is about the app once it has finished.
    how: [{click: passing-error}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-error-after-a-debounce  # says: after a timer of 800ms
    what: A debounced action fails.
    why: A claim is about the app once it has finished.
    how: [{click: quick-debounce}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-flicker-under-stays  # says: did not stay so
    what: An error flickers before the app is at rest.
    why: A claim is about the app once it has finished.
    how: [{click: flicker}]
    oracle: [{that: It holds., expect: [{hidden: error, stays: 1s}]}]
  - id: failed-command-in-a-claim  # says: false
    what: A command, which runs only once, looks at a file that is deleted late.
    why: A claim is about the app once it has finished.
    how: [{write: keep.txt, with: kept}, {click: discard}]
    oracle: [{that: It holds., expect: [{run: [node, -p, "fs.existsSync('keep.txt')"], pick: stdout, contains: "true"}]}]
  - id: failed-absence-among-the-steps  # says: it held at first
    what: A step checks for absence.
    why: A claim is about the app once it has finished.
    how: [{click: error-later}, {hidden: error, within: 2s}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-always-outlasts-its-action  # says: at every moment
    what: The error comes after the click has ended.
    why: A claim is about the app once it has finished.
    how: [{always: {hidden: error}, do: [{click: flicker}]}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-exception-later  # says: reading 'length'
    what: The page throws after its claim has held.
    why: A claim is about the app once it has finished.
    how: [{click: throw-later}]
    oracle: [{that: It holds., expect: [{expr: "1", equals: 1}]}]
  - id: failed-wait-at-rest  # says: the app had been at rest for
    what: A wait fails in an app that does nothing.
    why: A claim is about the app once it has finished.
    how: [{click: nothing}, {visible: toast, within: 500ms}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-wait-while-busy  # says: still busy with the request POST https://api.example.test/slow in the page (tests/samples/late/page.js:6)
    what: A wait fails while a request is open.
    why: A claim is about the app once it has finished.
    how: [{click: slow}, {visible: toast, within: 500ms}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-wait-behind-a-gate  # says: the gate `never`
    what: A wait fails as the plan forgot to release a reply.
    why: A claim is about the app once it has finished.
    how: [{click: held}, {visible: toast, within: 500ms}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: passed-waits-that-never-end
    what: A stream is open, a reply is held, a person is asked, and a poller has begun.
    why: A claim is about the app once it has finished.
    timeout: 20s
    how: [{click: listen}, {click: held}, {click: approve}, {click: poll}]
    oracle: [{that: It holds., within: 60s, expect: [{text: status, equals: done}, {hidden: error}]}]
  - id: passed-long-toast
    what: A toast stays for four seconds.
    why: A claim is about the app once it has finished.
    how: [{click: long-toast}]
    oracle: [{that: It holds., expect: [{visible: toast}]}]
  - id: passed-short-toast
    what: A toast is gone by the time that the app is at rest.
    why: A claim is about the app once it has finished.
    how: [{sometime: {visible: toast}, do: [{click: short-toast}]}]
    oracle: [{that: It holds., expect: [{hidden: toast}]}]
  - id: passed-step-that-waits
    what: A probe among the steps is only a wait.
    why: A claim is about the app once it has finished.
    how: [{click: short-toast}, {visible: toast}]
    oracle: [{that: It holds., expect: [{hidden: toast}]}]
  - id: failed-error-that-the-page-silences  # says: which its handler silenced: TypeError
    what: The page's `onerror` returns true.
    why: A claim is about the app once it has finished.
    how: [{click: silenced-error}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-exception-before-a-reload  # says: reading 'length'
    what: A reload would come before the page throws.
    why: A claim is about the app once it has finished.
    how: [{click: throw-later}, {reload: }]
    oracle: [{that: It holds., expect: [{text: status, equals: idle}]}]
  - id: passed-autosave-before-a-restart
    what: A draft is saved late, and the restart waits for that.
    why: A claim is about the app once it has finished.
    how: [{click: silenced-notice}, {click: autosave}, {restart: quit, at_rest: true}]
    oracle: [{that: It holds., expect: [{state: localStorage.draft, equals: kept}]}]
  - id: failed-autosave-before-a-quit  # says: the app quit before a timer of 1s in the page
    what: A person who quits does not wait for the draft.
    why: A claim is about the app once it has finished.
    how: [{click: autosave}, {restart: quit}]
    oracle: [{that: It holds., expect: [{state: "localStorage.getItem('draft')", equals: kept, within: 200ms}]}]
  - id: failed-step-outruns-the-app  # says: `click: nothing` ran while the app was still busy with a timer of 1s
    what: A step comes before the last one's work has ended.
    why: A claim is about the app once it has finished.
    how: [{click: autosave}, {click: nothing}]
    oracle: [{that: It holds., expect: [{visible: toast, within: 800ms}]}]
  - id: failed-message-that-nobody-hears  # says: the IPC message `sav` had no listener
    what: A channel is misspelt.
    why: A claim is about the app once it has finished.
    how: [{click: unheard}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-error-dismisses-itself  # says: error showed "the error" for
    what: An error is there at once, and a timer takes it away. Neither earlier text nor a tooltip takes its place.
    why: A claim is about the app once it has finished.
    how: [{click: error-and-more}, {screenshot: }]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-error-between-two-claims  # says: went away by itself
    what: A short error has gone by the time that its claim's turn comes.
    why: A claim is about the app once it has finished.
    how: [{click: short-error}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}, {that: It says no error., expect: [{text: {css: body}, not: {contains: the error}}]}]
  - id: failed-alert-among-other-changes  # says: went away by itself
    what: Something else changes while an alert is shown.
    why: A claim is about the app once it has finished.
    how: [{click: alert-and-more}]
    oracle: [{that: It holds., expect: [{count: {role: alert}, equals: 0}]}]
  - id: failed-error-on-its-way-in  # says: error is visible
    what: An error fades in slowly, so it is still transparent just after the click.
    why: A claim is about the app once it has finished.
    how: [{click: fading-error}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-short-alert  # says: went away by itself
    what: An alert is shown for less than half a second.
    why: A claim is about the app once it has finished.
    how: [{click: short-alert}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
  - id: failed-step-outwaits-an-alert  # says: went away by itself
    what: A step after the last action checks for the error.
    why: A claim is about the app once it has finished.
    how: [{click: alert-and-more}, {hidden: error}]
    oracle: [{that: It holds., expect: [{text: status, equals: ready}]}]
  - id: passed-step-is-given-time
    what: The step says that it waits for the alert to go.
    why: A claim is about the app once it has finished.
    how: [{click: alert-and-more}, {hidden: error, within: 5s}]
    oracle: [{that: It holds., expect: [{text: status, equals: ready}]}]
  - id: passed-step-outwaits-a-toast
    what: A step waits for what is no alert to go.
    why: A claim is about the app once it has finished.
    how: [{click: short-toast}, {hidden: toast}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: passed-error-is-given-time
    what: The check says that the error may take a while to go.
    why: A claim is about the app once it has finished.
    how: [{click: error-at-once}]
    oracle: [{that: It holds., expect: [{hidden: error, within: 5s}]}]
  - id: failed-time-for-another-check  # says: error showed "the error" for
    what: The claim's limit is there for a slow result.
    why: A claim is about the app once it has finished.
    how: [{click: error-at-once}]
    oracle: [{that: It holds., within: 30s, expect: [{visible: status}, {hidden: error}]}]
  - id: passed-spinner-and-results
    what: A spinner gives way to something new.
    why: A claim is about the app once it has finished.
    how: [{click: search}]
    oracle: [{that: It holds., expect: [{hidden: spinner}]}]
  - id: passed-spinner-until-a-reply
    what: A spinner leaves as its request ends, and nothing is new.
    why: A claim is about the app once it has finished.
    how: [{click: refresh}]
    oracle: [{that: It holds., expect: [{hidden: spinner}]}]
  - id: passed-dialog-closes-slowly
    what: The last click waits for the dialog that it closes.
    why: A claim is about the app once it has finished.
    how: [{click: open-dialog}, {click: dialog}]
    oracle: [{that: It holds., expect: [{hidden: dialog}]}]
  - id: passed-toast-beside-an-idle-child
    what: A toast leaves while a child that does nothing is awaited.
    why: A claim is about the app once it has finished.
    how: [{click: toast-and-child}]
    oracle: [{that: It holds., expect: [{visible: toast}]}]
  - id: failed-toast-that-a-child-undoes  # says: it held at first
    what: A child lives on, but its output takes the toast away.
    why: A claim is about the app once it has finished.
    how: [{click: child-that-fails}]
    oracle: [{that: It holds., expect: [{visible: toast}]}]
  - id: failed-other-text-came  # says: the page got new text: "the error"
    what: The page says why it has not saved.
    why: A claim is about the app once it has finished.
    how: [{click: error-at-once}]
    oracle: [{that: It holds., expect: [{text: status, equals: saved, within: 500ms}]}]
  - id: failed-form-is-invalid  # says: a form's validation refused `title`
    what: A required field is empty.
    why: A claim is about the app once it has finished.
    how: [{click: submit-empty}]
    oracle: [{that: It holds., expect: [{text: status, equals: saved, within: 500ms}]}]
  - id: failed-page-loaded-anew  # says: after `click: load-again`, a page loaded anew
    what: The click reloads the page.
    why: A claim is about the app once it has finished.
    how: [{click: load-again}]
    oracle: [{that: It holds., expect: [{text: status, equals: saved, within: 1s}]}]
  - id: failed-error-box  # says: the app showed an error box: Sync failed: No network
    what: The main process complains.
    why: A claim is about the app once it has finished.
    how: [{click: sync}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: passed-error-box-is-expected
    what: The plan answers the complaint.
    why: A claim is about the app once it has finished.
    how: [{answer: message, with: OK}, {click: sync}]
    oracle: [{that: It holds., expect: [{text: status, equals: done}]}]
  - id: failed-alert-at-launch  # says: went away by itself
    what: The app starts with an alert that dismisses itself.
    env: {AT_LAUNCH: alert}
    why: A claim is about the app once it has finished.
    how: [{text: status, equals: idle}]
    oracle: [{that: It holds., expect: [{hidden: error}]}]
