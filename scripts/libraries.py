"""Recall on SciPy's sparse matrices, written to be as fast as they allow."""

from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

MAX_SWEEPS = 100
_SHIFTS = np.arange(7, -1, -1, dtype=np.uint8)[:, None]


class SciPy:
    """Iterates an exported matrix. States are 0 or 1, so that a sweep is a product and a comparison."""

    def __init__(self, exported: Path) -> None:
        matrix = scipy.sparse.csr_array(scipy.io.mmread(exported)).astype(np.int64)
        weights, biases = matrix[:, :-1], matrix[:, [-1]].toarray()
        least, most = weights.minimum(0).sum(axis=1), weights.maximum(0).sum(axis=1)
        # bias + Σ w (2x - 1) ≥ 0 means Σ w x ≥ (Σ w - bias) / 2.
        thresholds = np.clip(np.ceil((least + most - biases.ravel()) / 2), least, most + 1)
        self.type = np.result_type(
            np.min_scalar_type(min(least.min(), -1)), np.min_scalar_type(-most.max() - 2)
        )
        self.weights = scipy.sparse.csr_matrix(weights.astype(self.type))
        self.padded = self.weights.copy()
        self.weights.eliminate_zeros()
        self.offsets = (biases - (least + most)[:, None]).astype(np.int16)
        self.thresholds = {1: thresholds.astype(self.type)[:, None]}

    def sweep(self, state: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """One `sync` sweep of an (N, cues) state."""
        cues = state.shape[1]
        if cues not in self.thresholds:
            self.thresholds[cues] = np.tile(self.thresholds[1], cues)
        return np.asarray(self._product(state) >= self.thresholds[cues])

    def warm_sweep(
        self, state: NDArray[np.bool_], temperature: float, random: np.random.Generator
    ) -> NDArray[np.bool_]:
        """The same at a temperature."""
        fields = 2 * self._product(state).astype(np.float32) + self.offsets
        fields *= np.float32(-2 / temperature)
        odds = np.exp(fields, out=fields)
        odds += 1
        return np.asarray(odds * random.random(state.shape, np.float32) < 1)

    def _product(self, state: NDArray[np.bool_]) -> NDArray[np.signedinteger]:
        inputs = state.view(np.int8).astype(self.type, copy=False)
        return np.asarray(self.weights @ (inputs.ravel() if state.shape[1] == 1 else inputs)).reshape(
            state.shape
        )

    def recall(self, bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Packed cues in, packed images out, with sparsefield's rules for ending."""
        results, cues, state = np.empty_like(bits), np.arange(len(bits)), _unpack(bits)
        moving = np.ones(len(cues), bool)
        earlier: dict[str, NDArray[np.bool_]] = {}
        for sweep in range(1, MAX_SWEEPS + 1):
            last, state = state, self.sweep(state)
            ended = moving.copy() if sweep == MAX_SWEEPS else moving & ~_differs(state, last)
            for other in earlier.values():
                if (moving & ~ended).any():
                    ended |= moving & ~_differs(state, other)
            earlier["before last"] = last
            if sweep >= 8 and sweep.bit_count() == 1:
                earlier["checkpoint"] = state
            if ended.any():
                results[cues[ended]] = _pack(state)[ended]
                moving &= ~ended
                if not moving.any():
                    break
                if 2 * moving.sum() <= len(moving):
                    earlier = {name: other.compress(moving, axis=1) for name, other in earlier.items()}
                    cues, state, moving = cues[moving], state.compress(moving, axis=1), moving[moving]
        return results


def _differs(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> NDArray[np.bool_]:
    # NumPy reduces long rows much faster than short ones.
    return np.asarray((a != b).reshape(128, -1).any(axis=0).reshape(-1, a.shape[1]).any(axis=0))


def _unpack(bits: NDArray[np.uint8]) -> NDArray[np.bool_]:
    if len(bits) < 32:
        return np.ascontiguousarray(np.unpackbits(bits, axis=1).T).view(np.bool_)
    return np.asarray((np.ascontiguousarray(bits.T)[:, None] & (1 << _SHIFTS)) != 0).reshape(-1, len(bits))


def _pack(state: NDArray[np.bool_]) -> NDArray[np.uint8]:
    if state.shape[1] < 32:
        return np.packbits(np.ascontiguousarray(state.T), axis=1)
    eights = state.view(np.uint8).reshape(-1, 8, state.shape[1]) * (1 << _SHIFTS)
    return np.asarray(np.bitwise_or.reduce(eights, axis=1).T)
