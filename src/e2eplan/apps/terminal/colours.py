"""The colours that a cell is shown in."""

from pyte.screens import Char

INK, PAPER = "e5e5e5", "000000"
_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_DIM = ("000000", "cd3131", "0dbc79", "e5e510", "2472c8", "bc3fbc", "11a8cd", "e5e5e5")
_BRIGHT = ("666666", "f14c4c", "23d18b", "f5f543", "3b8eea", "d670d6", "29b8db", "ffffff")
_NAMED = dict(zip((*_NAMES, *(f"bright{name}" for name in _NAMES)), _DIM + _BRIGHT, strict=True))


def _rgb(colour: str, default: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(_NAMED.get(colour) or (colour if len(colour) == 6 else default)))


def colours_of(cell: Char) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Those of its text and of its background."""
    ink, paper = _rgb(cell.fg, INK), _rgb(cell.bg, PAPER)
    return (paper, ink) if cell.reverse else (ink, paper)
