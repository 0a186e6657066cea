app: {electron: ../../samples/habits}
session: shared
flows:
  open: {steps: [{goto: chores.html}]}
cases:
  - id: passed-narrowed-targets
    what: Targets narrow by what is visible, checked or held, and by tooltip.
    why: Most apps have no test ids.
    how: [{use: open}, {click: {testid: go, visible: true}}]
    oracle:
      - that: Playwright and the samples inside the page find the same.
        expect:
          - {text: out, equals: went}
          - {count: {testid: go, visible: true}, equals: 1, stays: 50ms}
          - {count: {role: button, visible: false}, equals: 1, stays: 50ms}
          - {count: {testid: go, tooltip: Start it}, equals: 1, stays: 50ms}
          - {count: {tooltip: {matches: ^Start}}, equals: 1}
          - {texts: {role: listitem, has: {text: new}}, equals: [A new], stays: 50ms}
          - {texts: {css: li, has: {testid: b, checked: false}}, equals: [B], stays: 50ms}
          - {count: {css: "*", checked: true}, equals: 1, stays: 50ms}
          - {count: {css: "*", checked: false}, equals: 2, stays: 50ms}
          - {count: {testid: a, checked: false}, equals: 0}

  - id: passed-check
    what: Boxes and switches are set whatever they were, and a slow one is waited for.
    why: A click would only toggle them.
    how:
      - use: open
      - check: a
      - check: {role: checkbox, checked: false, nth: 0}
      - check: slow
      - {state: "document.querySelector('[role=switch]').ariaChecked", save: at_once}
      - {check: {role: checkbox, in: {role: listitem, has: {text: new}}}, with: false}
    oracle:
      - that: Each is as it was told.
        expect: [{checked: a, equals: false}, {checked: b}, {expr: at_once, equals: "true"}]

  - id: passed-mixed
    what: A mixed box is neither on nor off, and is clicked until it is as told.
    why: Its first click may turn it on.
    how:
      - use: open
      - eval: |
          document.body.innerHTML = `<input type=checkbox data-testid=some><input type=radio>
            <p role=checkbox aria-checked=mixed data-testid=all onclick="this.ariaChecked = this.ariaChecked !== 'true'">All`;
          document.querySelector('input').indeterminate = true
      - {count: {role: checkbox, checked: false}, equals: 0}
      - {count: {role: radio, checked: false}, equals: 1}
      - {check: some, with: false}
      - {check: all, with: false}
    oracle: [{that: Both are off., expect: [{count: {role: checkbox, checked: false}, equals: 2}]}]

  - id: passed-type-at-the-focus
    what: Text is typed with no target.
    why: Editors keep their field out of sight.
    how: [{use: open}, {click: field}, {type: , with: hello}]
    oracle: [{that: The field has it., expect: [{value: field, equals: hello}]}]

  - id: passed-scripts
    what: A script is any mix of statements and await, in both processes.
    why: That is how people write in a console.
    matrix: {process: [renderer, main]}
    how:
      - each:
          - ["const a = await Promise.resolve(1); a + 1", 2]
          - ["const a = await Promise.resolve(2); ({a})", {a: 2}]
          - ["try { await Promise.reject(1); 'no' } catch { 'caught' }", caught]
          - ["let sum = 0; for await (const n of [1, 2]) sum += n; sum", 3]
          - ["const a = await 1; if (a) return 'early'; return 'late'", early]
          - ["return 4", 4]
          - ["await (async () => 5)()", 5]
          - ["await 6 // six", 6]
          - ["await 0; Promise.resolve(new Set([7]))", [7]]
          - ["await 0; () => 8", 8]
          - ["await 0; null", null]
          - ["typeof a + typeof sum", undefinedundefined]
          - ["if (true) { 'await (it)' } else { 'return' }", await (it)]
          - ["async () => { return await (9) }", 9]
          - ["{await: 1}", {await: 1}]
        do: [{eval: "${{ item[0] }}", process: "${{ process }}", equals: "${{ item[1] }}"}]
    oracle:
      - that: A state takes the same, and the main process keeps its names.
        expect:
          - {state: "const a = await 1; a", process: "${{ process }}", equals: 1}
          - {state: "const a = 1; return a", process: "${{ process }}", equals: 1, stays: 50ms}
          - eval: |
              require('node:v8').setFlagsFromString('--expose-gc');
              await 0; Promise.resolve().then(require('node:vm').runInNewContext('gc')).then(() => 'kept')
            process: main
            equals: kept
          - {state: "await 0; [typeof electron.app, require('node:path').sep.length]", process: main, equals: [object, 1]}

  - id: failed-import  # says: use `require`
    what: A script in the main process imports a module.
    why: Node allows that only in a file.
    how: [{eval: "const os = await import('node:os'); os.platform()", process: main}]
    oracle: [{that: It is not reached., expect: [{visible: field}]}]
