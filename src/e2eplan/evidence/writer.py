"""The one way into a case's evidence folder. Everything that passes is redacted and capped."""

import errno
import itertools
import json
import os
import re
import sys
import time
import zipfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from e2eplan.evidence.records import CaseResult
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.snapshots import scrubbed_trace
from e2eplan.evidence.spellings import spellings
from e2eplan.evidence.written import add_to_list

HEAD_BYTES = 4 * 2**20
TAIL_BYTES = 1 * 2**20
VALUE_CHARACTERS = 256 * 2**10
TRACE_BYTES = 512 * 2**20
_LINE_BYTES = 2**16  # a longer line of output is written in pieces
_CREDENTIAL_BYTES = 2**12  # a header with its token
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)")  # whatever suffix follows
_READER_SECONDS = 2
_SHORTEST_LATE = 8


def file_name(text: str) -> str:
    """`text` as one part of a path that any system accepts."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", text).strip(". ")[:80].rstrip(". ") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def to_json(value: Any, indent: int | None = None) -> bytes:
    # backslashreplace spells a lone surrogate just as JSON does.
    return json.dumps(value, ensure_ascii=False, default=str, indent=indent).encode(errors="backslashreplace")


def write_whole(path: Path, data: bytes) -> None:
    """Replaces a file in one move, so that a reader never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        _replace_when_free(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace_when_free(draft: Path, path: Path) -> None:
    """Windows refuses while anyone has the file open, as an editor or a virus scanner does for a moment."""
    deadline = time.monotonic() + _READER_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(0.02)
    return os.replace(draft, path)


def save_result(result: CaseResult, run_folder: Path) -> None:
    """`result` must be redacted already."""
    write_whole(run_folder / result.folder / "result.json", to_json(result.model_dump(), indent=2) + b"\n")


def capped(value: Any) -> Any:
    if isinstance(value, str) and len(value) > VALUE_CHARACTERS:
        half = VALUE_CHARACTERS // 2
        return f"{value[:half]}[… {len(value) - 2 * half:,} characters left out …]{value[-half:]}"
    if isinstance(value, dict):
        return {key: capped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [capped(item) for item in value]
    return value


class _CappedFile:
    """Writes its head as it comes, and at the end the tail."""

    def __init__(self, path: Path, clean: Callable[[bytes], bytes], gap: Callable[[int], bytes]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file: BinaryIO = path.open("ab", buffering=0)
        self._clean = clean
        self._gap = gap
        self._room = HEAD_BYTES
        self.size = 0
        self._tail: deque[bytes] = deque()
        self._tail_size = 0
        self._dropped = 0

    def write(self, data: bytes) -> None:
        if self._room > 0:
            self._room -= len(data)
            self._write_all(self._clean(data))
            return
        if not data:
            return
        self._tail.append(data)
        self._tail_size += len(data)
        while self._tail_size - len(self._tail[0]) >= TAIL_BYTES:
            size = len(self._tail.popleft())
            self._tail_size -= size
            self._dropped += size

    def _write_all(self, data: bytes) -> None:
        while data:  # a disk that is filling up takes a part, and complains only at the next write
            written = self._file.write(data)
            self.size, data = self.size + written, data[written:]

    def close(self) -> None:
        with self._file:
            self._write_all((self._gap(self._dropped) if self._dropped else b"") + self._clean(b"".join(self._tail)))


class CaseEvidence:
    """A write that fails, as on a full disk, is remembered in `error` instead of breaking whatever was being logged."""

    def __init__(self, folder: Path, redactor: Redactor) -> None:
        self.folder = folder
        self.redactor = redactor
        self.error: OSError | None = None
        self._known_at_first = redactor.count
        self._files: dict[str, _CappedFile] = {}
        self._unfinished: dict[str, bytes] = {}
        self._parts: dict[str, CaseEvidence] = {}
        self._is_closed = False  # a reused app goes on talking after its case

    @property
    def learnt(self) -> list[str]:
        """The secrets that were not known when the case began."""
        return self.redactor.since(self._known_at_first)

    def part(self, folder: str) -> "CaseEvidence":
        """The evidence of one of several apps. It is closed with this."""
        if folder not in self._parts:
            self._parts[folder] = CaseEvidence(self.folder / folder, self.redactor)
            self._parts[folder]._is_closed = self._is_closed
        return self._parts[folder]

    def _listed(self, name: str) -> Path:
        """The path of a file that is about to be made, which a later run may then remove."""
        add_to_list(self.folder, name)
        return self.folder / name

    def record(self, name: str, entry: dict[str, Any]) -> None:
        """Appends to a JSONL file, with the time unless the entry has one. It is in the file on return."""
        entry = capped(self.redactor.data({"time": round(time.time(), 4), **entry}))
        if len(line := to_json(entry) + b"\n") > HEAD_BYTES:
            line = to_json({"time": entry["time"], "summary": entry.get("summary"), "left_out": len(line)}) + b"\n"
        self._append(name, line, bytes, lambda size: to_json({"summary": f"{size:,} bytes left out"}) + b"\n")

    def log(self, name: str, chunk: bytes) -> None:
        """Appends raw output, in pieces that are cut where no secret is."""
        data = self._unfinished.get(name, b"") + chunk
        cut = data.rfind(b"\n") + 1
        reach = self.redactor.longest + _CREDENTIAL_BYTES
        while cut and len(data) - cut <= _LINE_BYTES + 4 * reach and (begun := self.redactor.begun(data, cut)):
            cut = data.rfind(b"\n", 0, cut - begun) + 1
        if len(data) - cut > _LINE_BYTES + 4 * reach:
            cut = self._between_secrets(data, reach)
        self._unfinished[name] = data[cut:]
        self._log(name, data[:cut])

    def _between_secrets(self, data: bytes, reach: int) -> int:
        """A place near the end at which both sides, redacted apart, read as they do together."""
        clean, start = self.redactor.bytes, len(data) - 4 * reach
        whole = clean(data[start:])
        places = range(len(data) - reach, start + reach, -1)
        return next((at for at in places if clean(data[start:at]) + clean(data[at:]) == whole), 0)

    def _log(self, name: str, data: bytes) -> None:
        self._append(name, data, self._clean_output, lambda size: f"\n[… {size:,} bytes left out …]\n".encode())

    def _clean_output(self, data: bytes) -> bytes:
        self.redactor.learn(data.decode(errors="replace"))
        return self.redactor.bytes(data)

    def _append(self, name: str, data: bytes, clean: Callable[[bytes], bytes], gap: Callable[[int], bytes]) -> None:
        if self._is_closed:
            return
        try:
            if name not in self._files:
                self._files[name] = _CappedFile(self._listed(name), clean, gap)
            self._files[name].write(data)
        except OSError as error:
            self.error = error

    def size(self, name: str) -> int:
        return self._files[name].size if name in self._files else 0

    def touch(self, name: str) -> None:
        """Makes a journal exist even if nothing is ever recorded in it."""
        try:
            (path := self._listed(name)).parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        except OSError as error:
            self.error = error

    def save_image(self, stem: str, image: bytes, suffix: str = "png") -> str:
        """Saves it under a name that is still free, and returns that."""
        names = (f"{stem}{f'-{number}' * (number > 1)}.{suffix}" for number in itertools.count(1))
        name = next(name for name in names if not (self.folder / name).exists())
        self._save(name, image)
        return name

    def _save(self, name: str, data: bytes) -> None:
        try:
            write_whole(self._listed(name), data)
        except OSError as error:
            self.error = error

    def save_trace(self, name: str, source: Path) -> bool:
        """Copies a trace with every member scrubbed. One that cannot be scrubbed is not kept."""
        target = self.folder / name
        try:
            with (
                zipfile.ZipFile(source) as raw,
                zipfile.ZipFile(self._listed(name), "w", zipfile.ZIP_DEFLATED) as clean,
            ):
                if sum(member.file_size for member in raw.infolist()) > TRACE_BYTES:
                    raise zipfile.LargeZipFile
                # Requests and replies come first, as they tell which tokens are credentials.
                for member in sorted(raw.namelist(), key=lambda member: not member.endswith((".network", ".json"))):
                    clean.writestr(member, scrubbed_trace(member, raw.read(member), self.redactor))
        except (OSError, zipfile.BadZipFile, zipfile.LargeZipFile, ValueError, LookupError, RecursionError) as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                self.error = error
            with suppress(OSError):
                target.unlink()
            return False
        return True

    def close(self) -> None:
        for part in self._parts.values():
            part.close()
            self.error = self.error or part.error
        for name, rest in self._unfinished.items():
            self._log(name, rest)
        late = sorted({text for secret in self.learnt for text in spellings(secret)}, key=len, reverse=True)
        for name, file in self._files.items():
            try:
                file.close()
                _star_out(self.folder / name, late)
            except OSError as error:
                self.error = error
        self._unfinished.clear()
        self._files.clear()
        self._is_closed = True


def _star_out(path: Path, late: list[str]) -> None:
    """Hides tokens that were written before they were known to be credentials. Offsets into the file stay right."""
    if late:
        clean = written = path.read_bytes()
        for spelling in (text.encode(errors="replace") for text in late):
            if len(spelling) >= _SHORTEST_LATE and not spelling.replace(b".", b"").isdigit():  # JSON must stay valid
                clean = clean.replace(spelling, b"*" * len(spelling))
        if clean != written:
            write_whole(path, clean)
