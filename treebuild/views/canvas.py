"""Text, boxes and lines on a page measured in points, written as SVG or PNG by matplotlib."""

import io
import math
import unicodedata
import warnings
from typing import Any, Literal

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from treebuild.text import printable

ImageFormat = Literal["svg", "png"]

# It comes with matplotlib. Other monospaced fonts, which an SVG viewer may use, are as wide.
_FONT = "DejaVu Sans Mono"
# DejaVu Sans adds Hebrew, which matplotlib sets from right to left only since 3.11.
_FONTS = [_FONT, "DejaVu Sans"] if matplotlib.__version_info__[:2] >= (3, 11) else [_FONT]
_LETTER_WIDTH = 0.602
_POINTS_PER_INCH = 72
_PNG_DPI = 144
_MOST_PIXELS = 40_000_000
_SETTINGS: dict[str, Any] = {
    "font.family": [_FONT, "monospace", *_FONTS[1:]],
    "svg.fonttype": "none",
    "svg.hashsalt": "treebuild",  # the same tree gives the same bytes
    "text.hinting": "none",
    "text.parse_math": False,
}


def text_width(text: str, size: float) -> float:
    return sum(map(_cells, printable(text))) * size * _LETTER_WIDTH


def _cells(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.bidirectional(letter) == "R":
        return 1.2  # Hebrew comes from a font whose letters vary in width
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1


class Canvas:
    """Collects shapes, with `y` running downwards, and grows to hold them all."""

    def __init__(self, margin: float) -> None:
        self.margin = margin
        self.right = self.bottom = 0.0
        self._shapes: list[tuple[type[Any], tuple[Any, ...], dict[str, Any]]] = []
        self._letters: set[str] = set()

    def text(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        """Write `text` from `x` on, with its baseline at `y`."""
        self._letters.update(printable(text))
        self._shapes.append((Text, (x, y, printable(text)), {"size": size, **style}))
        self.right, self.bottom = max(self.right, x + text_width(text, size)), max(self.bottom, y)

    def box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        style = {"boxstyle": f"round,pad=0,rounding_size={min(4, height / 8)}", **style}
        self._shapes.append((FancyBboxPatch, ((x, y), width, height), style))
        self.right, self.bottom = max(self.right, x + width), max(self.bottom, y + height)

    def line(self, points: list[tuple[float, float]], **style: Any) -> None:
        self._shapes.append((Line2D, tuple(zip(*points, strict=True)), style))

    def letters_without_glyph(self) -> list[str]:
        """The letters written that a PNG shows as placeholders."""
        known = {code for font in _FONTS for code in get_font(findfont(font)).get_charmap()}
        return sorted(letter for letter in self._letters if ord(letter) not in known)

    def render(self, image_format: ImageFormat) -> bytes:
        width, height = self.right + 2 * self.margin, self.bottom + 2 * self.margin
        inches = width / _POINTS_PER_INCH, height / _POINTS_PER_INCH
        dpi = min(_PNG_DPI, math.sqrt(_MOST_PIXELS / math.prod(inches)))
        image = io.BytesIO()
        with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            figure = Figure(figsize=inches)
            place = Affine2D().translate(self.margin, self.margin).scale(1 / width, -1 / height)
            transform = place.translate(0, 1) + figure.transFigure
            for order, (shape, arguments, style) in enumerate(self._shapes):
                figure.add_artist(shape(*arguments, **style, transform=transform, zorder=order))
            metadata = {"Date": None} if image_format == "svg" else None
            figure.savefig(image, format=image_format, dpi=dpi, metadata=metadata)
        return image.getvalue()
