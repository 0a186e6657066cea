"""Plans in every style are opened, changed at random and saved. Only what was changed may differ, byte for byte."""

import json
import random
import re
from pathlib import Path

import pytest

from e2eplan.authoring.recording.draft import Draft
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.source import plain_data
from e2eplan.evidence.redact import Redactor

# `@` becomes a word that only this step has, and `#` a comment or nothing.
STEPS = [
    "- click: @#",
    "-   click:   '@'#",
    '- {fill: "@", with: 007}#',
    "- { fill: @ ,with: 1.10 }#",
    "- click: {role: button,  name: @}#",
    "- fill: @#\n  with: |#\n    two\n    lines",
    "- fill:#\n    label: @#\n  with: 你好😀#",
    "- {fill: @,#\n   with: b}#",
    "-#\n  click: @#",
]
CLAIMS = [
    "- that: It shows @.#\n  expect:#\n    - visible: @#",
    "- {that: It shows @., expect: [{visible: '@'}, {console: , equals: []}]}#",
    "- that: >#\n    It shows\n    @.\n  expect: [#\n    {visible: @},#\n  ]",
]
SENTENCES = ["- Do @.#", "- 'Do @.'#", "- >#\n  Do\n  @."]


class Written:
    """A random plan, which knows the lines of each entry of its middle case."""

    def __init__(self, seed, *, todo=False):
        self.random, self.lines, self.own, self._count = random.Random(seed), [], {}, 0
        pad = self.random.choice(["", "  ", "    "])
        self._add("# The top.\napp:   {web: 'http://127.0.0.1:1'}#\ncases:#", "")
        self._add("- {id: before, what: A., why: B., how: [{click: a}], oracle: [It holds.]}#", pad)
        self._add("- id: middle#\n  What: |#\n    It works.\n  why:  'It may not.'#", pad)
        for key, forms in (("How", STEPS), ("oracle", CLAIMS)):
            self._add(f"  {key}:#", pad)
            inner = pad + self.random.choice(["  ", "    "])
            for number in range(self.random.randint(2, 4)):
                self._add(self.random.choice(["", "", "", "#"]), inner)
                form = self.random.choice(SENTENCES if todo else forms)
                word = f"{key.lower()}{number}x"
                self.own[word] = self._add(form.replace("@", word), inner)
        self._add(self.random.choice(["#", "- {id: after, what: A., why: B., how: Do it., oracle: It holds.}#"]), pad)
        end = self.random.choice(["\n", "\r\n"])
        self.text = self.random.choice(["", "\ufeff"]) + end.join(self.lines) + self.random.choice(["", end])

    def _add(self, form, indent):
        def comment(found):
            self._count += 1
            gap = "   " * bool(found.start())  # alone on its line, it would be part of a block of text above
            return self.random.choice(["", f" # note-{self._count}, [so]", f"{gap}#note-{self._count}: 'é"])

        start = len(self.lines)
        self.lines += [(indent + re.sub("#$", comment, line)).rstrip() for line in form.split("\n")]
        return range(start, len(self.lines))

    def lines_apart_from(self, words):
        return [line for at, line in enumerate(self.lines) if not any(at in self.own[word] for word in words)]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, change):
        (path := tmp_path / "plan.yaml").write_bytes(text.encode())
        draft = Draft(Redactor(), "plan.yaml", None, None, {}, "middle")
        change(draft.entries)
        wanted = [plain_data(entry.data) for entry in draft.entries]
        draft.save({"id": "middle", "what": "It works.", "why": "It may not."}, draft.entries, "", {}, Path("/none"))
        again = Draft(Redactor(), "plan.yaml", None, None, {}, "middle")
        assert [plain_data(entry.data) for entry in again.entries] == wanted
        return path.read_bytes().decode()

    return save


def word_of(entry):
    return re.search(r"(how|oracle)\dx", json.dumps(entry.data))[0]


def retyped(data, old, new):
    """As if the person had changed that word in the studio."""
    if isinstance(data, dict):
        return {key: retyped(item, old, new) for key, item in data.items()}
    if isinstance(data, list):
        return [retyped(item, old, new) for item in data]
    return data.replace(old, new) if old in str(data) else data


def assert_kept(plan, after, changed):
    lines = iter(after.removeprefix("\ufeff").splitlines())
    assert [line for line in plan.lines_apart_from(changed) if line and line not in lines] == [], after
    comments = re.compile(r"# ?note-[^\r\n]*")
    assert sorted(comments.findall(after)) == sorted(comments.findall(plan.text)), after
    assert ("\r" in plan.text) == ("\n" not in after.replace("\r\n", ""))


SEEDS = [range(25), pytest.param(range(25, 300), marks=pytest.mark.long)]


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_changed_word_is_all_that_differs(saved, seeds):
    for plan in map(Written, seeds):
        folded = [line.strip(" .") for line in plan.lines]  # a block of text that changes is written anew
        word = plan.random.choice([*(word for word in plan.own if word not in folded), "nothing"])

        def change(entries, word=word):
            entries[:] = [Entry(retyped(it.data, word, "other"), it.is_check) for it in entries]

        assert saved(plan.text, change) == plan.text.replace(word, "other")


@pytest.mark.parametrize("seeds", SEEDS)
def test_every_comment_and_every_other_line_stays(saved, seeds):
    for plan in map(Written, seeds):
        changed = set()

        def change(entries, chance=plan.random, changed=changed):
            steps, claims = ([it for it in entries if it.is_check == kind] for kind in (False, True))
            for part in (steps, claims):
                entry = chance.choice(part)
                changed.add(word_of(entry))
                rest = {key: it for key, it in entry.data.items() if key not in ("fill", "click", "with")}
                match chance.choice(["remove", "option", "rewrite", "add"]):
                    case "remove":
                        part.remove(entry)
                    case "option":
                        entry.data = {**entry.data, "within": "3s"}
                    case "rewrite" if entry.is_check:
                        entry.data = rest | {"expect": read_value("[{text: a, equals: 'b, c'}, {visible: d}]")}
                    case "rewrite":
                        entry.data = {"hover": {"role": "link", "name": f"{word_of(entry)}, #1"}}
                    case "add":
                        new = {"that": "More.", "expect": [{"visible": "e"}]} if entry.is_check else {"reload": None}
                        part.insert(chance.randint(0, len(part)), Entry(new, entry.is_check))
            entries[:] = steps + claims

        assert_kept(plan, saved(plan.text, change), changed)


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_moved_entry_takes_its_lines_along(saved, seeds):
    for plan in map(Written, seeds):

        def change(entries, at=plan.random.choice([0, -2])):  # noqa: B008
            entries[at], entries[at + 1] = entries[at + 1], entries[at]

        assert sorted(saved(plan.text, change).splitlines()) == sorted(plan.text.splitlines())


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_todo_case_keeps_its_comments_as_it_is_filled_in(saved, seeds):
    for plan in (Written(seed, todo=True) for seed in seeds):
        assert saved(plan.text, lambda _: None) == plan.text

        def change(entries):
            claims = [Entry(it.data | {"expect": [{"visible": "a"}]}, True) for it in entries]
            entries[:] = [Entry({"click": "b"}), *claims]

        assert_kept(plan, after := saved(plan.text, change), plan.own)
        for word in plan.own:
            if comment := re.search(rf"Do {word}\.'?( +# ?note.*)", plan.text):
                assert f"{word}.{comment[1].rstrip()}" in after
