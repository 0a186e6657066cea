"""The words for each built-in verb. `{key}` stands for a key's value, and `{it}` for the verb's own.

A part in square brackets is left out unless the step has all of its keys; after a `|` stands what to say instead.
After a colon stands how the value is worded, as in `{to:target}`: see `_FORMS` in `wording.py`.
"""

_HOLDING = "[, holding {modifiers:plain}]"
_BUTTON = "[ with the {button:plain} button][, {clicks:plain} times]"
_WINDOW = "[ in {window:window}]"
_WHERE = f"[ on {{at:target}}][ in the {{process:plain}} process][ in the frame {{frame:target}}]{_WINDOW}"
_LAUNCH = "[ with the arguments {args:code}][, given {env:names}]"

OTHERWISE = "Otherwise"  # the title of the `else` of a `when`

ACTIONS = {
    "click": f"click {{it:target}}{_BUTTON}{_HOLDING}",
    "hover": f"point at {{it:target}}{_HOLDING}",
    "drag": "drag {it:target}[ onto {to:target}][ by {by} pixels][ through {through:target}]" + _BUTTON + _HOLDING,
    "scroll": "scroll [{it:target}|the page] [by {by} pixels|into view][, and on until {until:target} is there]"
    + _HOLDING,
    "fill": "fill {it:target} with {with}",
    "type": "type {with}[ into {it:target}][{composing:flag}, and leave it in the input method]",
    "press": "press {it:code}[ on {at:target}]",
    "check": "turn {it:target} [{with:switch}|on]",
    "select": "choose {with} in {it:target}",
    "upload": "give {with:code} to {it:target}",
    "drop": "drop {with:code} on {it:target}",
    "paste": "paste[ {with}][ into {it:target}]",
    "goto": f"go to {{it:code}}{_WINDOW}",
    "reload": f"reload the page{_WINDOW}",
    "media": f"show the page in its styles for {{it:plain}}{_WINDOW}",
    "screenshot": f"take a screenshot[ of {{at:target}}]{_WINDOW}[, named {{it}}]",
    "focus": "bring the focus to [{it:target}|the main window]",
    "close": "close [{it:target}|the main window]",
    "resize": "resize [{window:window}|the window] to {it:size}",
    "menu": "choose {it:path} in the menu",
    "shortcut": "press the shortcut {it:code}[ on {at:target}]",
    "tray": "[choose {it:path} in the menu of|click] the tray icon[ at index {nth}]",
    "launch": "start the app a second time[, with {it:code}]",
    "start": f"start [{{it:code}}|the app]{_LAUNCH}",
    "stop": "[{how:plain}|quit] [{it:code}|the app]",
    "restart": f"{{it:plain}} the app and start it again{_LAUNCH}",
    "advance": "move the app's clock on by {it:plain}",
    "answer": "be ready to answer the next {it:plain} dialog[ with {with}][, its check box {checkbox:switch}]",
    "release": "let the replies that wait at {it:code} go out",
    "offline": "turn offline mode {it:switch}",
    "write": "write [{with} to ][the key {key:code} of ][{append:flag}the end of ]the file {it:code}",
    "copy": "copy {it:code}[ to {to:code}]",
    "remove": "delete {it:code}",
    "notify": "send the notification {it:code}[ with {with}]",
    "use": "do the steps of {it:code}[, with {with:pairs}]",
    "group": "{it:plain}",
    "retry": "try these steps until they succeed, for up to {it:plain}",
    "when": "if {it:probes}",
    "verify": "judge the claim {it:code}",
    "skip": "skip the rest of the case: {it:plain}",
    "each": "for each of {it}",
    "always": "during these steps, check at every moment that {it:probes}",
    "sometime": "during these steps, check that at some moment {it:probes}",
    # These also yield a value.
    "eval": f"run the script {{it:code}}{_WHERE}",
    "sql": "run {it:code} on the database {db:code}[ with {with}]",
    "run": "run the command {it:code}[ in {cwd:code}][ with the input {stdin}][, which must exit with {exits}]",
    "request": "send the request {it:code}[ with {with}][ with the body {body}]",
    "rpc": "call {it:code}[ with {with}][{fails:flag}, which must fail]",
    "script": f"call the function {{it:code}}[ with {{with}}][ with {{args}}]{_WINDOW}",
    "python": "call the Python function {it:code}[ with {with:pairs}]",
}

# What a probe reads.
SUBJECTS = {
    "text": "the text of {it:target}",
    "texts": "the list of the texts of {it:target}[ that are new since {since:code}]",
    "value": "the value of {it:target}",
    "attributes": "the [{all:flag}list of the sets|set] of attributes of {it:target}[ that are new since {since:code}]",
    "count": "the count of {it:target}",
    "style": "the style of {it:target}",
    "box": "the place and size of {it:target}",
    "aria": "the accessible structure of [{it:target}|the page]",
    "pixels": "the picture of [{it:target}|the window][ without {mask:target}]",
    "screen": "the terminal's screen",
    "state": f"the value of {{it:code}}{_WHERE}",
    "windows": "the list of windows",
    "native": "what the app asked of the system",
    "clipboard": "the clipboard",
    "console": "the list of console messages",
    "log": "[the text of {it:code}|the app's output][ since {since:code}]",
    "messages": "the list of messages[ with the direction {direction:code}]",
    "fixture": "what {it:code} recorded[ in this {since:plain}]",
    "expr": "{it:code}",
    "trays": "the list of tray icons",
    "network": "the list of network requests[ by {process:code}]",
    "rows": "the result of {it:code} on the database {db:code}[ with {with}]",
    "file": "the file {it:code}",
    "tree": "the folder[ {it:code}][ without {ignore:code}]",
}

# Probes that are true or false, and what they say of their target.
QUALITIES = {
    "visible": "visible",
    "showing": "in plain sight",
    "hidden": "absent or hidden",
    "enabled": "enabled",
    "disabled": "disabled",
    "checked": "checked",
    "focused": "focused",
}

# What any step may add.
ENDINGS = (
    "[, and stays so for {stays:plain}][, within {within:plain}][, and remember it as {save:code}]"
    "[ (in the app {app:code})][; this fails at once if {fail_if:alarms}]"
)

# How each key of a target narrows it.
NARROWINGS = (
    "[ labelled {label:match}][ with the placeholder {placeholder:match}][ with the tooltip {tooltip:match}]"
    "[ that is the parent of {parent:target}][ that is {any:choices}]"
    "[ with the words {has_text:match}][ without the words {has_not_text:match}]"
    "[ that holds {has:target}][ that does not hold {has_not:target}][ in {in:target}][ in the frame {frame:target}]"
    f"{_WINDOW}[, at the point {{offset}}]"
)
