"""Checking the types of arguments, so that a wrong one is named. The libraries check the ranges."""

import operator
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Check = Callable[[Any], Any]


def _whole(value: Any, low: int = 0, bits: int = 63) -> int:
    number = operator.index(value)
    if not low <= number < 1 << bits:
        raise ValueError(
            f"must not be negative, and is {number}" if number < 0 == low else f"{number} is too large"
        )
    return number


def _real(value: Any) -> float:
    if type(value) is not float and (isinstance(value, str | bytes) or np.ndim(value)):
        raise TypeError
    return float(value)


def _flag(value: Any) -> bool:
    if np.ndim(value) or value not in (False, True):
        raise TypeError
    return bool(value)


def _text(value: Any) -> str:
    return str.__str__(value)


def _pair(value: Any, each: _Check) -> tuple[int, int]:
    if len(value) != 2:
        raise TypeError
    return each(value[0]), each(value[1])


def _shape(value: Any) -> tuple[int, ...]:
    return (_whole(value[0]),) if len(value) == 1 else _pair(value, _whole)


def _optional(kind: tuple[_Check, str]) -> tuple[_Check, str]:
    return lambda value: None if value is None else kind[0](value), kind[1]


_WHOLE, _REAL = (_whole, "a whole number"), (_real, "a number")
_FLAG, _TEXT = (_flag, "True or False"), (_text, "a name")
_KINDS: dict[str, tuple[_Check, str]] = {
    **dict.fromkeys(["count", "starts", "repeats"], _WHOLE),
    **dict.fromkeys(
        ["links", "near", "epochs", "threads", "trials", "max_fan_out", "max_weight", "bits"],
        _optional(_WHOLE),
    ),
    **dict.fromkeys(["sweeps", "max_shift"], (partial(_whole, bits=32), _WHOLE[1])),
    **dict.fromkeys(["flip", "cluster", "rotate", "temperature", "max_rotate", "tolerance"], _REAL),
    **dict.fromkeys(
        ["lose_ink", "add_ink", "paint_white", "paint_black", "noise", "salt_pepper", "drop"], _REAL
    ),
    **dict.fromkeys(["radius", "reciprocity", "max_length", "beta", "activity"], _optional(_REAL)),
    **dict.fromkeys(["align", "rewire", "hebbian_start", "mmap", "bare", "compare", "steps", "stack"], _FLAG),
    **dict.fromkeys(["update", "family"], _TEXT),
    **dict.fromkeys(["rule", "level", "side", "tones", "name", "format", "ties"], _optional(_TEXT)),
    "seed": (partial(_whole, bits=64), _WHOLE[1]),
    "shape": _optional((_shape, "(height, width) or (length,)")),
    "shift": (partial(_pair, each=partial(_whole, low=-(1 << 31), bits=31)), "(right, down) in whole pixels"),
    "path": (os.fsdecode, "a path"),
    **dict.fromkeys(["testbench", "plot"], _optional((os.fsdecode, "a path"))),
}


def check(name: str, value: Any, like: str | None = None) -> Any:
    """The value as the libraries take it. Its kind follows from its name, or from `like`."""
    convert, expected = _KINDS[like or name]
    try:
        return convert(value)
    except TypeError:
        raise TypeError(f"{name}: expected {expected}, not {value!r:.60}") from None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name}: {error}") from None


def checked(**given: Any) -> dict[str, Any]:
    """Each keyword, after `check`."""
    return {name: check(name, value) for name, value in given.items()}


def limits(max_length: float | None, max_fan_out: int | None, max_weight: int | None) -> tuple[Any, ...]:
    return tuple(checked(max_length=max_length, max_fan_out=max_fan_out, max_weight=max_weight).values())


def check_each(name: str, values: Any, like: str | None = None) -> list[Any]:
    """One value or several, as a list."""
    return [check(name, value, like) for value in as_array(values, name).ravel().tolist()]


def as_array(values: Any, name: str) -> NDArray[Any]:
    """Like `numpy.asarray`, which would drop the mask of a masked array without a word."""
    if _has_mask(values):
        hint = "pass the known pixels as mask=" if name in ("cue", "cues", "bits") else "fill it first"
        raise TypeError(f"{name}: a masked array would lose its mask; {hint}")
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _has_mask(values: Any) -> bool:
    if not isinstance(values, list | tuple):
        # Naming `numpy.ma` would import it, which takes longer than most recalls.
        return type(values) is not np.ndarray and isinstance(values, np.ndarray) and hasattr(values, "mask")
    has_depth = any(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, values)))
    return has_depth and any(map(_has_mask, values))
