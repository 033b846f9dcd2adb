"""What a memory takes in hardware."""

import json
from dataclasses import dataclass
from typing import Literal

Format = Literal["matrix", "verilog", "testbench", "c"]


@dataclass(frozen=True, kw_only=True)
class Cost:
    """The size of a memory's Verilog module and of its C header."""

    gates: int
    """The AND, OR, XOR and majority gates in the neurons. None has more than four inputs."""
    depth: int
    """The gates on the longest path through a neuron."""
    luts: int
    """An estimate of the four-input look-up tables in the whole module."""
    flip_flops: int
    """The registers in the module."""
    settled_lag: int
    """The clocks from a sweep that changes nothing until `settled` shows it."""
    table_bytes: int
    """The constant table of the C header."""
    scratch_bytes: int
    """The memory that its recall works in, besides the state."""


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Where some values lie. 90% do not exceed `p90`, and 99% do not exceed `p99`."""

    min: float
    median: float
    p90: float
    p99: float
    max: float


@dataclass(frozen=True, kw_only=True)
class Wiring:
    """The links that a circuit has to route: not those of weight zero, nor those into a constant neuron."""

    wires: int
    """Their number."""
    lengths: Spread
    """Their lengths, in pixels."""
    fan_outs: Spread
    """The wires that leave each neuron."""

    @classmethod
    def _parse(cls, text: str) -> "Wiring":
        data = json.loads(text)
        return cls(
            wires=data["wires"], lengths=Spread(**data["lengths"]), fan_outs=Spread(**data["fan_outs"])
        )
