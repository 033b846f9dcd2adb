"""Fully connected networks: the baselines."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import check
from ._layout import Shape, Tones
from ._network import Network
from ._packing import Images, pack_set

DenseRule = Literal["hebb", "pseudo-inverse", "storkey", "modern"]

_MOST_SHOWN = 128 * 128


class DenseMemory(Network):
    """A fully connected network with no bias. It works from the images, and builds no matrix.

    With the images as the rows of X, in ±1, `rule` is one of these:

    - "hebb": the weights are `X.T @ X`.
    - "pseudo-inverse": they are `pinv(X) @ X`.
    - "storkey": they are learned an image at a time, by Storkey's local rule.
    - "modern": the fields are `X.T @ softmax(beta * X @ s)`, where `beta` is 1 by default, and the
      energy is `N / 2 - logsumexp(beta * X @ s) / beta`.

    No neuron has a weight on itself, and a zero field gives light. A pickle holds the images, and
    learns from them again when it is loaded.
    """

    def __init__(
        self,
        images: Images,
        rule: DenseRule = "hebb",
        *,
        beta: float | None = None,
        names: Sequence[str] | None = None,
        shape: Shape | None = None,
        tones: Tones | None = None,
        bits: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.rule: DenseRule = check("rule", rule, like="family")
        """How it stores its images."""
        packed = pack_set(images, "images", shape, tones, bits, check("threads", threads))
        recipe = packed.layout, packed.names(names), self.rule, check("beta", beta)
        super().__init__(_native.Network(packed.bits.tobytes(), recipe, threads))
        self.beta = self._native.beta
        """That of the modern rule, and otherwise None."""

    @property
    def weights(self) -> NDArray[np.float64]:
        """The N×N matrix, built on each call, for at most 16,384 neurons. The modern rule has none."""
        neurons = math.prod(self._layout.neuron_shape)
        if neurons > _MOST_SHOWN:
            raise ValueError(f"weights: they are built for at most {_MOST_SHOWN} neurons, not {neurons}")
        weights = np.empty((neurons, neurons))
        self._native.dense_weights(weights.ravel())
        return weights

    @property
    def field_scale(self) -> float:
        """The field that counts as 1 at a temperature: N for Hebb's rule, and otherwise 1."""
        return super().field_scale if self.rule == "hebb" else 1.0

    def _fields(self, states: NDArray[np.uint8], count: int) -> NDArray[Any]:
        if self.rule == "hebb":
            return super()._fields(states, count)
        fields = np.empty(count)
        self._native.exact_fields(states, fields)
        return fields

    def __repr__(self) -> str:
        rule = "" if self.rule == "hebb" else f", {self.rule} rule"
        return f"<DenseMemory: {len(self.names)} images of shape {self.shape}{rule}>"
