app: {electron: ../../samples/troubled}
strict: true
setup:
  - {state: main.webContents.isLoading(), process: main, equals: false}
  - {eval: "main.loadFile('../pages/components.html')", process: main}
  - eval: "console.log({user: {word: 'deep'}}); console.log({a: 1, b: 2, c: 3, d: 4, e: 5, f: 'sixth'})"
  - eval: "console.log({long: 'x'.repeat(100) + 'middle' + 'y'.repeat(100)})"
cases:
  - id: passed-slots-and-wrappers
    what: Text is found through slots, and probes read what a person would.
    why: Web components show text that is not among their children.
    how:
      - click: {role: button, has_text: go}
    oracle:
      - that: It holds.
        within: 5s
        expect:
          - {count: {role: alert, has_text: Save failed}, equals: 1}
          - {count: {role: alert, has_text: {matches: Disk full}}, equals: 1}
          - {count: {role: button, text: Gone}, equals: 1}
          - {count: {text: Save failed}, equals: 1}
          - {count: {text: Disk, in: {role: alert}}, equals: 1}
          - {count: {css: x-alert, has: {role: alert, has_text: Disk}}, equals: 1}
          - {value: {label: Name}, equals: Ada}
          - {text: field, equals: typed}
          - {disabled: "off"}
          - {hidden: toasts, equals: false}
          - {hidden: no-toasts}
          - {hidden: folded}
          - {hidden: {role: status, name: Saved}}
      - that: The texts of logged objects stay previews, and only a negative looks further.
        expect:
          - {console: , pick: "[].text", contains: "{user: Object}", not: {some: {contains: absent}}}
          - {console: , pick: "[?contains(text, 'sixth') || contains(text, 'middle')]", not: {length: {lt: 2}}}

  - id: failed-nested-in-a-log  # says: is a preview of "{user: {word: deep}}"
    what: A word is in a nested object.
    why: The preview leaves it out.
    how: []
    oracle:
      - that: It holds.
        within: 100ms
        expect:
          - {console: , pick: "[].text", not: {some: {contains: deep}}}

  - id: failed-name-of-a-status  # says: takes no name from its text
    what: A status is sought by a name, which it lacks.
    why: It shows all the same.
    how: []
    oracle:
      - that: It holds.
        within: 100ms
        expect:
          - {hidden: {role: status, name: "Error: offline"}}

  - id: failed-slashes  # says: the slashes are part of the pattern
    what: A target's pattern is between slashes.
    why: It then finds nothing.
    how: []
    oracle:
      - that: It holds.
        within: 100ms
        expect:
          - {hidden: {text: {matches: /offline/}}}

  - id: failed-all-masked  # says: covers all that is pictured
    what: The mask is the whole page.
    why: Any page would look the same.
    how: []
    oracle:
      - that: It holds.
        within: 100ms
        expect:
          - {pixels: , mask: [{css: body}], not: {equals: 1}, within: 2s}

  - id: failed-slotted-flash  # says: is visible
    what: A component shows for one frame.
    why: Sampling must see through slots too.
    how:
      - always: [{hidden: {role: alert, has_text: Oops}}]
        do: [{eval: flash()}, {state: document.title, equals: Flashed}]
    oracle:
      - that: It holds.
        within: 100ms
        expect:
          - {visible: field}
