"""Pictures for notebooks."""

import base64
import html
import math
import os
import tempfile
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._layout import Layout
from ._packing import pack, unpack

_MOST_PICTURES, _MOST_PIXELS, _COLUMNS = 18, 1 << 22, 6
_LONGEST_VECTOR = 4096


def figure(text: str, picture: bytes, kind: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
    return f'<pre>{html.escape(text)}</pre><img src="{source}" alt="{html.escape(text.splitlines()[0])}">'


class Gallery(NamedTuple):
    """Draws a network's states, which are arrays or rows of packed bits."""

    layout: Layout
    is_packed: bool = False

    def html(self, text: str, states: NDArray[Any], caption: Callable[[int], str]) -> str | None:
        """Of many states, it shows the first ones and the last."""
        layout, count = self.layout, len(states)
        is_vector = len(layout.shape) == 1
        if count == 0 or (is_vector and layout.shape[0] > _LONGEST_VECTOR):
            return None
        room = max(1, min(_MOST_PICTURES, _MOST_PIXELS // math.prod(layout.shape), count))
        shown = [*range(room - 1), count - 1]
        bits = states[shown].ravel() if self.is_packed else pack(states[shown], "images", layout).bits
        if is_vector:
            # A vector is drawn as a bar code.
            bars = unpack(bits, layout)[:, None].repeat(min(16, max(1, layout.shape[0] // 8)), axis=1)
            layout = Layout(bars.shape[1:])
            bits = pack(bars, "images", layout).bits
        columns = max(1, min(_COLUMNS, 800 // layout.shape[1]))
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "sheet.png")
            _native.write_sheet(path, np.ascontiguousarray(bits), layout, list(map(caption, shown)), columns)
            with open(path, "rb") as sheet:
                return figure(
                    text + (f"\n{room} of {count} are shown" if room < count else ""), sheet.read(), "png"
                )
