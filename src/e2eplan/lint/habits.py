"""What people write from their habits with Playwright, and what to write here."""

import re

from e2eplan.base.errors import Problem

_PROBE = "write a probe with a matcher, such as `{text: status, equals: Saved}`"
_ANSWERS = {
    "wait sleep pause waitForTimeout": "there is no sleep: a probe waits by itself, and `stays` watches for a while",
    "waitFor waitForSelector toBeVisible isVisible": "write `visible: TARGET`, which waits by itself",
    "waitForLoadState waitUntil waitForNavigation": "a claim waits for the app; to make a step wait, put a probe first",
    "waitForFunction": "write `{state: JAVASCRIPT, equals: true}`, which waits by itself",
    "waitForURL toHaveURL": "write `{state: location.href, contains: TEXT}`",
    "waitForRequest waitForResponse": "check the requests with `network` or `fixture`, which wait by themselves",
    "force": "there is no `force`: an action waits until a person could do it, and otherwise says what is in the way",
    "timeout": "a step's time limit is `within`, with a unit, as in `within: 10s`",
    "expect assert should": f"{_PROBE}; `expect` belongs to a claim under `oracle`",
    "toBeHidden isHidden": "write `hidden: TARGET`",
    "toBeEnabled toBeEditable": "write `enabled: TARGET`",
    "toBeDisabled": "write `disabled: TARGET`",
    "toBeChecked": "write `checked: TARGET`",
    "toBeFocused": "write `focused: TARGET`",
    "toBeInViewport": "write `showing: TARGET`",
    "toHaveText textContent innerText": "write `{text: TARGET, equals: TEXT}`, or `texts` for several elements",
    "toContainText": "write `{text: TARGET, contains: TEXT}`",
    "toHaveValue inputValue": "write `{value: TARGET, equals: TEXT}`",
    "toHaveCount toBeAttached": "write `{count: TARGET, equals: 1}`",
    "toHaveAttribute getAttribute toHaveClass": "write `{attributes: TARGET, pick: NAME, contains: TEXT}`",
    "toHaveCSS": "write `{style: TARGET, pick: NAME, equals: TEXT}`",
    "toHaveTitle": "write `{state: document.title, equals: TEXT}`",
    "toHaveScreenshot": "write `{pixels: TARGET, golden: FILE}`",
    "toMatchSnapshot toMatchAriaSnapshot": "give a probe such as `text` or `aria` the matcher `golden: FILE`",
    "toBe toEqual toStrictEqual": "the matcher is `equals`",
    "toContain": "the matcher is `contains`",
    "toMatch": "the matcher is `matches`",
    "toMatchObject": "the matcher is `like`",
    "toPass": "write `retry: 10s`, with the steps under `do`",
    "step test.step": "write `group: TITLE`, with the steps under `do`",
    "locator selector": "a step takes its target after its verb, as in `click: {css: .row}`",
    "xpath": "there is no XPath: use `css`, with `parent`, `has` and `has_text` for what a selector cannot say",
    "getByRole": "a target is written `{role: button, name: Save}`, after the verb",
    "getByTestId dataTestId": "a test id stands alone, as in `click: save`, or under `testid`",
    "getByText": "a target is written `{text: Save}`, after the verb",
    "getByLabel": "a target is written `{label: Name}`, after the verb",
    "getByPlaceholder": "a target is written `{placeholder: Search}`, after the verb",
    "getByTitle": "a target is written `{tooltip: Close}`, after the verb",
    "getByAltText alt": "a picture is found as `{role: img, name: TEXT}`",
    "frameLocator contentFrame": "write `frame: TARGET` inside the target",
    "first last": "write `nth: 0` inside the target for the first, and `nth: -1` for the last",
    "filter": "write `has_text`, `has_not_text`, `has` or `has_not` beside the target's other keys",
    "or": "write `any: [TARGET, TARGET]`",
    "exact": "text always matches whole; for a part, write `has_text`, or `{matches: PATTERN}`",
    "position": "write `offset: [X, Y]` inside the target",
    "dblclick clickCount": "write `{click: TARGET, clicks: 2}`",
    "uncheck setChecked": "write `{check: TARGET, with: false}`",
    "selectOption": "write `{select: TARGET, with: TEXT}`",
    "setInputFiles": "write `{upload: TARGET, with: FILE}`",
    "pressSequentially": "write `{type: TARGET, with: TEXT}`",
    "keyboard": "write `press: Enter`, or `{type: , with: TEXT}`",
    "dragTo dragAndDrop": "write `{drag: TARGET, to: TARGET}`",
    "scrollIntoViewIfNeeded": "an action scrolls to its target by itself; to only scroll, write `scroll: TARGET`",
    "evaluate": "write `eval: JAVASCRIPT`, with `at: TARGET` for an element",
    "navigate visit": "write `goto: URL`; the app opens its first page by itself",
    "route": "give the plan an `http` fixture with `hosts` and `routes`",
    "setViewportSize": "write `resize: [WIDTH, HEIGHT]`",
}


def _bare(word: str) -> str:
    return re.sub(r"^(await |page\.|not\.)+|[_-]|\(.*", "", word).lower()


_BY_WORD = {_bare(word): answer for words, answer in _ANSWERS.items() for word in words.split()}


def answer_to(word: str) -> str | None:
    return _BY_WORD.get(_bare(word))


def answered(problem: Problem) -> Problem:
    """The same, unless it is about an unknown key that is such a habit."""
    key = re.match(r"unknown key `([^`]+)`", problem.message)
    answer = key and answer_to(key[1])
    return problem._replace(message=f"{key[0]}; {answer}") if key and answer else problem
