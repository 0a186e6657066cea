"""A picture in which secrets have been painted over."""

import io
from collections.abc import Sequence

Pixels = tuple[int, int, int, int]  # left, top, right, bottom

_COLOUR = (64, 64, 64)


class Covered(bytes):
    areas: Sequence[Pixels] = ()
    is_blank = False  # all of it is painted over


def painted(picture: bytes, areas: Sequence[Pixels]) -> Covered:
    """The picture in its own format, or as a PNG if that is not JPEG."""
    if not areas:
        return Covered(picture)
    from PIL import Image

    source = Image.open(io.BytesIO(picture))
    width, height = source.size
    inside = [(max(left, 0), max(top, 0), min(right, width), min(bottom, height)) for left, top, right, bottom in areas]
    if not (inside := [area for area in inside if area[0] < area[2] and area[1] < area[3]]):
        return Covered(picture)
    image = source.convert("RGB")
    for area in inside:
        image.paste(_COLOUR, area)
    image.save(saved := io.BytesIO(), "JPEG" if source.format == "JPEG" else "PNG", compress_level=1)
    covered = Covered(saved.getvalue())
    covered.areas, covered.is_blank = inside, image.getcolors(1) == [(width * height, _COLOUR)]
    return covered
