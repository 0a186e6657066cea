"""What a probe yields: a value, and what of it could not be read."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, unquote_plus

from e2eplan.base.errors import NotYet

KEPT_OUTPUT = 2**20
BOM, UNDECODED = "\ufeff", "\ufffd"
_NOT_IN_TEXT = {*map(chr, range(32))} - {*"\a\b\t\n\v\f\r\x1b"}
_NUL_ENDED = re.compile(r"(?:[^\x00-\x08\x0e-\x1f]{2,}+\x00)++")  # as `find -print0` writes its names
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')


class Gap(NamedTuple):
    """Something that could not be read, so that a check for absence cannot tell."""

    why: str
    # The runner did not watch all the time; or what it read is an error, a blank screen or the like.
    kind: Literal["unread", "unwatched", "no answer"] = "unread"
    # With `content` there may be more than was read. With `entries` a list may lack some, but each is whole.
    # With `value`, what is there only stands in for it, so even what is found in it proves nothing.
    # With `answer`, it is an error that was read whole, so what it says is sure, and only what it leaves out is not.
    lacks: Literal["content", "entries", "value", "answer"] = "content"
    may_be: Callable[[Any], bool] | None = None  # whether the whole could be this value, where the reader knows

    def derived(self) -> "Gap":
        """The gap of what is computed from the value. An entry that a history lacks can change that altogether."""
        return Gap(self.why, self.kind, "value" if self.lacks == "value" or self.kind == "unwatched" else "content")


class WiderView(NamedTuple):
    """What the probe would yield in another place, such as a frame. What is to be absent must be absent there too."""

    reading: "Reading"
    where: str  # as in "in a frame"
    cure: str = ""  # how a plan says that it means only the probe's own value
    is_alike: bool = False  # its entries are of the same kind as the probe's own, so `every` speaks of them too


class WiderText(NamedTuple):
    """Another way to read a text, in which a check for absence searches too."""

    shown: str
    whole: str
    gaps: tuple[Gap, ...] = ()
    is_preview: bool = False  # as a console gives of an object
    columns: int = 0  # of a terminal, whose wrapped lines are in one piece in the `whole`


@dataclass(slots=True)
class Reading:
    """`value` is plain data. A gap stands where it is: in the reading itself, or in one of its `parts`."""

    value: Any
    gaps: tuple[Gap, ...] = ()
    wider: tuple[WiderText, ...] = ()
    parts: Mapping[Any, "Reading"] = field(default_factory=dict)  # by key or index; only those that are not plain
    views: tuple[WiderView, ...] = ()

    @property
    def is_plain(self) -> bool:
        return not (self.gaps or self.wider or self.parts or self.views)

    @property
    def lean(self) -> Any:
        """The bare value, if that says it all."""
        return self.value if self.is_plain else self

    def lacking(self, *gaps: Gap) -> "Reading":
        return replace(self, gaps=tuple(dict.fromkeys(self.gaps + gaps))) if gaps else self

    def with_views(self, views: Iterable[WiderView]) -> "Reading":
        return replace(self, views=tuple(views))

    def in_each_view(self, work: Callable[["Reading"], "Reading"]) -> Iterator[WiderView]:
        for view in self.views:
            with suppress(NotYet):  # what is asked for is not there
                yield view._replace(reading=work(view.reading))

    def part(self, key: Any) -> "Reading":
        """A field or an item. It has the gaps of its owner, unless that is a list which only lacks other entries."""
        value = self.value[key]
        own = Reading(value, it.gaps, it.wider, it.parts, it.views) if (it := self.parts.get(key)) else Reading(value)
        if not self.gaps:
            return own
        if isinstance(self.value, dict):
            return own.lacking(*self.gaps)
        return own.lacking(*(gap for gap in self.gaps if gap.lacks != "entries"))

    def at_index(self, index: int) -> "Reading":
        """An entry that is lacking may have had this place, unless it would have come after the end."""
        gaps = (gap.derived() for gap in self.gaps if gap.kind != "no answer")
        return self.part(index % len(self.value)).lacking(*gaps)

    def items(self) -> Iterator["Reading"]:
        return map(self.part, self.value if isinstance(self.value, dict) else range(len(self.value)))

    def throughout(self) -> Iterator["Reading"]:
        yield self
        for part in self.parts.values():
            yield from part.throughout()

    @property
    def all_gaps(self) -> list[Gap]:
        return [gap for part in self.throughout() for gap in part.gaps]


class ViewEntry(dict[str, Any]):
    """An entry of a fixture's view, such as a request. Code sees its plain values, and a probe their gaps too."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.parts: dict[str, Reading] = {}
        self.put(**fields)

    def put(self, /, **fields: Any) -> None:
        """Each may be a reading."""
        given = gathered(fields)
        self.update(given.value)
        self.parts = {key: part for key, part in self.parts.items() if key not in fields} | dict(given.parts)


def reading_of(value: Any) -> Reading:
    """A plain value is a whole reading."""
    if isinstance(value, ViewEntry):
        return Reading(dict(value), parts=value.parts)
    return value if isinstance(value, Reading) else Reading(value)


def value_of(value: Any) -> Any:
    return value.value if isinstance(value, Reading) else value


def gathered(value: Any, depth: float = 1) -> Reading:
    """The reading of a list or a mapping that holds readings, down to `depth`."""
    if not depth or type(value) not in (list, dict):
        return reading_of(value)
    plain, parts = value.copy(), {}
    opened = (Reading, list, dict) if depth > 1 else Reading
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        # Most entries are whole, and a wait goes through them on each try.
        if item.parts if isinstance(item, ViewEntry) else isinstance(item, opened):
            plain[key] = (part := gathered(item, depth - 1)).value
            if not part.is_plain:
                parts[key] = part
    return Reading(plain, parts=parts)


def derived(value: Any, sources: Iterable[Reading]) -> Reading:
    """What is computed from readings has all of their gaps, wherever those were."""
    parts = [part for source in sources for part in source.throughout()]
    gaps = dict.fromkeys(gap.derived() for part in parts for gap in part.gaps)
    return Reading(value, tuple(gaps), tuple(wider for part in parts for wider in part.wider))


def history(name: str, value: Any, gap: str | None) -> Reading:
    """A part of a history proves that something did happen. It never proves that nothing else did."""
    return reading_of(value).lacking(*[Gap(f"`{name}` is incomplete: {gap}", "unwatched", "entries")] * bool(gap))


def in_place_of_an_answer(value: Any, why: str) -> Reading:
    return reading_of(value).lacking(Gap(why, "no answer", "answer"))


def joined(separator: str, texts: Sequence[Reading]) -> Reading:
    return derived(separator.join(text.value for text in texts), texts)


def decoded(
    data: bytes | bytearray, name: str, encoding: str = "utf-8", *, cure: str = "", may_grow: bool = False
) -> Reading:
    """Bytes that do not decode are a gap. In what `may_grow`, the last character may be half written."""
    try:
        whole, tail = data.decode(encoding), b""
    except UnicodeDecodeError as error:
        whole, tail = data.decode(encoding, errors="replace"), bytes(data[error.start :])
        if error.end < len(data) or not may_grow:
            return Reading(whole.removeprefix(BOM), (Gap(f"{name} is not {encoding.upper()} text{cure}"),))
    text = whole.removeprefix(BOM)
    reading = Reading(text, wider=(WiderText(text, whole),) if whole.startswith(BOM) else ())
    if any(it in text for it in _NOT_IN_TEXT) and not _NUL_ENDED.fullmatch(text):  # UTF-16 is often valid UTF-8 too
        reading.gaps = (Gap(f"{name} has control bytes, so it may not be {encoding.upper()} text{cure}"),)
    return unfinished(reading, tail)


def unfinished(text: Reading, tail: bytes) -> Reading:
    """Bytes at the end that look like half a character may be a whole one, as the `é` of Latin-1 is."""
    if not tail:
        return text
    finished = text.value.removesuffix(UNDECODED) + tail.decode("latin-1")
    return Reading(text.value, text.gaps, (*text.wider, WiderText(text.value, finished)))


def where_undecoded(value: Any, gaps: tuple[Gap, ...]) -> Reading:
    """For data that was parsed from a text with these gaps. Each goes to the parts that hold such bytes."""
    if isinstance(value, list):
        return gathered([where_undecoded(item, gaps) for item in value])
    if isinstance(value, dict):
        fields = gathered({key: where_undecoded(item, gaps) for key, item in value.items()})
        return fields.lacking(*gaps) if any(UNDECODED in str(key) for key in value) else fields
    return Reading(value, gaps if UNDECODED in str(value) else ())


def in_hex(data: bytes, name: str) -> Reading:
    """A check for absence searches the bytes' text too."""
    shown, text = data.hex(), decoded(data, name)
    wholes = [text.value, *(it.whole for it in text.wider)]
    return Reading(shown, wider=tuple(WiderText(shown, whole, text.gaps) for whole in wholes))


def body_fields(data: bytes | bytearray, encoding: str = "utf-8") -> dict[str, Reading]:
    """A message's body as text, and as JSON, which is null if it is none."""
    text = decoded(data, "the body", encoding)
    for source, gaps in ((data, ()), (text.value, text.gaps)):
        with suppress(ValueError, RecursionError):
            return {"json": Reading(json.loads(source), gaps), "body": unescaped(text)}
    return {"json": Reading(None), "body": text}


def unescaped(text: Reading) -> Reading:
    """JSON writes `"`, `é` or a line break as an escape, in which a check for absence would not find it."""
    wholes = [text.value]
    for _ in range(2):  # a tool call's arguments are JSON within JSON
        wholes.append(_ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), wholes[-1]))
    return _also_read_as(text, wholes)


def url_decoded(text: Reading) -> Reading:
    """An address or a form writes `a b@c` as `a+b%40c`, in which a check for absence would not find it."""
    return _also_read_as(text, (decode(text.value) for decode in (unquote_plus, unquote)))


def _also_read_as(text: Reading, wholes: Iterable[str]) -> Reading:
    others = (WiderText(text.value, it) for it in dict.fromkeys(wholes) if it != text.value)
    return replace(text, wider=(*text.wider, *others))


def last_megabyte(output: bytearray) -> Reading:
    """Of what a process printed. Whoever trims `output` leaves more than that, so that the loss shows."""
    text = decoded(output[-KEPT_OUTPUT:], "the output", may_grow=True)
    if len(output) > KEPT_OUTPUT:
        text.gaps = (Gap("only the last megabyte of the output is kept"),)
    return text
