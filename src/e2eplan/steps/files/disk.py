"""Reads from the disk without holding up the fixtures, and without taking what cannot be read for absent."""

import asyncio
import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Gap, Reading, decoded, joined
from e2eplan.base.spec import Text
from e2eplan.base.walking import Deadline, SearchTimedOut, find, why_unreadable
from e2eplan.documents.kinds import is_document
from e2eplan.language.judgements import Missing
from e2eplan.language.patterns import checked_by
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.waiting import GRACE_SECONDS

T = TypeVar("T")
_INVALID_NAME = 123  # on Windows, where no name holds a `*` or a `?`


def _known_encoding(name: str) -> None:
    try:
        b" ".decode(name, errors="replace")
    except (LookupError, ValueError):
        raise ValueError(f"unknown encoding `{name}`; write one such as `utf-16`, `gbk` or `latin-1`") from None


Encoding = Annotated[Text, checked_by(_known_encoding)]


def deadline_of(context: StepContext) -> Deadline:
    """A last try may finish, and ends in time to give its own reason."""
    return Deadline(context.seconds_left + 0.8 * GRACE_SECONDS)


async def off_the_loop(work: Callable[[Deadline], T], context: StepContext) -> T:
    """Does `work` in a thread, which ends with the step."""
    deadline = deadline_of(context)
    try:
        return await asyncio.to_thread(work, deadline)
    finally:
        deadline.expire()


def stat_of(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        if getattr(error, "winerror", None) == _INVALID_NAME:
            return None
        raise Failure(why_unreadable(error)) from None


def read_file(path: Path) -> bytes | Missing:
    if (facts := stat_of(path)) is None:
        return Missing(f"there is no {path}", path)
    if not stat.S_ISREG(facts.st_mode):
        raise NotYet(f"{path} is no file; for a folder, use `tree`")
    if facts.st_size > limits.MESSAGE_BYTES:
        raise Failure(f"{path} is larger than {limits.MESSAGE_BYTES // 2**20} MB")
    try:
        return path.read_bytes()
    except OSError as error:
        raise NotYet(why_unreadable(error)) from None


def text_of_file(data: bytes, path: Path, encoding: str) -> Reading:
    text = decoded(data, path.name, encoding, cure="; if it is text, give its `encoding`", may_grow=True)
    if is_document(path, data):
        text.gaps = (Gap(f"{path.name} is a document, whose text is packed; read it with `file` and `as: document`"),)
    return text


def read_logs(pattern: str, encoding: str, context: StepContext, deadline: Deadline) -> Reading | Missing:
    """The text of all the files that a glob matches."""
    root = context.home if pattern.startswith("~/") else context.workspace
    matches = find(pattern.removeprefix("~/"), root, deadline)
    texts = [Reading("", (Gap(matches.unseen),))] if matches.unseen else []
    for path in matches.files:
        try:
            deadline.check(path)
        except SearchTimedOut as error:
            raise Failure(why_unreadable(error)) from None
        texts += [text_of_file(data, path, encoding)] if isinstance(data := read_file(path), bytes) else []
    if matches.unseen and not texts[1:]:
        raise NotYet(matches.unseen)
    return joined("", texts) if texts else Missing(f"no file matches {pattern}", root / pattern.removeprefix("~/"))
