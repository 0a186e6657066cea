"""Roles, CSS selectors and test ids that can match nothing, and so would make any negative hold."""

import json
import re

from e2eplan.base.errors import nearest, unknown

# The roles of WAI-ARIA 1.2, and `mark`: Playwright finds no others.
ROLES = """alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio radiogroup
region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript
switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem""".split()  # noqa: SIM905
_ROLE_MEANT = {"image": "img", "input": "textbox", "textarea": "textbox", "select": "combobox", "modal": "dialog"}
_COMMON_PSEUDO_CLASSES = """active checked disabled empty enabled first-child first-of-type focus focus-visible
focus-within has has-text hover invalid is last-child last-of-type not nth-child nth-of-type only-child open required
text text-is text-matches valid visible""".split()  # noqa: SIM905

_INPUTS = "input[type=checkbox]", "input[type=radio]"
_SWITCHES = (
    "[aria-checked]",
    *(f"[role={role}]" for role in ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")),
)
_MIXED = "[type=checkbox]:indeterminate"  # a radio button is `:indeterminate` while none of its group is on
# The selector for each value of a target's `checked`. A mixed box fits neither.
CHECKED: dict[bool | None, str] = {
    True: f"input:checked:not({_MIXED}), [aria-checked=true]:not(input)",
    False: f":is({', '.join(_INPUTS)}):not(:checked, {_MIXED}), "
    f":is({', '.join(_SWITCHES)}):not(input, [aria-checked=true], [aria-checked=mixed])",
}

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_PLAYWRIGHT_TEXT = re.compile(rf":visible\b(?!-)|:(?:has-text|text|text-is|text-matches)\((?:{_QUOTED}|[\s,])*\)")
_PLAYWRIGHT_RELATION = re.compile(r">>|:(nth-match|light|above|below|left-of|right-of|near)\(")
_TAGS = "a|body|button|dialog|div|form|h[1-6]|img|input|li|nav|ol|p|section|select|span|table|td|textarea|tr|ul"
_LIKE_A_SELECTOR = re.compile(
    rf"^[#.][A-Za-z_-]|^\[[\w-]+[]=~^$*|]|^//|^(css|xpath|text|role|id|data-testid)=|\[[\w-]+[~^$*|]?=|\S > \S"
    rf"|^({_TAGS})#|^(div|span|h[1-6]|li|p|td|tr|ul|ol)\.|:(nth-|has-text|not\(|has\(|first-child|last-child|visible$)"
)


def check_role(role: str) -> None:
    if role.lower() not in ROLES:
        meant = _ROLE_MEANT.get(role.lower())
        raise ValueError(
            unknown("role", role, ROLES) if meant is None else f"unknown role `{role}`; did you mean `{meant}`?"
        )


def looks_like_a_selector(testid: str) -> bool:
    return bool(_LIKE_A_SELECTOR.search(testid))


def validity_check(css: str) -> str:
    """JavaScript that is false if the selector is not valid. Playwright parses only the parts that it comes to."""
    if _PLAYWRIGHT_RELATION.search(css):
        return "true"
    plain = re.sub(r"^\s*(?=[>+~])", ":scope ", _PLAYWRIGHT_TEXT.sub(":root", css))
    return f"CSS.supports({json.dumps(f'selector(:is({plain}))')})"


def invalid_selector(css: str) -> str:
    for name in re.findall(r"(?<!\\):([\w-]+)", re.sub(_QUOTED, "", css)):
        if name not in _COMMON_PSEUDO_CLASSES and (close := nearest(name, _COMMON_PSEUDO_CLASSES, cutoff=0.8)):
            return f"`{css}` is no valid CSS selector; did you mean `:{close}`?"
    return f"`{css}` is no valid CSS selector"
