"""A terminal program that takes orders at a prompt."""

import json
import os
import signal
import sys
import termios
import time
import tty
from contextlib import contextmanager
from pathlib import Path

NOTE = Path.home() / "note.txt"


def show(text):
    os.write(1, text.encode())


@contextmanager
def raw():
    before = termios.tcgetattr(0)
    tty.setraw(0)
    yield lambda: os.read(0, 1024).decode()
    termios.tcsetattr(0, termios.TCSANOW, before)


def keys():
    with raw() as read:
        show("plain\r\n")
        got = []
        for key in iter(read, "q"):
            got.append(key)
            if key == "m":
                show("\x1b[?1h\x1b[?2004hmodes\r\n")
    Path("keys.json").write_text(json.dumps(got))


def ask():
    with raw() as read:
        show("\x1b[3;7H\x1b[6n")
        place = read()
        show("\x1b[c")
        show(f"at {place[1:]}\r\nis {read()[1:]}\r\n")


def redraw():
    for number in range(5):
        show("\x1b[?2026h\x1b[2J\x1b[H")
        time.sleep(0.02)
        show(f"ready\nround {number}\n\x1b[?2026l")


def obey(order, rest):
    match order:
        case "note":
            NOTE.write_text(rest)
            print("noted")
        case "flash":
            show("FLASH\r\x1b[Kcalm\n")
        case "meddle":
            show("\x1b]52;c;aGk=\x07\x1b]0;a title\x07meddled\n")
        case "flood":
            show("".join(f"line {number}\n" for number in range(20)))
        case "page":
            text = "the key is " + os.environ["KEY"]
            show("".join(f"{at // 14 + 1:2} {text[at : at + 14]:14}|other\n" for at in range(0, len(text), 14)))
        case "clear":
            show("\x1b[H\x1b[2Jcleared\n")
        case "blank":
            show("\x1b[H\x1b[2J")
            input()
        case "exit":
            sys.exit()
        case "keys" | "ask" | "redraw":
            globals()[order]()


if "DIE" in os.environ:
    sys.exit(os.environ["DIE"])
signal.signal(signal.SIGWINCH, lambda *_: show("{} by {}\n".format(*os.get_terminal_size())))
print("ready", NOTE.read_text() if NOTE.exists() else "")
for line in sys.stdin:
    obey(*line.strip().partition(" ")[::2])
