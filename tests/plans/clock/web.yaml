apps:
  timed: {web: ../../samples/timers, clock: "2031-03-01T09:00:00Z"}
  plain: {web: ../../samples/timers}
cases:
  - id: failed-only-one-has-a-clock  # says: `advance` needs a clock to move; give the app one
    what: A web app's clock moves in its frames too, and another app is not touched.
    why: A frame from another site runs in another process.
    how:
      - {state: window.frame, matches: ^loaded}
      - eval: "window.frame = null; document.querySelector('iframe').src = location.origin.replace('127.0.0.1', 'localhost') + '/frame.html'"
      - {state: window.frame, matches: "^loaded 2031-03-01T09:00"}
      - advance: 10m
      - {text: alarm, equals: rang}
      - {state: window.frame, matches: "^rang 2031-03-01T09:06"}
      - {state: window.worker, matches: "^2031-03-01T09:04"}
      - reload:
      - {text: loaded, matches: "^2031-03-01T09:1"}
      - eval: "sessionStorage.reloads = 3; void setTimeout(() => location.reload(), 60000)"
      - advance: 20m
      - {state: sessionStorage.reloads, equals: "0"}
      - eval: |
          const srcdoc = `<script>parent.postMessage('boxed ' + new Date().getUTCFullYear(), '*')</script>`;
          document.body.append(Object.assign(document.createElement('iframe'), {sandbox: 'allow-scripts', srcdoc}));
          addEventListener('message', ({data}) => { if (data.startsWith('boxed')) window.boxed = data; });
      - {state: window.boxed, equals: boxed 2031}
      - {state: Temporal.Now.plainDateISO('UTC').toString(), equals: "2031-03-01"}
      - {state: "`${Date.now} ${setTimeout}`.match(/native code/g)", app: plain, length: 2}
      - {advance: 1m, app: plain, if: "true"}
    oracle: [{that: Its timer rang., expect: [{text: alarm, app: plain, equals: rang}]}]
