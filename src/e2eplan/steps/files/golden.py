"""`golden` and `same_as`: compares a value with a file that is kept beside the plan."""

import io
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import BOM, Reading
from e2eplan.base.source import shown_path
from e2eplan.base.walking import why_unreadable
from e2eplan.evidence.covered import Covered, painted
from e2eplan.evidence.writer import write_whole
from e2eplan.language.compare import differences, text_diff
from e2eplan.language.judgements import Unfit
from e2eplan.language.matchers import Matchers
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Yields
from e2eplan.steps.files.disk import deadline_of
from e2eplan.steps.files.formats import format_of, parse, serialise
from e2eplan.steps.files.trees import Tree, byte_differences, tree_differences

CHANNEL_NOISE = 12  # of 255: what anti-aliasing may change in a pixel without its counting as different


class Picture(Covered):
    """A PNG, which is compared by its pixels."""


class Outdated(NotYet):
    """A golden file does not fit. `rewrite` makes it fit for the rest of the case, and says whether it did."""

    rewrite: Callable[[], bool]


def compare_file(step: Yields, context: StepContext, matcher: str, reading: Reading, matchers: Matchers) -> None:
    """Raises NotYet if they differ."""
    path, subject = matchers.expected(matcher), reading.value
    if matcher == "same_as":
        if not path.exists():
            raise Failure(f"there is no {shown_path(path)}")
        failure = NotYet("did not hold")
        lines = _same_as(path, reading, step.bytes_behind(subject), matchers, failure, context)
    else:
        if context.case.files.updating and (role := context.case.files.role_of(path)):
            raise Failure(f"{shown_path(path)} is {role}, which --update never replaces; name another golden file")
        failure = Outdated("did not hold")
        kept = context.case.files.rewritten.get(path, path.read_bytes() if path.exists() else None)
        stored, lines = _golden(path, kept, subject, matchers, failure, context)
        failure.rewrite = lambda: _rewrite(path, stored, matchers, context)
        if kept is None and not context.case.files.updating:
            raise Failure(f"there is no {shown_path(path)}; run with --update to write it")
    if first := list(islice(lines, 40)):
        failure.details = [f"it differs from {shown_path(path)}:", *first]
        raise failure
    if matcher == "golden" and context.case.files.updating and kept is not None:
        _reserve(path, kept, matchers, context)


def _reserve(path: Path, content: bytes, matchers: Matchers, context: StepContext) -> None:
    if other := context.case.files.reserve(path, content, matchers.at("golden")):
        cure = "give each its own golden file; in a matrix, put the cell's value into the name"
        raise Failure(f"{other} needs another value in {shown_path(path)}", [cure], matchers.at("golden"))


def _rewrite(path: Path, stored: bytes, matchers: Matchers, context: StepContext) -> bool:
    if path in context.case.files.rewritten:  # a value that never settles must fail, not be chased
        return False
    _reserve(path, stored, matchers, context)
    context.case.files.rewritten[path] = stored
    write = partial(write_whole, path, stored)
    context.case.files.write_if_passed(path, write, f"wrote {shown_path(path)}", matchers.at("golden"))
    return True


def _same_as(
    path: Path, reading: Reading, stored: bytes | None, matchers: Matchers, failure: Failure, context: StepContext
) -> Any:
    subject = reading.value
    if isinstance(subject, Tree) != path.is_dir():
        raise Failure("`same_as` compares a `tree` with a folder, and anything else with a file")
    if isinstance(subject, Tree):
        try:
            return tree_differences(Tree(path, subject.ignore, deadline_of(context)), subject)
        except OSError as error:
            raise Failure(why_unreadable(error)) from None
    if isinstance(subject, Picture):
        return _picture_differences(path, path.read_bytes(), subject, matchers.tolerance or 0, failure)
    if (kept := path.read_bytes()) == stored:
        return ()
    if not isinstance(subject, str | bytes):
        try:
            data = parse(kept.decode("utf-8-sig", errors="replace"), format_of(path) or "json", path)
        except NotYet as damaged:
            if stored is None:
                raise Unfit(damaged.message) from None
            return byte_differences(kept, stored)
        return differences(data, subject)
    if isinstance(subject, str) and any(it.whole == BOM + subject for it in reading.wider):
        subject = BOM + subject  # the text leaves it out, but it is among the bytes
    if kept == (actual := subject.encode(errors="replace") if isinstance(subject, str) else subject):
        return ()
    if stored is None and reading.gaps and kept.decode(errors="replace").endswith(reading.value):
        raise Unfit("there is no telling if it is the same: it may differ only where it could not be read")
    return byte_differences(kept, actual if stored is None else stored)


def _golden(
    path: Path, kept: bytes | None, subject: Any, matchers: Matchers, failure: Failure, context: StepContext
) -> tuple[bytes, Any]:
    """What the file should hold, and how it differs from that."""
    if isinstance(subject, Picture):
        tolerance = matchers.tolerance or 0
        return subject, ["it is new"] if kept is None else _picture_differences(path, kept, subject, tolerance, failure)
    normaliser = context.parts.normaliser()
    normalised = normaliser.normalise(dict(subject) if isinstance(subject, Tree) else subject)
    actual = context.redacted(normaliser.portable(normalised))
    kind = format_of(path) or "json"
    text = (
        actual.replace("\r\n", "\n").removesuffix("\n") + "\n" if isinstance(actual, str) else serialise(actual, kind)
    )
    if kept is None:
        return text.encode(errors="replace"), ["it is new"]
    old = io.TextIOWrapper(io.BytesIO(kept), encoding="utf-8-sig", errors="replace").read()  # any line ends
    if isinstance(actual, str):
        return text.encode(errors="replace"), text_diff(*normaliser.comparable([old.removesuffix("\n"), text[:-1]]))
    try:
        return text.encode(errors="replace"), differences(*normaliser.comparable([parse(old, kind, path), actual]))
    except NotYet as damaged:
        return text.encode(errors="replace"), [damaged.message]


def _picture_differences(path: Path, kept: bytes, png: Picture, tolerance: float, failure: Failure) -> list[str]:
    from PIL import Image, ImageChops, UnidentifiedImageError

    try:
        expected = Image.open(io.BytesIO(kept)).convert("RGB")
    except (UnidentifiedImageError, Image.DecompressionBombError):
        if isinstance(failure, Outdated):
            return ["the file is no picture"]
        raise Failure(f"{shown_path(path)} is no picture") from None
    actual = Image.open(io.BytesIO(png)).convert("RGB")
    failure.images = {"expected": painted(kept, png.areas), "actual": png}  # the file may still show the secret
    if expected.size != actual.size:
        return ["expected {} × {} pixels, got {} × {}".format(*expected.size, *actual.size)]
    red, green, blue = ImageChops.difference(expected, actual).split()
    changed = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda gap: 255 * (gap > CHANNEL_NOISE))
    count = changed.histogram()[255]
    share = count / (actual.width * actual.height)
    if share <= tolerance:
        return []
    faded = Image.blend(actual.convert("L").convert("RGB"), Image.new("RGB", actual.size, "white"), 0.7)
    faded.paste("red", mask=changed)
    faded.save(diff := io.BytesIO(), "PNG")
    failure.images["diff"] = painted(diff.getvalue(), png.areas)
    covered = ["what may show a secret is painted grey, and is compared as grey"] if png.areas else []
    return [f"{count:,} pixels differ ({share:.2%}), and {tolerance:.2%} may", *covered]
