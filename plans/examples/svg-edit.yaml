# A web app that was never written for these tests: it has no test ids, shadow DOM throughout, and a
# canvas that is drawn on with the pointer. Needs `scripts/setup --dev`.
# Loading it takes seconds of processor time, so its slow steps have time limits that fit a shared machine.
title: SVG-Edit draws, undoes and remembers
app:
  web: ../../fixtures/third-party/node_modules/svgedit/dist/editor
tags: [example]
watches: [../../fixtures/third-party/package-lock.json]

cases:
  - id: draw-undo-and-keep
    what: A rectangle is drawn with the pointer, undone, redone, and is still there after a reload.
    why: An editor that loses a drawing is worse than none.
    how:
      - {click: {role: button, name: OK, in: {role: dialog, name: SVG-Edit storage preferences}}, within: 30s}
      - press: r
      - drag: {css: "#svgroot"}
        by: [200, 120]
        within: 15s
      - verify: drawn
      - screenshot: drawing
      - click: {css: "#tool_undo"}
      - verify: undone
      - click: {css: "#tool_redo"}
      - {reload: , within: 30s}
    oracle:
      - name: drawn
        that: The rectangle is as large as the drag.
        expect:
          - {box: {css: "#svgcontent rect"}, pick: "[width, height]", near: [200, 120], tolerance: 1}
      - name: undone
        that: One undo removes it.
        expect:
          - {count: {css: "#svgcontent rect"}, equals: 0}
      - that: The redone rectangle outlives the page.
        expect:
          - {count: {css: "#svgcontent rect"}, equals: 1, within: 15s}
