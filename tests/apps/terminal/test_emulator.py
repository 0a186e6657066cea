"""What a program's output makes of the screen, however it is cut into pieces."""

import asyncio
import random

import pytest

from e2eplan.apps.terminal.emulator import Emulator
from e2eplan.apps.terminal.frames import Frames
from e2eplan.apps.terminal.grid import text_of
from e2eplan.apps.terminal.picture import picture_of
from e2eplan.base import limits
from e2eplan.base.errors import Blocked

SCREENS = {
    "keyboard protocols": ("a\x1b[>1u\x1b[<u\x1b[=1;1u\x1b[?u\x1b[>4;2m\x1b[2 qb", "ab"),
    "colours with colons": ("a\x1b[4:3m\x1b[38:2::1:2:3mb", "ab"),
    "links and pictures": ("\x1b]8;;http://x\x1b\\a\x1b]8;;\x07\x1bPq" + "#" * 4200 + "\x1b\\\x1b_G1\x1b\\b", "ab"),
    "emoji": ("⚠\ufe0f a\u200db", "⚠\ufe0f a\u200db"),
    "a wide character at the edge": ("123456789好", "123456789\n好"),
    "the alternate screen": ("a\x1b[?1049h\x1b[Hother\r\n\x1b[?1049lb", "ab"),
    "scrolling a region": ("1\r\n2\r\n3\r\n4\x1b[2;3r\x1b[S", "1\n3\n\n4"),
    "scrolling down": ("1\r\n2\x1b[T", "\n1\n2"),
    "a line feed below the region": ("\x1b[1;2r\x1b[3Ha\r\nb", "\n\na\nb"),
    "deleting a line above an empty one": ("1\x1b[M", ""),
    "clearing what has scrolled off": ("a\x1b[3J", "a"),
    "restoring the cursor twice": ("a\x1b7b\x1b8c\x1b[ud", "ad"),
    "concealed text": ("a\x1b[1;8m好\x1b[28mb\x1b[8mc\x1b[md\x1b[38;5;8me", "a  b de"),
    "repeating": ("-\x1b[3b", "----"),
    "lines": ("\x1b(0lqk\x1b(Bq", "┌─┐q"),
}


@pytest.mark.parametrize(("output", "screen"), SCREENS.values(), ids=SCREENS)
@pytest.mark.parametrize("piece", [1, 4096])
def test_the_screen(output, screen, piece):
    emulator, data = Emulator((10, 4), print, print), output.encode()
    for start in range(0, len(data), piece):
        emulator.feed(data[start : start + piece])
    assert text_of(emulator.grid.rows()) == screen


def test_questions_are_answered():
    answers = []
    emulator = Emulator((10, 4), answers.append, print)
    emulator.feed(b"0123456789\x1b[6n\x1b[>c\x1b]11;?\x07\x1b[18t\x1b[?2026$p\x1b[?9999$p")
    assert "".join(answers).split("\x1b")[1:] == [
        *("[1;10R", "[>1;10;0c", "]11;rgb:0000/0000/0000", "\\", "[8;4;10t", "[?2026;2$y", "[?9999;0$y")
    ]


def test_no_output_breaks_it_or_leaves_a_control_character_on_the_screen():
    chance = random.Random(1)
    parts = [
        *(["\x1b["] * 12),
        *"\x1b\x1b\r\n\b\t\x07\x9b;;?0123456好\u0301@ABCDHJKLMPSTXbdghlmnr78c#(",
        "38;2;999",
        "?6",
        "?3",
    ]
    emulator = Emulator((10, 4), len, list)
    emulator.grid.before_loss = list
    for _ in range(1500):
        emulator.feed("".join(chance.choices(parts, k=12)).encode())
        assert text_of(emulator.grid.rows()).replace("\n", "").isprintable()
        assert emulator.grid.columns == 10
    assert picture_of(emulator.grid.rows()).startswith(b"\x89PNG")


def watched(output):
    async def run():
        frames = Frames((10, 3), print, lambda *_: None)
        watch = frames.watch()
        frames.feed(output.encode())
        await frames.drawn()
        return [screen.value for screen in watch.screens()]

    return asyncio.run(run())


@pytest.mark.parametrize(
    "removal",
    ["\rgone", "\r\x1b[K", "\x1b[2J", "\r\x1b[4X", "\r\x1b[4P", "\x1b[M", "\n\n\n", "\x1bc", "\x1b[?1049h", "\x1b[3T"],
)
def test_a_watch_sees_text_that_goes_in_the_same_write(removal):
    *earlier, last = watched(f"WORD{removal}!")
    assert "WORD" in earlier and "WORD" not in last


def test_a_watch_sees_no_half_drawn_screen():
    assert watched("a\x1b[K\r\nb\x1b[K\x1b[2J\x1b[Hc\x1b[K\r\nd") == ["", "a\nb", "c\nd"]
    assert watched("\x1b[?2026hdraft\r\x1b[Kfinal\x1b[?2026l") == ["", "final"]


def test_a_watch_that_cannot_keep_every_screen_says_so(monkeypatch):
    monkeypatch.setattr(limits, "WATCHED_CHARACTERS", 1000)
    with pytest.raises(Blocked, match="screens that this watch can keep"):
        watched("".join(f"\r{number}" for number in range(50)))
