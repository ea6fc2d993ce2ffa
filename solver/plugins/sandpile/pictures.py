"""PNG pictures of a pile, and GIFs of its toppling."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from solver.plugins.sandpile.arrays import Array

# Heights 0 to 3 grow lighter, so they stay apart in grey. Cells about to topple glow red.
HEIGHT_COLOURS = ["#16213e", "#1f7a8c", "#e9a53f", "#fdf0d5"]
_HEIGHTS = [*HEIGHT_COLOURS, "#ef476f", "#d81e5b", "#a4133c"]
_UNSTABLE_FROM = [4, 8, 16]
_PAPER, _DARK_INK, _LIGHT_INK = range(len(_HEIGHTS), len(_HEIGHTS) + 3)
_PALETTE = bytes.fromhex("".join([*_HEIGHTS, "#0b1021", "#16213e", "#fdf0d5"]).replace("#", ""))
_PNG_PIXELS, _GIF_PIXELS = 1024, 640
_PREVIEW_PIXELS, _PREVIEW_CELL, _THINNEST_PREVIEW = 512, 48, 8
_LARGEST_CELL = 96
_LABELLED_CELL = 32  # from this many pixels a cell is a tile with its number on it
_TALLEST_LABEL = 99


def png(grid: Array) -> bytes:
    return encoded(_drawn(grid, _PNG_PIXELS), format="PNG")


def preview(grid: Array) -> bytes:
    """Draw a PNG for a notebook. In a large grid, a pixel has the mean colour of its cells."""
    image = _drawn(grid, min(_PREVIEW_PIXELS, _PREVIEW_CELL * max(grid.shape)))
    shrink = max(1, max(grid.shape) / _PREVIEW_PIXELS)
    width, height = (max(_THINNEST_PREVIEW, round(side / shrink)) for side in image.size)
    if (width, height) != image.size:
        image = image.convert("RGB").resize((width, height), Image.Resampling.BOX).quantize(32)
    return encoded(image, format="PNG")


def gif(frames: Sequence[Array]) -> bytes:
    first, *rest = (_drawn(frame, _GIF_PIXELS) for frame in frames)
    pause = min(600, max(50, 6000 // len(frames)))  # milliseconds
    pauses = [*[pause] * len(rest), 2500]
    return encoded(
        first,
        format="GIF",
        save_all=True,
        append_images=rest,
        duration=pauses if rest else pause,
        loop=0,
        optimize=False,
    )


def encoded(image: Image.Image, **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, **options)
    return stream.getvalue()


def _drawn(grid: Array, pixels: int) -> Image.Image:
    """Draw the grid about `pixels` wide. Each cell takes a whole number of them, at least one."""
    side = max(1, min(_LARGEST_CELL, pixels // max(grid.shape)))
    if side < _LABELLED_CELL:
        colours = _colour_of(np.arange(256))[grid]
        picture = colours.repeat(side, axis=0).repeat(side, axis=1)
    else:
        tiles = {height: _tile(height, side) for height in np.unique(grid).tolist()}
        picture = np.block([[tiles[height] for height in row] for row in grid.tolist()])
        picture = np.pad(picture, side // 8, constant_values=_PAPER)
    image = Image.fromarray(np.ascontiguousarray(picture))
    image.putpalette(_PALETTE)
    return image


def _colour_of(heights: Array) -> Array:
    above = np.searchsorted(_UNSTABLE_FROM, heights, side="right")
    colours: Array = (np.minimum(heights, 3) + above).astype(np.uint8)
    return colours


def _tile(height: int, side: int) -> Array:
    tile = Image.new("L", (side, side), _PAPER)
    pen, gap = ImageDraw.Draw(tile), side // 24
    pen.fontmode = "1"  # pixels are palette indices, which cannot be blended
    box = gap, gap, side - 1 - gap, side - 1 - gap
    pen.rounded_rectangle(box, side // 8, fill=int(_colour_of(np.array(height))))
    pen.text(
        (side / 2, side / 2),
        str(height) if height <= _TALLEST_LABEL else f"{_TALLEST_LABEL}+",
        fill=_DARK_INK if height in (2, 3) else _LIGHT_INK,
        font=ImageFont.load_default(0.44 * side),
        anchor="mm",
    )
    return np.asarray(tile)
