app: {electron: ../../samples/invoice, color_scheme: dark, update: {version: 2.0.0, notes: Faster}}
setup: [{state: typeof heard, process: main, equals: object}]
cases:
  - id: passed-printed-text
    what: The page prints itself, and then the main process prints it.
    why: What is printed has other styles, and the page may change just for it.
    how:
      - click: print
      - {eval: print(), process: main, equals: true}
      - {media: print}
      - {visible: footer}
      - {hidden: nav}
      - {state: "matchMedia('(prefers-color-scheme: dark)').matches", equals: true}
      - eval: print()
      - {media: screen}
    oracle:
      - that: Each entry has the text that would be on the paper.
        expect:
          - native:
            pick: printed[].text
            equals: ["Total: 12 Thank you", "Draft Total: 12 Thank you", "Draft Total: 12 Thank you"]
          - {native: , pick: "printed[0].text", not: {contains: Print}}
      - that: The page looks as before.
        expect: [{visible: nav}, {hidden: footer}]

  - id: failed-printed-frame  # says: it lacks the content of a <iframe>
    what: A printed page has a frame.
    why: What is denied may be in it.
    how:
      - eval: "document.body.insertAdjacentHTML('beforeend', '<iframe srcdoc=Secret></iframe>')"
      - click: print
      - {native: , pick: "printed[0].text", contains: Total}
    oracle: [{that: It is not printed., within: 200ms, expect: [{native: , pick: "printed[0].text", not: {contains: Secret}}]}]

  - id: passed-printed-as-it-is-seen
    what: A field, a shadow root and a style sheet have text, and one paragraph is transparent in print. Another must be scrolled to.
    why: The paper shows the first three, and not the last two.
    how:
      - eval: |
          document.body.insertAdjacentHTML('beforeend', `<input value=Typed><div id=host></div>
            <div style="height: 20px; overflow: auto"><p style="margin-top: 50px">Further down</div>
            <style>@media print { footer::after { content: "!"; } .sum { opacity: 0; } }</style>`);
          host.attachShadow({mode: 'open'}).innerHTML = '<style>@media print { i { display: none; } }</style>Inner <i>Help</i>'
      - click: print
    oracle: [{that: It is so., expect: [{native: , pick: "printed[0].text", equals: Thank you! Typed Inner}]}]

  - id: failed-install-before-the-download  # says: expected it to contain "install"
    what: The app asks to install an update that it has only heard of.
    why: Electron answers that with an error.
    how:
      - process: main
        eval: |
          electron.autoUpdater.setFeedURL({url: 'https://example.test/feed'});
          electron.autoUpdater.once('update-available', () => electron.autoUpdater.quitAndInstall()).checkForUpdates()
      - {state: heard, process: main, equals: [checking-for-update, update-available, error, "2.0.0: Faster"]}
    oracle: [{that: It is installed., within: 200ms, expect: [{native: , pick: "updates[].action", contains: install}]}]

  - id: passed-update
    what: The app finds an update once it has a feed, and asks to install it.
    why: Nothing may replace the app under test.
    how:
      - {eval: electron.autoUpdater.checkForUpdates(), process: main}
      - {state: heard, process: main, equals: [error]}
      - {eval: "electron.autoUpdater.setFeedURL({url: 'https://example.test/feed'}); electron.autoUpdater.checkForUpdates()", process: main}
      - {state: heard, process: main, equals: [error, checking-for-update, update-available, "2.0.0: Faster"]}
      - {eval: electron.autoUpdater.quitAndInstall(), process: main}
    oracle:
      - that: The installation is only noted.
        expect: [{native: , pick: "updates[].action", equals: [check, check, install]}, {visible: nav}]
