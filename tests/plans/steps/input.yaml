# Every action on a page, where it works. Where each fails is in tests/steps/verbs/test_failing_steps.py.
app: {electron: ../../samples/habits}
session: shared
prepare:
  - {write: 报告.txt, with: contents}
cases:
  - id: passed-click-options
    what: A click takes a point, a button, a count and modifiers.
    why: Canvases and lists need them all.
    how:
      - {click: {testid: pad, offset: [7, 9]}, clicks: 2, modifiers: shift}
      - {text: status, equals: "7,9 button 0 clicks 2 shift"}
      - {click: pad, button: middle}
    oracle: [{that: The middle was hit., expect: [{text: status, equals: "60,20 button 1 clicks 1"}]}]

  - id: passed-hover
    what: A control that shows on hover can be used.
    why: Row menus hide until then.
    how: [{hidden: more}, {hover: card}, {click: more}]
    oracle: [{that: It took the click., expect: [{text: status, equals: more}]}]

  - id: passed-keys
    what: Typing adds to a field, filling replaces it, and keys go where they are aimed.
    why: Each is a different event to the app.
    how:
      - {type: {label: Name}, with: ice 爱}
      - {value: name, equals: Alice 爱}
      - {fill: {placeholder: Your name}, with: Bob}
      - {press: ctrl+a}
      - {type: name, with: Eve}
      - {focus: agree}
      - {focused: agree}
      - {press: enter, at: name}
    oracle: [{that: The field was sent., expect: [{text: status, equals: sent Eve}, {focused: name}]}]

  - id: passed-choices
    what: Options and check boxes are set.
    why: Forms are made of them.
    how: [{select: colour, with: Green}, {checked: agree, equals: false}, {click: agree}]
    oracle: [{that: Both changed., expect: [{value: colour, equals: g}, {checked: agree}]}]

  - id: passed-drag
    what: A drag reorders a list, and selects text.
    why: One is drag and drop, the other plain pointer moves.
    how:
      - {drag: {testid: item, nth: 0}, to: {text: three}}
      - {drag: {testid: words, offset: [0, 8]}, by: [400, 0]}
    oracle:
      - that: The first item is last, and the words are selected.
        expect: [{texts: item, equals: [two, three, one]}, {state: "String(getSelection()).trim()", equals: select these words}]

  - id: passed-scroll
    what: The wheel turns, and an element is brought into view.
    why: Long lists load as they scroll.
    how:
      - {scroll: scroller, by: [0, 50]}
      - {state: "byId('scroller').scrollTop", equals: 50}
      - scroll: bottom
    oracle: [{that: The end shows., expect: [{state: "byId('scroller').scrollTop", gt: 280}]}]

  - id: passed-files-in
    what: Files arrive by input, by chooser, by drop and by paste.
    why: Apps treat each way differently.
    how:
      - {upload: file, with: 报告.txt}
      - {text: status, equals: 报告.txt}
      - {state: "pathOf(byId('file').files[0])", equals: "${{ workspace }}/报告.txt"}
      - {upload: browse, with: input.yaml}
      - {text: status, equals: input.yaml}
      - {drop: zone, with: [报告.txt]}
      - {text: status, equals: dropped contents}
      - {paste: zone, with: {files: [报告.txt]}}
      - {text: status, equals: pasted 报告.txt}
      - {paste: zone, with: 01}
      - {paste: , with: 23}
    oracle: [{that: Text is pasted for real., expect: [{text: zone, equals: 0123}, {clipboard: , equals: 23}]}]

  - id: passed-frames-and-shadows
    what: Targets reach into frames and shadow roots.
    why: Editors and design systems live there.
    how: [{click: {testid: inner, frame: frame}}, {click: shadowed}]
    oracle:
      - that: Both took their click.
        expect:
          - {text: {role: button, frame: frame}, equals: pressed}
          - {text: status, equals: shadow}
          - {text: host, equals: In shadow}

  - id: passed-element-probes
    what: Each element probe reads what a person would see.
    why: Claims are made of them.
    startup: true
    how: [{box: pad, save: pad}, {visible: unseen, save: shown}, {click: unseen, if: shown}]
    oracle:
      - that: Each has its value.
        expect:
          - {visible: {css: "#pad"}}
          - {hidden: unseen}
          - {hidden: nowhere}
          - {enabled: name}
          - {disabled: frozen}
          - {text: mixed, equals: Shown twice}
          - {text: nowhere, exists: false}
          - {count: {testid: {matches: "^ite"}}, equals: 3}
          - {count: {role: listitem, has_text: {matches: "(?i)^T"}}, equals: 2}
          - {attributes: {testid: item, nth: -1}, like: {draggable: true}}
          - {style: swatch, like: {background-color: "rgb(200, 220, 255)", --tone: calm}}
          - {style: swatch, pick: width, gte: 120}
          - {box: swatch, near: {x: 0, y: 0, width: "${{ pad.width + 1 }}"}, tolerance: 1}
          - {aria: list, contains: "- listitem: two"}
          - {aria: , contains: button "Browse"}

  - id: passed-page-dialogs-and-the-like
    what: The page's dialogs, notifications and downloads are answered and journalled.
    why: None of them may reach the user's desktop.
    how:
      - {answer: confirm, with: false}
      - click: ask
      - {text: status, equals: unsure}
      - {answer: confirm, with: true}
      - click: ask
      - {text: status, equals: sure}
      - click: notify
      - eval: >-
          new Promise((resolve) => Object.assign(new Notification('Brief', { body: undefined }), { onshow() { this.close(); }, onclose: resolve }))
      - eval: notifyFromPreload('Preload')
      - click: download
      - eval: openFromPreload('https://example.test/preload')
      - {eval: "new electron.Notification({ title: 'Pong', body: 'from main' }).show()", process: main}
      - {eval: "require('node:child_process').execSync('xdg-open https://example.test/child').length", process: main}
    oracle:
      - that: All are in the journal.
        expect:
          - {native: , pick: "dialogs[].[kind, message, answer]", equals: [[confirm, Sure?, false], [confirm, Sure?, true]]}
          - {native: , pick: "notifications[].[title, body]", equals: [[Ping, from the page], [Brief, ""], [Preload, ""], [Pong, from main]]}
          - {native: , pick: opened, contains: ["https://example.test/preload", "https://example.test/child"]}
          - {native: , pick: downloads, like: [{name: note.txt, state: completed}]}
          - {file: "${{ home }}/Downloads/note.txt", equals: saved}

  - id: passed-save-dialogs
    what: Dialogs are answered or cancelled, in both styles.
    why: Apps use both.
    how:
      - {answer: save, with: out/a.txt}
      - {answer: save, with: null}
      - {answer: open, with: null}
      - {eval: "electron.dialog.showSaveDialogSync({})", process: main, save: chosen}
      - {eval: "electron.dialog.showSaveDialog({})", process: main, save: cancelled}
      - {eval: "electron.dialog.showOpenDialog({})", process: main, save: unopened}
      - {answer: message, with: Save & Quit}
      - {answer: message, with: null}
      - each: [1, 2]
        do:
          - eval: "electron.dialog.showMessageBoxSync({ message: 'Leave?', buttons: ['Stay', 'Save & Quit', 'Cancel'] })"
            process: main
            equals: ${{ item }}
      - {answer: message, with: null}
      - {eval: "electron.dialog.showMessageBoxSync({ message: 'Esc?', buttons: ['Go', 'Stay'], defaultId: 0 })", process: main, equals: 1}
      - {answer: message, with: View}
      - eval: "electron.dialog.showMessageBox({ message: 'Keys?', buttons: ['No', 'Vie&w'], normalizeAccessKeys: true })"
        process: main
        equals: {response: 1, checkboxChecked: false}
      - eval: "(async () => electron.dialog.showMessageBox({ message: new Error() }))().catch(String)"
        process: main
        contains: Message must be a string
      - {eval: "electron.shell.openPath('lost.txt')", process: main, matches: .}
      - {answer: save, with: null}
      - click: download
    oracle:
      - that: Each got its answer.
        expect:
          - {expr: chosen, equals: "${{ workspace }}/out/a.txt"}
          - {expr: cancelled, equals: {canceled: true, filePath: ""}}
          - {expr: unopened, equals: {canceled: true, filePaths: []}}
          - {native: , pick: "downloads[-1]", like: {name: note.txt, path: null, state: cancelled}}

  - id: passed-context-menu
    what: An item of a context menu is chosen.
    why: It is native, so no click reaches it.
    how: [{click: words, button: right}, {native: , pick: menus, equals: [{items: [Rename, Delete]}]}, {menu: Rename}]
    oracle: [{that: The app heard., expect: [{text: status, equals: renamed}]}]

  - id: passed-menus-as-in-electron
    what: A popup closes with its events, and a window's own menu bar is the one that is used.
    why: Apps tidy up in those events, and fill menus as they open.
    how:
      - process: main
        eval: >-
          globalThis.heard = [];
          const menu = electron.Menu.buildFromTemplate([{ label: 'Own', submenu: [{ label: 'Late', enabled: false, click: () => heard.push('late') }] }]);
          menu.on('menu-will-close', () => heard.push('closing'));
          menu.items[0].submenu.on('menu-will-show', () => { menu.items[0].submenu.items[0].enabled = true; });
          menu.popup({ callback: () => heard.push('closed') });
          menu.closePopup();
          electron.BrowserWindow.getAllWindows()[0].setMenu(menu);
      - menu: [Own, Late]
    oracle: [{that: The app heard each., expect: [{state: heard, process: main, equals: [closing, closed, late]}]}]

  - id: passed-windows
    what: Windows are opened, focused, resized and closed, and a webview is a target.
    why: Desktop apps have several.
    how:
      - click: popup
      - {visible: {role: heading, window: {url: {matches: other\.html$}}}}
      - {resize: [500, 300], window: {title: Other}}
      - {windows: , pick: "[1].bounds", like: {width: 500, height: 300}}
      - focus:
      - {windows: , pick: "[?focused].title", equals: [Widgets]}
      - focus: {title: Other}
      - {windows: , pick: "[?focused].title", equals: [Other]}
      - close: {title: Other}
      - {windows: , length: 1}
      - eval: document.body.insertAdjacentHTML('afterbegin', '<webview src="other.html"></webview>')
      - {visible: {role: heading, window: {title: Other}}}
      - {eval: "document.body.append(document.createElement('input'))", window: {title: Other}}
      - {type: {role: textbox, window: {title: Other}}, with: inside}
    oracle:
      - that: Keys that are aimed at the webview reach it, and not the page around it.
        expect: [{value: {role: textbox, window: {title: Other}}, equals: inside}]
      - that: The webview is listed and read.
        expect:
          - {windows: , like: [{title: Widgets}, {title: Other, kind: webview, parent: Widgets}]}
          - {text: {role: heading, window: {title: Other}}, equals: Other page}

  - id: passed-page-steps
    what: The page is reloaded, scripted and left, and what it logs and loads is seen.
    why: State must survive some of that.
    how:
      - reload:
      - {text: status, equals: idle}
      - {eval: "await Promise.resolve(new Map([['a', 1]]))", equals: {a: 1}}
      - {eval: "await Promise.resolve(new Set([electron.app.name]))", process: main, equals: [habits]}
      - {eval: "console.warn('careful')"}
      - {eval: "console.log('from main')", process: main}
      - {screenshot: pad, at: pad}
      - goto: other.html
    oracle:
      - that: The other page shows, and the journals know.
        expect:
          - {state: document.title, equals: Other}
          - {state: window.nothing, exists: false}
          - {console: , some: {like: {level: warning, text: careful}}}
          - {network: , pick: "[-1].url", matches: other\.html$}
          - {log: , contains: from main}

  - id: passed-states-as-in-playwright
    what: Probes agree with Playwright on what is checked, enabled and visible, and read only text that shows.
    why: A probe must not contradict the action before it.
    how: [{goto: awkward.html}]
    oracle:
      - that: Each has its value.
        expect:
          - {checked: caption}
          - {checked: tick}
          - {checked: switch, equals: false}
          - {disabled: shadowed}
          - {hidden: contents}
          - {count: {testid: inner, frame: veiled, visible: false}, equals: 1}
          - {hidden: {testid: inner, frame: veiled}}
          - {text: hyphens, equals: software}
          - {text: details, equals: More}
          - {count: {css: textarea, has_text: {matches: '(?si)\AONE.two\Z'}}, equals: 1}

  - id: passed-keys-as-on-a-keyboard
    what: Typing starts at the end of any field, and Shift decides the case of a chord's letter.
    why: Apps compare `event.key` with a small letter.
    how:
      - {type: email, with: x.test}
      - {type: number, with: 2}
      - {type: lines, with: "!"}
      - {type: editor, with: "!"}
      - eval: keys.length = 0
      - {each: [Ctrl+K, ctrl+shift+k, f2], do: [{press: "${{ item }}"}]}
    oracle:
      - that: The page got what a keyboard sends.
        expect:
          - {value: email, equals: al@x.test}
          - {value: number, equals: 12}
          - {value: lines, equals: "one\ntwo!"}
          - {text: editor, equals: one two!}
          - {state: keys, equals: [Control, k, Control, Shift, K, F2]}

  - id: passed-drag-where-it-shows
    what: A drag starts and ends on the part of an element that shows, and counts offsets as a click does.
    why: The middle of a clipped element is somewhere else's.
    how:
      - {drag: {css: "#near", frame: slit}, to: {css: "#tall", frame: slit}}
      - {state: ends, equals: [near, tall]}
      - {drag: {css: "#tall", frame: slit}, by: [5, 0]}
      - {state: ends, equals: [tall, tall]}
      - {drag: {testid: framed, offset: [3, 4]}, by: [10, 0]}
    oracle: [{that: It ended ten pixels on., expect: [{state: ends, near: [13, 4], tolerance: 1}]}]

  - id: passed-recordings-as-in-playwright
    what: A recording finds what Playwright finds, and reads state under a Content Security Policy.
    why: Else a brief state is missed, or a steady one is called gone.
    how:
      - sometime:
          - {visible: {role: button, name: Save all, in: {role: region, name: Tools}}}
          - {visible: {text: Send}}
          - {visible: {text: hardware}}
          - {visible: {label: Second}}
          - {state: flashing, equals: [1]}
        do: [{eval: flash()}]
    oracle:
      - that: What only Playwright can find, or the policy forbids to record, still stays.
        expect:
          - {visible: {css: "#host button"}, stays: 50ms}
          - {state: "const { size } = flashing; size", equals: 0, stays: 50ms}

  - id: passed-own-scheme-and-nested-views
    what: An address is relative within the app's own scheme, and a nested view's bounds are within its window.
    why: Packaged apps load from such a scheme.
    how:
      - process: main
        eval: >-
          electron.protocol.handle('own', ({ url }) => new Response(`<title>${url}</title>`, { headers: { 'content-type': 'text/html' } }));
          const [outer, inner] = [new electron.View(), new electron.WebContentsView()];
          electron.BrowserWindow.getAllWindows()[0].contentView.addChildView(outer);
          outer.addChildView(inner);
          for (const view of [outer, inner]) view.setBounds({ x: 10, y: 20, width: 90, height: 90 });
      - goto: own://app/a/first
      - goto: second
    oracle:
      - that: Both are where they should be.
        expect:
          - {state: document.title, equals: "own://app/a/second"}
          - {windows: , pick: "[?kind=='view'].bounds", like: [{x: 20, y: 40}]}

  - id: failed-confirm-with-a-label  # says: `confirm` takes true or false, not the text `Cancel`
    what: A page's `confirm` has no buttons to name.
    why: Any text would count as true, and so accept.
    how: [{answer: confirm, with: Cancel}, {click: ask}]
    oracle: [{that: It was declined., expect: [{text: status, equals: unsure}]}]
