app: {web: ../../samples/pages}
cases:
  - id: one
    what: It is written as for Playwright.
    why: Each habit needs its answer.
    how:
      - wait: 2s  # error: there is no sleep
      - sleep: 2s  # error: there is no sleep
      - page.waitForTimeout: 500  # error: there is no sleep
      - {click: a, force: true}  # error: until a person could do it
      - {click: a, timeout: 5000}  # error: `within: 10s`
      - {expect: a, toHaveText: b}  # error: write a probe
      - {text: a, to_have_text: b}  # error: equals: text
      - {locator: .row, click: a}  # error: after its verb
      - click: {getByRole: button}  # error: {role: button, name: save}
      - click: getByLabel('Name')  # error: {label: name}
      - click: {xpath: //a}  # error: there is no xpath
      - click: {css: //a}  # error: there is no xpath
      - click: {css: a, first: true}  # error: `nth: 0`
      - click: {css: a, hasText: b}  # error: did you mean `has_text`?
      - navigate: /  # error: `goto: url`
    oracle: [{that: It holds., expect: [{visible: a}]}]
