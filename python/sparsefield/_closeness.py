"""How near results came, worked out only when it is asked for."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native


class Closeness:
    """Keeps what one call's figures need: the network, and the packed results and cues."""

    def __init__(
        self,
        network: _native.Network,
        results: NDArray[np.uint8],
        cues: NDArray[np.uint8] | None,
        poses: NDArray[np.float64] | None,
        options: dict[str, Any],
    ) -> None:
        self._network, self._results, self._cues = network, results, cues
        self._poses, self._options = poses, options

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each cue, the nearest image's index and its distance, or -1 twice."""
        return self._network.nearest(self._results, self._options["threads"]).reshape(-1, 2)

    @cached_property
    def changes(self) -> NDArray[np.int32]:
        """For each cue, the pixels that recall changed, and whether the result is only chance."""
        if self._cues is None:
            raise AttributeError(
                "recall_packed lets go of its cues; pass compare=True to compare results with them"
            )
        poses = None if self._poses is None else self._poses.reshape(-1, 3).tolist()
        return self._network.changes(self._cues, self._results, poses, self._options).reshape(-1, 2)

    def __getstate__(self) -> dict[str, Any]:
        """The figures, which are far smaller than the network."""
        changes = {"changes": self.changes} if self._cues is not None or "changes" in vars(self) else {}
        return {"nearest": self.nearest, "_cues": None, **changes}
