"""Sweeps compiled by Numba, written to be as fast as it allows."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from libraries import SciPy
from numpy.typing import NDArray

_SWEEP = """
def sweep(sources, weights, thresholds, state, out):
    for i in range(len(thresholds)):
        threshold, row = thresholds[i], out[i]
        {loads}
        for cue in range({cues}):
            row[cue] = kind({terms}) >= threshold
"""


@cache
def _compiled(links: int, cues: int, kind: str, are_signs: bool) -> Callable[..., None]:
    """The links are unrolled and the batch size is a constant, so that LLVM vectorises over the cues."""
    loads = "; ".join(f"s{k}, w{k} = state[sources[i, {k}]], weights[i, {k}]" for k in range(links))
    terms = " + ".join(f"(s{k}[cue] {'^' if are_signs and cues > 1 else '*'} w{k})" for k in range(links))
    scope: dict[str, Any] = {"kind": np.dtype(kind).type}
    exec(_SWEEP.format(loads=loads, cues=cues, terms=terms), scope)
    compiled: Callable[..., None] = numba.njit(scope["sweep"], error_model="numpy")
    return compiled


def aligned(shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """An empty state that starts on a cache line. Anywhere else, a sweep takes up to 40% longer."""
    room = np.empty(math.prod(shape) + 64, np.bool_)
    return room[-room.ctypes.data % 64 :][: math.prod(shape)].reshape(shape)


class Numba(SciPy):
    """The same recall, with the product and the comparison in one compiled loop over int8 states."""

    def __init__(self, exported: Path) -> None:
        super().__init__(exported)
        neurons = self.weights.shape[0]
        self.sources = self.padded.indices.reshape(neurons, -1).astype(np.min_scalar_type(neurons - 1))
        self.values = self.padded.data.reshape(neurons, -1).astype(np.int8)
        self.are_signs = bool(np.all(np.abs(self.values) == 1))
        # There is no vector product of bytes, so a weight of -1 inverts its source instead.
        self.inverts = (self.values < 0).astype(np.int8)
        self.raised = (self.thresholds[1].ravel() + self.inverts.sum(axis=1)).astype(self.type)

    def sweep(self, state: NDArray[np.bool_]) -> NDArray[np.bool_]:
        cues, out = state.shape[1], aligned(state.shape)
        weights, thresholds = (
            (self.inverts, self.raised)
            if self.are_signs and cues > 1
            else (self.values, self.thresholds[1].ravel())
        )
        sweep = _compiled(self.sources.shape[1], cues, self.type.name, self.are_signs)
        sweep(self.sources, weights, thresholds, np.ascontiguousarray(state).view(np.int8), out)
        return out
