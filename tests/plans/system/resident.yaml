app:
  electron: ../../samples/resident
  args: [--profile=own, first.txt]
  require: ../../samples/resident/stub.js
  window: false
  color_scheme: dark
  locale: de-CH
  timezone: Asia/Tokyo
  clock: 2030-01-01T00:00:00Z
session: shared
flows:
  forget: {steps: [{eval: heard.length = 0, process: main}]}
cases:
  - id: passed-no-window
    what: An app with no window takes a click on its icon, a global shortcut, and keys that mean nothing.
    why: That is all there is of it.
    how: [{tray: }, {shortcut: ctrl+g}, {shortcut: Control+n}, {tray: [More, Mute]}]
    oracle:
      - that: It heard them, and its menu shows the choice.
        expect:
          - {state: heard, process: main, equals: [icon, global]}
          - {windows: , equals: []}
          - {trays: , like: [{tooltip: Resident}]}
          - {trays: , pick: "[0].items[1].items[].[label, enabled, checked]", equals: [[Mute, true, true], [Sync, false, false]]}

  - id: passed-surroundings
    what: The script and the system's settings are there from the first line of both processes.
    why: What an app does at start-up cannot be changed afterwards.
    how: [{tray: Open}, {state: "(1234.5).toLocaleString('de-CH')", save: swiss}]
    oracle:
      - that: Both processes agree.
        expect:
          - {state: atStart, process: main, equals: {stub: resident, number: "${{ swiss }}"}}
          - {state: atStart.slice(1), equals: [de-CH, true]}
          - {state: "atStart[0]", equals: "${{ swiss }}"}
          - {state: "[electron.nativeTheme.themeSource, electron.nativeTheme.shouldUseDarkColors]", process: main, equals: [system, true]}
          - {state: "[electron.app.getLocale(), electron.app.getSystemLocale()]", process: main, equals: [de, de-CH]}
          - {state: new Date(0).getHours(), process: main, equals: 9}
          - {state: new Date(0).getHours(), equals: 9}

  - id: passed-own-theme
    what: The app's own theme wins over the system's, until it follows the system again.
    why: Apps have a setting for that.
    how:
      - {eval: electron.nativeTheme.themeSource = 'light', process: main}
      - {state: "matchMedia('(prefers-color-scheme: dark)').matches", equals: false}
      - {eval: electron.nativeTheme.themeSource = 'system', process: main}
    oracle: [{that: It is dark., expect: [{state: "matchMedia('(prefers-color-scheme: dark)').matches", equals: true}]}]

  - id: passed-order-of-keys
    what: Keys go to a global shortcut, before-input-event, the page and the menu, and each may keep them.
    why: An app relies on that order.
    how:
      - use: forget
      - {each: [g, b, p, d, u, n, Plus], do: [{shortcut: "Control+${{ item }}"}]}
      - {shortcut: Shift+a, at: field}
    oracle:
      - that: Each got what the ones before it left.
        expect:
          - state: heard
            process: main
            equals: [global, before b, before p, before d, before u, before n, menu N, before +, menu Plus]
          - {state: keys, equals: [p, d, u, n, +]}
          - {value: field, equals: A}

  - id: passed-modal-takes-the-keys
    what: Keys go to a modal window, and not to the one that it blocks.
    why: A person's would.
    how:
      - use: forget
      - process: main
        eval: |
          globalThis.modal = new electron.BrowserWindow({parent: electron.BrowserWindow.getAllWindows()[0], modal: true});
          modal.removeMenu();
          modal.loadURL('data:text/html,<title>Modal</title><body onkeydown="window.last = event.key">')
      - shortcut: Control+N
      - {state: window.last, window: {title: Modal}, equals: "n"}
      - {eval: modal.destroy(), process: main}
    oracle: [{that: The window behind heard nothing., expect: [{state: heard, process: main, equals: []}]}]

  - id: passed-bad-arguments
    what: The tray and global shortcuts refuse what Electron's own do.
    why: An app that throws for a person must throw here.
    how:
      - process: main
        save: thrown
        eval: |
          const tray = new electron.Tray(electron.nativeImage.createEmpty());
          const messages = [
            () => tray.setToolTip(undefined), () => tray.setTitle(3), () => tray.setContextMenu([]),
            () => tray.displayBalloon({title: 'a'}), () => tray.popUpContextMenu(null), () => tray.setImage({}),
            () => electron.globalShortcut.register('Control+F3'), () => electron.globalShortcut.registerAll(['Control+F3'], null),
            () => tray.setContextMenu(null),
          ].map((call) => { try { call(); return 'accepted'; } catch (error) { return error.message.trim(); } });
          tray.destroy();
          messages
    oracle:
      - that: Each has Electron's message.
        expect:
          - expr: thrown
            equals:
              - Error processing argument at index 0, conversion failure from undefined
              - Error processing argument at index 0, conversion failure from
              - Must pass Menu or null
              - "'title' and 'content' must be defined"
              - Error processing argument at index 0, conversion failure from null
              - Argument must be a file path or a NativeImage
              - Insufficient number of arguments.
              - Error processing argument at index 1, conversion failure from null
              - accepted

  - id: passed-keys-close-the-window
    what: A shortcut may close the window that it was sent to.
    why: The keys are let go after that.
    how: [{shortcut: ControlOrMeta+W}]
    oracle: [{that: It has gone., expect: [{windows: , equals: []}]}]

  - id: passed-second-start
    what: A second start hands over its arguments, folder and data, and its dialog is answered.
    why: That is how a link reaches an app that is running.
    how:
      - use: forget
      - {answer: message, with: OK}
      - launch: [complain, "notes://open/7"]
      - advance: 24h
    oracle:
      - that: The first got them, with none of the runner's flags.
        expect:
          - {state: heard, process: main, like: [{folder: "${{ workspace }}", data: {last: "notes://open/7"}}]}
          - {state: "heard[0].argv.slice(-2)", process: main, equals: [complain, "notes://open/7"]}
          - {state: "heard[0].argv.filter((it) => /inspect|debugging|profile|first/.test(it))", process: main, equals: [--profile=own]}
          - {native: , pick: "dialogs[].message", equals: [Already running]}
      - that: The plan's clock is still the first one's.
        expect: [{state: new Date().getDate(), process: main, equals: 2}]

  - id: passed-check-box
    what: A message box's check box is ticked, or left alone.
    why: '"Do not ask again" is such a box.'
    how:
      - use: forget
      - {answer: message, with: "Yes", checkbox: true}
      - tray: Ask
      - {answer: message, with: "No"}
      - tray: Ask
    oracle: [{that: The app got both., expect: [{state: heard, process: main, equals: [[1, true], [0, false]]}]}]

  - id: passed-as-on-macos
    what: On macOS a link and a file come as events.
    why: That system starts no second process.
    how:
      - use: forget
      - {eval: "Object.defineProperty(process, 'platform', {value: 'darwin'}); 0", process: main}
      - launch: ["notes://open/8", a.txt]
    oracle:
      - that: Each had its event.
        expect: [{state: heard, process: main, equals: ["open-url notes://open/8", "open-file ${{ workspace }}/a.txt"]}]

  - id: failed-error-of-node  # says: ENOENT: no such file or directory
    what: A script in the main process reads a file that is not there.
    why: Node's errors have fields besides their message.
    how: [{eval: "require('node:fs').readFileSync('nope')", process: main}]
    oracle: [{that: It is not reached., expect: [{trays: , length: 1}]}]
