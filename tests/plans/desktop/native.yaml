app: {electron: ../../samples/app}
cases:
  - id: passed-file-dialog
    what: A native file dialog is answered from the plan.
    why: No page can reach it.
    how:
      - {write: "${{ workspace }}/报告 1.txt", with: hello}
      - {answer: open, with: ["${{ workspace }}/报告 1.txt"]}
      - click: pick
    oracle: [{that: The app got the file., expect: [{text: status, equals: 报告 1.txt}]}]

  - id: passed-message-box
    what: A message box is answered by its button's label.
    why: Positions change; labels are what people see.
    how:
      - {answer: message, with: Delete}
      - click: confirm
    oracle:
      - that: The app asked once, and deleted.
        expect:
          - {text: status, equals: deleted}
          - {native: , pick: dialogs, length: 1}

  - id: failed-dialog-unanswered  # says: dialog
    what: A dialog that the plan did not expect fails the case.
    why: It would otherwise hang.
    how: [{click: pick}]
    oracle: [{that: The app goes on., expect: [{text: status, equals: cancelled}]}]

  - id: passed-link-clipboard-menu
    what: Links, the clipboard and the menu are within reach.
    why: They are outside the page.
    how:
      - click: link
      - click: copy
      - menu: [File, New Note]
    oracle:
      - that: All three took effect.
        expect:
          - {native: , pick: opened, equals: ["https://example.test/help"]}
          - {clipboard: , equals: copied 你好}
          - {text: status, equals: new note}

  - id: passed-child-window
    what: A child window is measured, used and closed.
    why: Its own button closes it in mid-click.
    how:
      - click: child
      - {windows: , pick: "[?title=='Child'] | [0].bounds.width", near: 300, tolerance: 2}
      - click: {testid: ok, window: {title: Child}}
    oracle: [{that: Only the main window is left., expect: [{windows: , pick: "[].title", equals: [Cases]}]}]

  - id: passed-embedded-view
    what: An embedded view is a target like any window.
    why: Built-in browsers are made of them.
    how:
      - click: view
      - click: {testid: inner, window: {title: View}}
    oracle: [{that: The view took the click., expect: [{text: {testid: inner, window: {title: View}}, equals: clicked}]}]

  - id: failed-a-trashed-file-is-not-nothing  # says: trashed   not expected
    what: A claim says that the app asked nothing of the system, after it trashed a file.
    why: No list of the view may be hidden from `equals`.
    how: [{write: a.txt, with: a}, {eval: "electron.shell.trashItem('a.txt')", process: main}]
    oracle:
      - that: Nothing else happened.
        within: 300ms
        expect: [{native: , equals: {dialogs: [], opened: [], notifications: [], menus: [], downloads: []}}]
