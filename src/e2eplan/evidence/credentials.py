"""Tells a credential by its name, its shape and its place: in a URL, a header, a cookie or a field of JSON."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

MASK = "[redacted]"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a fault puts in a credential's place, and the passwords that services come with.
_PLAIN_WORDS = _words(
    """undefined null none nil nan true false empty missing unknown invalid expired error object anonymous required
    password passwd pass secret token apikey bearer basic default placeholder redacted example sample dummy fake mock
    test testing demo local localhost development production admin administrator root user username guest
    postgres postgresql mysql mariadb mongo mongodb redis rabbitmq elastic minio docker ollama"""
)
_SECRET_WORDS = _words(
    "password passwd passphrase secret token apikey authorization credential credentials jwt cookie private"
)
_SECRET_LAST_WORDS = _words("pass pwd pat auth signature sig session sessionid sid jsessionid phpsessid csrf xsrf")
_SECRET_KEYS = _words("api access auth app application client subscription functions license master signing account")
# With one of these last, a name is of something about a credential, as `TOKEN_FILE` is.
_ABOUT_WORDS = _words(
    """file path dir folder home url uri endpoint host domain type kind name id method methods supported header
    length count limit usage ttl timeout expiry expires at in enabled required hint store helper provider network"""
)
_OPEN_WORDS = _words("public publishable page pagination next continuation sync progress idempotency websocket allow")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_JOINED_NAME = re.compile(r"(password|secret|token|apikey)$")  # PGPASSWORD
_WORD = re.compile(r"[A-Z]?[a-z]{1,12}")
_TOKEN = re.compile(r"(?=\S*\d|[\w-]{16}|\S*[a-z][A-Z]\S*[a-z][A-Z])\S{8,}")
_LONG_TOKEN = 16  # tells a credential in a cookie of any name
_SHORTEST_LEARNT = 8
_LONGER_THAN_WORDS = 20

# A text with none of these needs no slower search.
_HINTS = _words("auth cookie token key secret pass pwd sig session sid= srf jwt credential private pat= code= sec-web")

_QUOTE = r"""\\*+["']"""
_VALUE = r"""[^\s&#;,"'`<>\\(){}\[\]$…]"""
_IN_USER_INFO = re.compile(r"""://([^\s/:@"'<>\\]*+):(?!\$\{|\[redacted\]@)([^\s/?#"<>\\]+)@""")
_USER_ALONE = re.compile(r"""://([^\s/:@"'<>\\]++)@""")
_IN_QUERY = re.compile(rf"(?:[?&#]|&amp;|\\u0026)([\w.-]{{1,60}}+)=({_VALUE}++)")
_PAIR = re.compile(rf"""(?:^|[;,]\s*)([\w.$-]++)=(?:\\*+")?({_VALUE}++)""")
_LISTS = ("cookie", "set-cookie", "sec-websocket-protocol")  # headers in which only some items are credentials
_HEADER_NAME = "|".join(
    [*_LISTS, "(?:proxy-)?authorization", "x-[a-z0-9-]{1,60}", "(?:[a-z]{1,20}-){1,4}(?:token|key|secret)"]
)
# `Authorization: Bearer x` in a log, and {"name": "Authorization", "value": "x"} in a trace.
_HEADER = re.compile(
    rf"""(?<![\w-])({_HEADER_NAME})(?:{_QUOTE})?\s*+(?::|=>|,\s*"value":)\s*+(\[?\s*{_QUOTE})?""", re.IGNORECASE
)
_HEADER_VALUE = re.compile(r"((?:bearer|basic|token) )?+([\w.~+/=:-]{4,})", re.IGNORECASE)
_LIST = re.compile(r"""(?:=\\*+"[^\s;"\\]*+\\*+"|[^\r\n"'\\])*+""")
_PROTOCOL = re.compile(rf"(?:([\w-]++)\.)?({_VALUE}++)")
_COOKIE_ATTRIBUTES = _words("path domain expires max-age samesite priority")
# `"access_token": "x"` in JSON or a logged object, and `access_token=x&…` at the start of a form.
_FIELD = re.compile(rf"(?<![\w-])([\w-]++)(?:(?:{_QUOTE})?\s*+:\s*+{_QUOTE}|=(?=[\w.%-]++&\w))(?=({_VALUE}++))")
_ISSUED = re.compile(r"(?i)(?:((?:access|refresh|auth|session|id)[_-]?token|secret|api[_-]?key)|token|jwt)$")
_URL_PATH = re.compile(r"(?:http|ws)s?://[^/?#\s]++/([^?#\s]+)")
_SETTING = re.compile(rf"""(?<![\w-])(?:--([\w-]++)[ =]|([\w-]++)(?:{_QUOTE})?\s*+[:=]\s*+)(?:{_QUOTE})?(?=(\w+))""")


class FoundCredential(NamedTuple):
    place: range
    tokens: list[str]  # what is so surely a credential that it is to be hidden wherever else it shows


def is_plain_word(value: str) -> bool:
    return value.lower() in _PLAIN_WORDS


@lru_cache(maxsize=4096)
def names_a_secret(name: str, *, any_key: bool = False) -> bool:
    """A `key` is many things, so unless `any_key` it needs a word such as `api` before it."""
    words = [_JOINED_NAME.sub(r" \1", word.lower()).split() for word in _NAME_WORD.findall(name)]
    if not (flat := [part for word in words for part in word]) or _OPEN_WORDS.intersection(flat) or name == "PWD":
        return False
    if flat[-1] in _ABOUT_WORDS:
        return flat[-2:] == ["session", "id"] and "mcp" not in flat
    is_key = "key" in flat and (any_key or not _SECRET_KEYS.isdisjoint(flat))
    return is_key or flat[-1] in _SECRET_LAST_WORDS or not _SECRET_WORDS.isdisjoint(flat)


def _is_credential(name: str, value: str) -> bool:
    """In a query or a cookie. `key=theme` and `code=404` are none."""
    if names_a_secret(name):
        return True
    if name.lower() == "key":
        return bool(_tokens(value))
    return (name == "code" or names_a_secret(name, any_key=True)) and bool(_TOKEN.fullmatch(value))


def _is_issued(name: str, value: str) -> bool:
    """In a field of data, where most values are ordinary. A `token` may be a word or a colour's name."""
    if not ((kind := _ISSUED.search(name)) and names_a_secret(name) and _TOKEN.fullmatch(value)):
        return False
    return MASK not in value and "{{" not in value and (bool(kind[1]) or _looks_random(value))


def _looks_random(value: str) -> bool:
    runs = re.findall("[A-Za-z0-9]{8,}", value)
    return any(len(run) >= _LONGER_THAN_WORDS or not (run.isalpha() or run.isdigit()) for run in runs)


def _found(match: re.Match[str], group: int) -> FoundCredential:
    return FoundCredential(range(*match.span(group)), _tokens(match[group]))


def _tokens(value: str) -> list[str]:
    return [unquote(value)] if len(value) >= _SHORTEST_LEARNT and not _WORD.fullmatch(value) else []


def in_text(text: str) -> Iterator[FoundCredential]:
    """What stands as a credential in a URL, a header or a field."""
    if "@" in text:
        yield from (_found(url, 2) for url in _IN_USER_INFO.finditer(text))
    if not ("=" in text or ":" in text) or not any(map(text.lower().__contains__, _HINTS)):
        return
    if "=" in text:
        yield from (_found(pair, 2) for pair in _IN_QUERY.finditer(text) if _is_credential(pair[1], pair[2]))
    yield from (_found(field, 2) for field in _FIELD.finditer(text) if _is_issued(field[1], field[2]))
    end = 0
    for header in _HEADER.finditer(text):
        if header.start() < end:
            continue
        if header[1].lower() in _LISTS and (line := _LIST.match(text, header.end())):
            end = line.end()
            yield from _in_list(header[1], text, *line.span())
        elif names_a_secret(header[1]) and (value := _HEADER_VALUE.match(text, header.end())):
            is_prose = not (header[2] or value[1] or re.search(r"\d", value[2]))
            yield from [] if is_prose else [FoundCredential(range(*value.span()), _header_tokens(value[0]))]


def _in_list(header: str, text: str, start: int, end: int) -> Iterator[FoundCredential]:
    if not header.lower().endswith("cookie"):  # a page can give a WebSocket no other header, so keys travel in this
        for item in _PROTOCOL.finditer(text, start, end):
            if names_a_secret(item[1] or "", any_key=True) and _tokens(item[2]):
                yield _found(item, 2)
            elif len(item[0]) >= _LONG_TOKEN and _looks_random(item[0]):
                yield _found(item, 0)
        return
    for pair in _PAIR.finditer(text[start:end]):
        name, value = pair.groups()
        is_named = _is_credential(name, value)
        if is_named or (name.lower() not in _COOKIE_ATTRIBUTES and _TOKEN.fullmatch(value)):
            place = range(start + pair.start(2), start + pair.end(2))
            yield FoundCredential(place, _tokens(value) if is_named or len(value) >= _LONG_TOKEN else [])


def _header_tokens(value: str) -> list[str]:
    scheme, _, token = value.rpartition(" ")
    tokens = [token] if _tokens(token) and MASK not in token and "${{" not in value else []
    if scheme.lower() == "basic":
        with suppress(ValueError):
            tokens += _tokens(base64.b64decode(token).decode().partition(":")[2])
    return tokens


def in_field(name: str, value: str, within: str) -> list[FoundCredential]:
    """What stands as a credential in a value of a mapping, such as `headers` or `query`, which `within` names."""
    if within == "query":
        return [FoundCredential(range(len(value)), _tokens(value))] if value and _is_credential(name, value) else []
    if name.lower() in _LISTS:
        return list(_in_list(name, value, 0, len(value)))
    if value and names_a_secret(name) and (within == "headers" or _HEADER.match(f"{name}:")):
        return [FoundCredential(range(len(value)), _header_tokens(value))]
    return [FoundCredential(range(len(value)), _tokens(value))] if _is_issued(name, value) else []


def words_as_credentials(text: str, words: set[str]) -> Iterator[range]:
    """Where one of `words` is the value of a setting such as `password: …`."""
    if any(word in text for word in words):
        for setting in _SETTING.finditer(text):
            if setting[3] in words and names_a_secret(setting[1] or setting[2], any_key=True):
                yield range(*setting.span(3))


def passwords_in(value: str) -> list[str]:
    """The credentials in a value that is a URL, a connection string or a header's."""
    parts = [value[found.place.start : found.place.stop] for found in in_text(value)]
    parts += [url[1] for url in _USER_ALONE.finditer(value) if len(url[1]) >= _LONG_TOKEN]
    parts += [pair[2] for pair in re.finditer(r"([\w]++)=([^\s;&]++)", value) if _is_credential(pair[1], pair[2])]
    if (header := _HEADER_VALUE.fullmatch(value)) and header[1]:
        parts += _header_tokens(value)
    return [*parts, *map(unquote, parts)]


def parts_of(secret: str) -> list[str]:
    """The parts of a secret that a program may show on their own."""
    if secret.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return list(_private_fields(json.loads(secret)))
    parts = passwords_in(secret)
    if url := _URL_PATH.match(secret):  # that of a webhook is all that it takes to use it
        keys = [name for name in url[1].split("/") if _looks_random(name)]
        parts += keys or ([url[1].rstrip("/")] if re.search(r"\d{5}", url[1]) else [])
    return [part for part in parts if part != secret]


def _private_fields(value: Any, name: str = "", *, in_private: bool = False) -> Iterator[str]:
    is_private = names_a_secret(name, any_key=True)
    if isinstance(value, dict):
        for key, item in value.items():
            is_jwk = "kty" in value and key in ("d", "p", "q", "dp", "dq", "qi", "k")
            yield from _private_fields(item, "private" if is_jwk else key, in_private=in_private or is_private)
    elif isinstance(value, list):
        for item in value:
            yield from _private_fields(item, name, in_private=in_private)
    elif isinstance(value, str):
        is_token = len(value) >= _LONG_TOKEN and _TOKEN.fullmatch(value) and not re.search("://|@", value)
        yield from [value] if is_private or (is_token and (in_private or not name)) else parts_of(value)
    elif is_private and type(value) is int:
        yield str(value)
