"""A step in plain words, for a reader who knows no YAML. Text stands in “quotes”, and code in `backticks`."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.source import Template, as_text, plain_data
from e2eplan.base.spec import as_list
from e2eplan.language.compare import shortened, show
from e2eplan.language.expressions import Scope, bare, templates_in
from e2eplan.language.matchers import MATCHERS, Matchers
from e2eplan.steps.core.step import STEPS, Probe, Step, Yields, kind_of_step
from e2eplan.steps.engine.nouns import Things, things_in
from e2eplan.steps.engine.phrases import ACTIONS, ENDINGS, NARROWINGS, QUALITIES, SUBJECTS

_VALUE_CHARACTERS = 160
_SENTENCE_CHARACTERS = 1000
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")
_PART = re.compile(rf"\[([^]|]*)\|?([^]]*)\]|{_SLOT.pattern}")
ROLE_WORDS = {"textbox": "text box", "combobox": "drop-down", "listitem": "list item", "menuitem": "menu item"}
_BOUNDS = {"equals": "exactly", "gt": "more than", "gte": "at least", "lt": "fewer than", "lte": "at most"}
_ONE = " 1"
_PLACES = {"0": "first", "1": "second", "2": "third", "-1": "last"}


def in_words(raw: Any, scope: Scope | None = None) -> str:
    """A step as written, or a `todo` sentence. Expressions are filled in where `scope` can. It is not redacted."""
    if not isinstance(raw, dict) or not (kind := kind_of_step(raw)):
        return as_text(raw)
    return _sentence(f"check that {_clause(raw, scope)}" if _is_check(kind, raw) else _clause(raw, scope))


def check_in_words(raw: Any, scope: Scope | None = None) -> str:
    """The same for one of a claim's probes, which reads as a statement."""
    return _sentence(_clause(raw, scope)) if isinstance(raw, dict) and kind_of_step(raw) else as_text(raw)


def condition_of(raw: Any) -> str | None:
    """A step's `if`."""
    return _code(bare(raw["if"])) if isinstance(raw, dict) and raw.get("if") is not None else None


def _sentence(clause: str) -> str:
    return shortened(clause[:1].upper() + clause[1:], _SENTENCE_CHARACTERS)


def _is_check(kind: type[Step], raw: dict[str, Any]) -> bool:
    return issubclass(kind, Probe) and (bool(kind.matchers_in(raw)) or (kind.self_evident and "save" not in raw))


def _clause(raw: Any, scope: Scope | None) -> str:
    if not isinstance(raw, dict) or not (kind := kind_of_step(raw)):
        return _data(raw)
    late = (*kind.keys_of_steps, *kind.keys_of_probes, *kind.keys_of_expressions)
    keys = {key: value if key in late else _filled_in(value, scope) for key, value in raw.items()}
    keys |= {key: [_clause(it, scope) for it in as_list(raw[key])] for key in kind.keys_of_probes if key in raw}
    keys["it"] = keys[kind.verb]
    said = _of_a_probe(kind, keys) if issubclass(kind, Probe) else _of_an_action(kind, keys)
    return said + _phrase(ENDINGS, keys)


def _filled_in(value: Any, scope: Scope | None) -> Any:
    """What names a secret stays as it is written."""
    if scope and not any("secrets" in template for template in templates_in(value)):
        with suppress(Failure, Blocked):
            return scope.expand(value)
    return value


def _named(kind: type[Step], keys: Mapping[str, Any], table: Mapping[str, str]) -> str:
    """A plugin's step reads as its verb and its own keys."""
    if kind.verb in table and kind.verb not in STEPS.of_plugins:
        return _phrase(table[kind.verb], keys)
    common = {"it", kind.verb, *kind.keys_of_steps, *(Probe if issubclass(kind, Yields) else Step).keys()}
    own = {key: value for key, value in keys.items() if key not in common}
    return kind.verb.replace("_", " ") + _phrase("[ {it}][, with {own:pairs}]", {"it": keys["it"], "own": own or None})


def _of_an_action(kind: type[Step], keys: Mapping[str, Any]) -> str:
    said = _named(kind, keys, ACTIONS)
    if issubclass(kind, Yields) and kind.matchers_in(keys):
        return f"{said}, and check that {_picked('the result', keys)} {_matchers(kind, keys)}"
    return said


def _of_a_probe(kind: type[Probe], keys: Mapping[str, Any]) -> str:
    subject = _named(kind, keys, SUBJECTS)
    if kind.verb in QUALITIES and kind.verb not in STEPS.of_plugins:
        target, quality = _target(keys["it"]), QUALITIES[kind.verb]
        answer = plain_data(keys.get("equals", None if "save" in keys else True))
        if isinstance(answer, bool) and kind.matchers_in(keys) in ([], ["equals"]):
            return f"{target} is {'' if answer else 'not '}{quality}"
        subject = f"whether {target} is {quality}"
    if kind.verb not in STEPS.of_plugins and (said := _as_people_say(kind, keys)):
        return said
    if kind.matchers_in(keys):
        return f"{_picked(subject, keys)} {_matchers(kind, keys)}"
    return f"{subject} holds" if kind.self_evident and "save" not in keys else f"read {_picked(subject, keys)}"


def _as_people_say(kind: type[Probe], keys: Mapping[str, Any]) -> str | None:
    """For the commonest checks. None if it is not one of them."""
    things, asked = things_in(kind.verb, keys), {name: keys[name] for name in kind.matchers_in(keys)}
    denied = asked.keys() == {"not"} and isinstance(asked["not"], dict)
    name, value = next(iter(inner.items())) if len(inner := asked["not"] if denied else asked) == 1 else ("", None)
    if things:
        return _of_things(things, name, value, denied=denied) or _of_a_part(things, _matchers(kind, keys))
    if keys.get("pick") or kind.verb not in ("text", "count"):
        return None
    target = _target(keys["it"])
    match kind.verb, name:
        case "text", "equals":
            return f"{target} {'does not read' if denied else 'reads'} {_data(value)}"
        case "text", "contains":
            return f"{target} {'does not show' if denied else 'shows'} {_FORMS['any' if denied else 'all'](value)}"
        case "count", _ if not denied and (amount := _amount({name: value})):
            often = f"{amount.removesuffix(_ONE)} once" if amount.endswith(_ONE) else f"{amount} times"
            return f"{target} is not there" if amount == "no" else f"{target} is there {often}"
    return None


def _amount(value: Any) -> str | None:
    """As in "at least 2"."""
    bounds = value if isinstance(value, dict) else {"equals": value}
    name, number = next(iter(bounds.items())) if len(bounds) == 1 else ("", None)
    if name not in _BOUNDS or isinstance(number, dict | list):
        return None
    return "no" if (name, as_text(number)) == ("equals", "0") else f"{_BOUNDS[name]} {_data(number)}"


def _of_things(things: Things, name: str, value: Any, *, denied: bool) -> str | None:
    lead, noun, where = things.lead, things.noun, f" where {_code(things.where)}" if things.where else ""
    if things.place is not None:
        return None
    if name == "some" and isinstance(value, dict):
        said = _inner_matchers(value)
        said = f"whose {_code(things.part)} {said}" if things.part else re.sub("^that is (?=like)", "", f"that {said}")
        return f"{lead} {'no' if denied else 'a'} {noun}{where and f'{where},'} {said}"
    amount = "no" if (name, value) == ("equals", []) else _amount(value) if name == "length" else None
    if amount and not things.part and not denied:
        return f"{lead} {amount} {noun}{'s' * (amount != 'no' and not amount.endswith(_ONE))}{where}"
    return None


def _of_a_part(things: Things, matchers: str) -> str | None:
    if things.place in _PLACES:
        which = f"the {_PLACES[things.place]} {things.noun} that {things.lead}"
    elif things.place is None:
        which = f"the {things.noun}s that {things.lead}" + (f" where {_code(things.where)}" if things.where else "")
        which = which if things.part is None else which.replace(f"the {things.noun}s", f"each {things.noun}", 1)
    else:
        return None
    subject = f"{_code(things.part)} of {which}" if things.part else which
    return matchers and f"{'the list of ' * (things.place is None)}{subject} {matchers}"


def _picked(subject: str, keys: Mapping[str, Any]) -> str:
    return f"{_code(keys['pick'])} in {subject}" if keys.get("pick") else subject


def _matchers(kind: type[Matchers], keys: Mapping[str, Any], *, denied: bool = False) -> str:
    def said(name: str) -> str:
        flipped = name == "exists" and plain_data(keys[name]) is False
        if name == "length" and not isinstance(keys[name], dict):
            return f"{'does not have' if denied else 'has'} a length of {_data(keys[name])}"
        words = MATCHERS[name].words or (f"fits `{name}` with {{it}}", f"does not fit `{name}` with {{it}}")
        return _phrase(words[denied != flipped], {**keys, "it": keys[name]})

    return " and ".join(map(said, kind.matchers_in(keys)))


def _inner_matchers(value: Any, *, denied: bool = False) -> str:
    if not isinstance(value, dict):
        return f"{'does not fit' if denied else 'fits'} {_data(value)}"
    said = _matchers(Matchers, value, denied=denied)
    return f"has a {_code(value['pick'])} that {said}" if value.get("pick") else said


def _phrase(pattern: str, keys: Mapping[str, Any]) -> str:
    def worded(part: re.Match[str]) -> str:
        if part[3]:
            return _FORMS[part[4]](keys.get(part[3]))
        given = all(_is_given(keys.get(name), form) for name, form in _SLOT.findall(part[1]))
        return _phrase(part[1], keys) if given else part[2]

    return _PART.sub(worded, pattern)


def _is_given(value: Any, form: str) -> bool:
    return plain_data(value) is True if form == "flag" else value is not None


def _code(value: Any) -> str:
    text = shortened(" ".join(map(as_text, as_list(value))).strip(), _VALUE_CHARACTERS)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if text and fence == "`" else f"{fence} {text} {fence}"


def _data(value: Any) -> str:
    if isinstance(value, Template) and (expression := bare(value).strip()) != value.strip():
        secret = re.fullmatch(r"secrets\.(\w+)", expression)
        return f"the secret `{secret[1]}`" if secret else f"the value of {_code(expression)}"
    if isinstance(value, str):
        typed = not isinstance(plain_data(value), str)
        return value if typed else f"“{shortened(value, _VALUE_CHARACTERS)}”" if value else "empty text"
    return _code(show(value, _VALUE_CHARACTERS)) if isinstance(value, list | dict) else show(value)


def _listed(value: Any, joint: str, form: Callable[[Any], str] = _data) -> str:
    items = value if isinstance(value, list) else [value]
    return joint.join([*map(form, items[:10]), *[f"{len(items) - 10} more"] * (len(items) > 10)])


def _match(value: Any) -> str:
    if isinstance(value, dict):
        return f"like {_code(value['matches'])}" if "matches" in value else _match(value.get("equals"))
    return _data(value if isinstance(value, Template) else as_text(value))


def _window(value: Any) -> str:
    named = "the window[ {title:match}][ at {url:match}][, index {nth}]"
    return _phrase(named, value) if isinstance(value, dict) else f"the window {_data(value)}"


def _target(value: Any) -> str:
    if not isinstance(value, dict):
        return _listed(value, " and ", _target) if isinstance(value, list) else _code(value)
    if value.keys() & {"title", "url"} or value.keys() == {"window"}:
        return _window(value.get("window", value))
    role, nth = as_text(value.get("role", "")), as_text(value.get("nth", ""))
    names = [_match(value[key]) for key in ("name", "text") if key in value]
    names += [(_match if isinstance(it, dict) else _code)(it) for it in map(value.get, ("testid", "css")) if it]
    states = [
        ("" if state is True else "not ") + key
        for key in ("visible", "checked")
        if key in value and (state := plain_data(value[key])) != "any"
    ]
    noun = ROLE_WORDS.get(role, role) or ("field" if value.keys() & {"label", "placeholder"} else "element")
    noun = _phrase("{target:code}[ for {with:pairs}]", value) if "target" in value else noun
    words = ["the", _PLACES.get(nth), *states, noun, *names, nth not in ("", *_PLACES) and f"at index {nth}"]
    return " ".join(word for word in words if word) + _phrase(NARROWINGS, value)


def _pairs(value: Any) -> str:
    if not isinstance(value, dict):
        return _data(value)
    return _listed(list(value), ", ", lambda key: f"{key} {_data(value[key])}")


_FORMS: dict[str | None, Callable[[Any], str]] = {
    None: _data,
    "flag": lambda _: "",
    "code": _code,
    "target": _target,
    "choices": lambda value: _listed(value, " or ", _target),
    "window": _window,
    "match": _match,
    "pairs": _pairs,
    "matchers": _inner_matchers,
    "denied": lambda value: _inner_matchers(value, denied=True),
    "plain": lambda value: _listed(value, " and ", as_text),
    "probes": " and ".join,
    "alarms": " or ".join,
    "all": lambda value: _listed(value, " and "),
    "any": lambda value: _listed(value, " or "),
    "path": lambda value: _listed(value, " → "),
    "size": lambda value: _listed(value, " by "),
    "names": lambda value: _listed(list(value) if isinstance(value, dict) else value, " and ", _code),
    "switch": lambda value: ("on" if it else "off") if isinstance(it := plain_data(value), bool) else _data(value),
}
