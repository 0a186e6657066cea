title: What a desktop app does beyond its page
app: workbench
watches: [../fixtures/workbench/**, desktop/**]

fixtures:
  llm:
    model: {turns: []}

prepare:
  - {use: configure-codex, with: {mcp_servers: {}}}

flows:
  seed-tasks:
    steps:
      - each:
          - CREATE TABLE tasks (id TEXT PRIMARY KEY, title TEXT, position INTEGER, thread_id TEXT)
          - INSERT INTO tasks VALUES ('a', 'Plan', 0, NULL), ('b', 'Build', 1, NULL), ('c', 'Ship', 2, NULL)
        do:
          - {sql: "${{ item }}", db: "${{ user_data }}/workbench.db"}

  preview-notes:
    steps:
      - {write: notes.md, with: First draft}
      - {answer: open, with: ["${{ workspace }}/notes.md"]}
      - menu: [File, Preview File…]

cases:
  - id: preview-follows-the-file
    requirements: [WB-DESK-001]
    what: A file chosen through the menu and the native dialog is previewed, and follows changes on disk.
    why: Agents and editors change files behind the app's back.
    how:
      - use: preview-notes
      - verify: previewed
      - {write: notes.md, with: 第二稿}
      - verify: preview-refreshes
      - click: preview-close
    oracle:
      - name: previewed
        that: One dialog opens, and the chosen file is shown.
        requirements: [WB-DESK-001-AC1]
        expect:
          - {native: , pick: dialogs, length: 1}
          - {text: preview-name, equals: notes.md}
          - {text: {testid: preview-content, window: {title: Preview}}, equals: First draft}
      - name: preview-refreshes
        that: The preview shows the new text without being asked.
        requirements: [WB-DESK-001-AC2]
        hint: What the app does when its file watcher fires.
        expect:
          - {text: {testid: preview-content, window: {title: Preview}}, equals: 第二稿}
      - that: Closing the preview removes both its header and its view.
        requirements: [WB-DESK-001-AC3]
        expect:
          - hidden: preview-name
          - {windows: , pick: "[].title", equals: [Workbench]}

  - id: delete-asks-in-a-child-window
    requirements: [WB-DESK-002]
    what: Deleting a task asks first, in a window that covers the app while the preview beneath it lives on.
    why: A page cannot draw over an embedded view, and hiding the view instead freezes it.
    prepare: [{use: seed-tasks}]
    how:
      - use: preview-notes
      - {text: {testid: preview-content, window: {title: Preview}}, equals: First draft}
      - hover: {testid: task, has_text: Build}
      - verify: hover-only
      - click: {testid: task-delete, in: {testid: task, has_text: Build}}
      - verify: covers-parent
      - {text: {testid: preview-heartbeat, window: {title: Preview}}, save: beat}
      - verify: view-lives
      - click: {testid: confirm-accept, window: {title: Confirm}}
      - verify: deleted
      - resize: [1000, 600]
    oracle:
      - name: hover-only
        that: Only the row under the pointer offers Delete.
        requirements: [WB-DESK-002-AC1]
        expect:
          - visible: {testid: task-delete, in: {testid: task, has_text: Build}}
          - hidden: {testid: task-delete, in: {testid: task, has_text: Plan}}
      - name: covers-parent
        that: The confirmation covers its parent to within 2 px.
        requirements: [WB-DESK-002-AC2]
        hint: Which of the parent's bounds the child window is given.
        expect:
          - {text: {testid: confirm-question, window: {title: Confirm}}, equals: Delete “Build”?}
          - {windows: , pick: "[?title=='Workbench'] | [0].bounds", save: parent}
          - {windows: , pick: "[?title=='Confirm'] | [0].bounds", near: "${{ parent }}", tolerance: 2}
      - name: view-lives
        that: The preview beneath keeps its heartbeat.
        requirements: [WB-DESK-002-AC3]
        expect:
          - {text: {testid: preview-heartbeat, window: {title: Preview}}, not: {equals: "${{ beat }}"}}
      - name: deleted
        that: Once confirmed, the window closes and the task is gone from the list and the database.
        requirements: [WB-DESK-002-AC4]
        expect:
          - {windows: , pick: "[].title", not: {contains: Confirm}}
          - {texts: task-title, equals: [Plan, Ship]}
          - {rows: SELECT title FROM tasks ORDER BY position, db: "${{ user_data }}/workbench.db", pick: "[].title", equals: [Plan, Ship]}
      - that: The window can then be resized, and the preview stays in its pane.
        requirements: [WB-DESK-001-AC4]
        expect:
          - {state: innerWidth, lte: 1000}
          - {state: "document.getElementById('preview').getBoundingClientRect().x", save: pane}
          - {windows: , pick: "[?title=='Preview'] | [0].bounds.x", near: "${{ pane }}", tolerance: 2}

  - id: order-survives-a-restart
    requirements: [WB-DESK-003]
    matrix: {ending: [quit, kill]}
    what: Tasks are dragged into a new order, which is still there after the app ends.
    why: An app that saves only when it quits loses work in a crash.
    prepare: [{use: seed-tasks}]
    how:
      - {texts: task-title, equals: [Plan, Build, Ship]}
      - drag: {testid: task, has_text: Ship}
        to: {testid: task, has_text: Plan}
      - {use: choose-mode, with: {mode: workspace}}
      - verify: reordered
      - restart: ${{ ending }}
    oracle:
      - name: reordered
        that: The dragged task takes the place of the one it is dropped on.
        requirements: [WB-DESK-003-AC1]
        expect:
          - {texts: task-title, equals: [Ship, Plan, Build]}
          - {text: permission-mode, equals: Workspace}
      - name: state-survives
        that: The order and the mode are back, and the database agrees.
        requirements: [WB-DESK-003-AC2]
        hint: Whether the order is written when it changes, or only when the app quits.
        expect:
          - {texts: task-title, equals: [Ship, Plan, Build]}
          - {text: permission-mode, equals: Workspace}
          - {rows: SELECT id FROM tasks ORDER BY position, db: "${{ user_data }}/workbench.db", pick: "[].id", equals: [c, a, b]}

  - id: reply-leaves-the-app
    requirements: [WB-DESK-004]
    what: A link in a reply opens in the browser, and the reply can be copied.
    why: A link that opens inside the app gives a web page the app's window.
    fixtures:
      llm:
        model:
          turns: [{say: "说明见 https://docs.example.test/start."}]
    how:
      - {use: send, with: {prompt: Where are the docs?}}
      - {click: copy-reply, within: 10s}
      - click: link
    oracle:
      - that: The system is asked to open the link, and the app opens no window for it.
        requirements: [WB-DESK-004-AC1]
        expect:
          - {native: , pick: opened, equals: ["https://docs.example.test/start"]}
          - {windows: , pick: "[].title", equals: [Workbench]}
      - that: The clipboard holds the reply.
        requirements: [WB-DESK-004-AC2]
        expect:
          - {clipboard: , equals: "说明见 https://docs.example.test/start."}

  - id: stop-a-streaming-reply
    requirements: [WB-DESK-005]
    what: A reply is shown as it streams, and can be stopped half-way.
    why: A Stop button that only changes the screen leaves the agent working.
    fixtures:
      llm:
        model:
          turns:
            - say: ["Once upon a time", {hold: second-half}, " they all lived happily."]
    how:
      - {use: send, with: {prompt: Tell a story}}
      - verify: streams
      - screenshot: streaming
      - click: stop
      - visible: turn-stopped
      - release: second-half
    oracle:
      - name: streams
        that: The first half is shown while the model holds the second.
        requirements: [WB-DESK-005-AC1]
        expect:
          - {text: reply, equals: Once upon a time, within: 10s}
          - {text: task-status, equals: running}
          - {state: workbenchState().runningTasks, equals: 1}
      - that: The task is idle, and the second half never shows.
        requirements: [WB-DESK-005-AC2]
        expect:
          - {text: task-status, equals: idle}
          - {text: reply, equals: Once upon a time, stays: 300ms}

  - id: retry-after-a-rate-limit
    requirements: [WB-DESK-005]
    what: A 429 from the model is shown, and Retry sends the prompt again.
    why: Rate limits are the commonest failure, and the hardest to bring about by hand.
    fixtures:
      llm:
        model:
          turns:
            - status: 429
            - when: {user: {equals: Summarise the project}}
              say: It says hello.
    how:
      - {use: send, with: {prompt: Summarise the project}}
      - verify: limit-is-shown
      - screenshot: rate-limit
      - click: retry
    oracle:
      - name: limit-is-shown
        that: The turn fails and says why.
        requirements: [WB-DESK-005-AC3]
        expect:
          - {text: turn-error, contains: "429", within: 10s}
      - that: The retry takes the failed turn's place, at the cost of one more request.
        requirements: [WB-DESK-005-AC4]
        expect:
          - {text: reply, equals: It says hello.}
          - hidden: turn-error
          - {count: prompt, equals: 1}
          - {fixture: llm, pick: requests, length: 2}

  - id: work-goes-on-after-a-restart
    requirements: [WB-DESK-006]
    what: A task that edits the project is picked up again after a quit.
    why: The chat can come back on screen while the agent has forgotten it, or works in another folder.
    fixtures:
      llm:
        model:
          turns:
            - use_tool: {name: exec_command, arguments: {cmd: mv src/greeting.txt src/en.txt}}
            - say: The greeting is in en.txt.
            - use_tool: {name: exec_command, arguments: {cmd: echo 你好 > src/zh.txt}}
            - say: Chinese is in zh.txt.
    prepare:
      - {copy: desktop/project/README.md, to: README.md}
      - {copy: desktop/project/src, to: src}
    how:
      - {use: choose-mode, with: {mode: full-access}}
      - {use: send, with: {prompt: Prepare for translation}}
      - {visible: copy-reply, within: 10s}
      - restart: quit
      - click: task-title
      - {text: prompt, equals: Prepare for translation}
      - {use: send, with: {prompt: Add Chinese}}
    oracle:
      - that: Both the screen and the model still have the first turn.
        requirements: [WB-DESK-006-AC1]
        expect:
          - {texts: reply, equals: [The greeting is in en.txt., Chinese is in zh.txt.], within: 10s}
          - {fixture: llm, pick: "to_string(requests[-1].messages)", contains: The greeting is in en.txt.}
      - that: The workspace is the expected tree, with nothing more.
        requirements: [WB-DESK-006-AC2]
        expect:
          - {tree: ., same_as: desktop/expected}
