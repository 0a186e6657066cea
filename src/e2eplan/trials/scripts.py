"""What a plan's JavaScript does, as far as its text tells. Any call that is not known to read may drive the app."""

import re

_TEXT = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")
_READING_CALL = re.compile(
    r"""(?<![\w$.])(?:if|return|typeof|await|Number|String|Boolean|parse(?:Int|Float)|getComputedStyle|matchMedia
        | JSON\.\w+ | Math\.\w+ | Object\.(?:keys|values|entries) | Array\.(?:from|isArray) | Date\.now)\s*\(
    | \.(?:querySelector(?:All)? | getElements?By\w+ | (?:get|has)Attribute | getBoundingClientRect | getPropertyValue
        | closest | trim | to(?:Lower|Upper)Case | includes | (?:starts|ends)With | split | slice | join)\s*\(
    | \.(?:map|filter|some|every|find)\s*\((?=\s*(?:[\w$]+|\([^()]*\))\s*=>)""",
    re.VERBOSE,
)
_EFFECT = re.compile(r"[\w$)\].]\s*[(`]|(?<![=!<>])=(?![=>])|\+\+|--|\b(?:delete|new)\b")
_PLANTS = re.compile(
    r"""(?:\.\s*[\w$]+|\])\s*(?:[-+*|&?]*=(?![=>])|\+\+|--) | \$\{\{
    | \b(?:eval | Function | addEventListener | dispatchEvent | set[A-Z]\w* | \w+Observer | fetch | write | assign
        | define\w+ | append\w* | prepend | insert\w+ | replace(?:Children|With) | remove\w*)\s*\(""",
    re.VERBOSE,
)
_STORED = re.compile(r"""(?<=Storage)(?:\.[gs]etItem\(|\[)\s*['"]([^'"]+)['"]\s*(?:(,)|[)\]])""")


def path_in(source: str) -> str:
    """The source in one spelling, so that `window.localStorage.getItem('a')` is `localStorage.a`."""
    plain = re.sub(r"\b(?:window|globalThis)\.", "", source.strip())
    return _STORED.sub(lambda found: f".{found[1]}" + "=" * bool(found[2]), plain)


def only_reads(source: str) -> bool:
    return not _EFFECT.search(_READING_CALL.sub(";", _TEXT.sub("0", path_in(source))))


def may_plant(source: str) -> bool:
    """For a probe, which may call what it likes to get a value: whether it assigns, or leaves code to run later."""
    return bool(_PLANTS.search(_TEXT.sub("0", path_in(source))))


def assigned_by(source: str) -> set[str]:
    return set(re.findall(r"(?:^|[;{\n])\s*([^\s;={][^;={\n]*?)\s*=(?![=>])", path_in(source)))
