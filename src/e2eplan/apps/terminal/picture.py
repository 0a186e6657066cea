"""Draws a screen."""

import io
from contextlib import suppress
from functools import cache

from PIL import Image, ImageDraw, ImageFont
from wcwidth import wcwidth

from e2eplan.apps.terminal.colours import PAPER, colours_of
from e2eplan.apps.terminal.grid import Row

_SIZE, _WIDTH, _HEIGHT = 15, 9, 18
_NARROW = ("DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "Menlo.ttc", "consola.ttf")
_WIDE = ("NotoSansCJK-Regular.ttc", "Hiragino Sans GB.ttc", "msyh.ttc", *_NARROW)


@cache
def _font(*, wide: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _WIDE if wide else _NARROW:
        with suppress(OSError):
            return ImageFont.truetype(name, _SIZE)
    return ImageFont.load_default(_SIZE)


def picture_of(rows: list[Row]) -> bytes:
    image = Image.new("RGB", (len(rows[0]) * _WIDTH, len(rows) * _HEIGHT), f"#{PAPER}")
    pen = ImageDraw.Draw(image)
    cells = [(x * _WIDTH, y * _HEIGHT, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    for left, top, cell in cells:
        pen.rectangle((left, top, left + _WIDTH - 1, top + _HEIGHT - 1), colours_of(cell)[1])
    for left, top, cell in cells:
        if cell.data.strip():
            font = _font(wide=wcwidth(cell.data[0]) == 2)
            pen.text((left, top + _SIZE - 1), cell.data, colours_of(cell)[0], font, anchor="ls")
    image.save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()
