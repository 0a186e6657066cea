apps:
  resident: {electron: ../../samples/resident, window: false, start: false}
  unlocked: {electron: ../../samples/resident, env: {NO_LOCK: "1"}, start: false}
  throwing: {electron: ../../samples/resident, require: [../../samples/resident/throws.js], start: false}
cases:
  - id: failed-script-throws  # says: throws.js:2 threw TypeError
    what: A script that throws fails the case at its own line.
    why: The app must not run without its stubs.
    how: [{start: throwing}]
    oracle: &went-on [{that: It went on., expect: [{windows: , length: 1}]}]

  - id: failed-no-lock  # says: holds no single-instance lock
    what: A second start that stays is ended, and fails the step.
    why: Nothing would drive it.
    how: [{start: unlocked}, {launch: "notes://open/7"}]
    oracle: *went-on

  - id: failed-unknown-label  # says: known: Open, More, Ask
    what: A label that the tray lacks lists those that it has.
    why: Nobody can look at the menu.
    how: [{start: resident}, {tray: Opne, within: 300ms}]
    oracle: *went-on

  - id: failed-no-check-box  # says: has no check box
    what: A check box that is not there cannot be ticked.
    why: The app would get an answer that no person could give.
    how: [{start: resident}, {answer: message, with: "Yes", checkbox: true}, {tray: Ask plainly}]
    oracle: *went-on
