"""From a script as it runs to the user's own functions in it."""

import re
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from e2eplan.app_code.components import COMPONENTS
from e2eplan.app_code.emptying import site_of
from e2eplan.app_code.excerpts import AT_ONCE, Excerpts
from e2eplan.app_code.finding_maps import find_map, map_address
from e2eplan.app_code.loaded import Loaded
from e2eplan.app_code.mapped import Mapped, function_of
from e2eplan.app_code.model import CoverageGap, Script, digest, source_digest
from e2eplan.app_code.own_files import OwnFiles, has_text, parts_of, path_of, read_text
from e2eplan.app_code.syntax import LineIndex, Parsed, in_units, is_script
from e2eplan.app_code.taken import Analysis, RanFunction
from e2eplan.base.memory import collected_at_the_end

_PRELOAD_WRAPPER = re.compile(r"\(function ?\(require\b[^)]*\) ?\{(?:\n  )?(.*)\}\);?\s*", re.DOTALL)
_EVALUATES_ITS_MODULES = "\\n//# sourceURL=webpack-internal:///"  # each is then a script, with a map of its own
_PAGES = (".html", ".htm")
_HEAD_CHARACTERS = 10_000  # from the start of a function to its first statements


def analyse(loaded: Loaded, files: OwnFiles, sandbox: Path) -> Analysis:
    """It has no script if this is none of the user's."""
    url, text = loaded.url, loaded.text
    if not text:
        return Analysis()
    path, file_text = _file_of(loaded, files, sandbox)
    script = Script(url=url, file=path and files.name(path), digest=digest(text), world=loaded.world)
    if path:
        script.inline = path.name.endswith(_PAGES)
        script.lead = len(in_units(text[: max(text.find(file_text), 0)]))
    elif wrapped := _PRELOAD_WRAPPER.fullmatch(text):
        script.lead = wrapped.start(1)
    shown, notes = script.file or url or "a preload", []
    if named := map_address(text, path):
        try:
            file = path or path_of(url)
            return Mapped(script.model_copy(), text, find_map(named, url, file, loaded.kept_map), files).analysis()
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "strerror", None) or error
            notes = [f"the source map of {shown} cannot be used: {cause}" + "; the built file is shown" * bool(path)]
    if _EVALUATES_ITS_MODULES in text:
        analysis = Analysis()
    elif path:
        analysis = _plain(script, text, file_text)
    else:
        written_by_the_case = (path_of(url) or Path()).is_relative_to(sandbox)
        is_a_preload = bool(_PRELOAD_WRAPPER.fullmatch(text)) or "contextBridge" in text
        is_code = is_script(address := urlsplit(url).path) and not address.endswith(COMPONENTS)  # or a part of one
        is_the_apps = is_code and not written_by_the_case if url else is_a_preload
        gaps = [CoverageGap(why=f"no file of the project holds {shown}")] if is_the_apps else []
        analysis = Analysis(gaps=gaps)
    analysis.code.notes = notes
    return analysis


def _file_of(loaded: Loaded, files: OwnFiles, sandbox: Path) -> tuple[Path | None, str]:
    """The one that it was run from, or else the project's copy of that."""
    text, ran = loaded.text.removeprefix("\ufeff"), path_of(loaded.url)
    parts = (*parts_of(loaded.url), *["index.html"] * urlsplit(loaded.url).path.endswith("/"))

    def fits(its: str) -> bool:
        if parts[-1].endswith(_PAGES):
            return text in its.replace("\r\n", "\n")
        return _is_wrapped(its, text) or _is_blanked(its, text)

    if not loaded.url:
        wrapped = _PRELOAD_WRAPPER.fullmatch(text)
        path = files.holding((wrapped[1] if wrapped else text).strip())
    else:
        is_own = ran and files.holds(ran)
        path = None if is_own else files.ending_like(parts, lambda it: has_text(it, fits), copies=True)
        if ran and not (path or ran.is_relative_to(sandbox)) and has_text(ran, fits):
            path = ran
    if path and not map_address(text, path):
        path = files.original_of(path)
    return (path, read_text(path)) if path else (None, "")


def _is_wrapped(written: str, text: str) -> bool:
    """In a renderer, Electron puts a function around each file that is required."""
    return written == text or (text.startswith("(function") and bool(written.strip()) and written in text)


def _is_blanked(written: str, text: str) -> bool:
    """Node runs TypeScript with spaces in place of its types, and its own name for the script at the end."""
    code = text.rpartition("\n\n//# sourceURL=")[0]
    return len(code) == len(written) and all(
        a == b or b.isspace() or b == ";" for a, b in zip(written, code, strict=True)
    )


def _plain(script: Script, text: str, file_text: str) -> Analysis:
    assert script.file
    script.sources, analysis, units = [script.file], Analysis(), in_units(text)
    page = file_text.replace("\r\n", "\n") if script.inline else file_text  # as HTML's parser leaves it
    shift = len(in_units(page[: page.find(text)])) if script.inline else -script.lead - text.startswith("\ufeff")
    lines, excerpts, name = LineIndex(page), Excerpts(units), script.id

    def read_from(start: int, file: str) -> None:
        parsed = Parsed(text, only=excerpts.around([(start, start + AT_ONCE + _HEAD_CHARACTERS)]))
        for span in (span for span in parsed.functions if start <= span.start < start + AT_ONCE):
            function = function_of(file, parsed, span, lines, shift)
            function.sites = [site_of(name, parsed, span)]
            analysis.code.functions[function.id] = function
            analysis.pieces.append(RanFunction(span.start, span.body_start, span.end, [function.id]))

    for start in range(script.lead, len(units), AT_ONCE):
        with collected_at_the_end():
            read_from(start, script.file)
    analysis.code.files, analysis.code.scripts = {script.file: source_digest(file_text)}, {name: script}
    return analysis
