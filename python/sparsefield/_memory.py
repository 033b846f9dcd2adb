"""Sparse memories: training, saving and looking inside."""

from __future__ import annotations

import itertools
import json
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, check, check_each, checked, limits
from ._hardware import Cost, Format, Wiring
from ._layout import Shape, Tones
from ._network import Network, StorageWarning
from ._packing import Images, Path, pack, pack_set
from ._report import Report
from ._topology import Topology, entries, load_topology, shape_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Rule = Literal["learned", "paper", "hebb"]


class Memory(Network):
    """A sparse network: wiring, integer weights and biases. `train` and `load` make one."""

    def __init__(self, native: _native.Network, report: Report | None = None) -> None:
        super().__init__(native)
        self.report = report
        """What `train` found by recalling each image. A model file does not keep it."""

    @classmethod
    def from_weights(
        cls,
        weights: Any,
        biases: ArrayLike | None = None,
        shape: Shape | None = None,
        *,
        images: Images | None = None,
        names: Sequence[str] | None = None,
    ) -> Memory:
        """Makes a network from an N×N matrix (NumPy or SciPy sparse) with a zero diagonal.

        A row is the neuron that listens, with up to 1,024 weights that are not zero. Shorter rows are
        padded with links of weight zero. A zero field gives +1, where a `DenseMemory` gives -1.
        Whole weights from -128 to 127, with whole biases of 16 bits, are kept exactly. Otherwise all
        are multiplied by the largest factor that fits those ranges, and rounded. Fields and energies
        grow by that factor, and temperatures keep their meaning.

        `images` are those that the weights store. Results are labelled by them, and by their `names`.
        They also give the `shape`, which is otherwise a square or, failing that, a vector.
        """
        rows, columns, values = entries(weights, "weights")
        neurons = np.shape(weights)[0]
        values, offsets = _quantised(
            values, np.zeros(neurons) if biases is None else as_array(biases, "biases").ravel()
        )
        counts = np.bincount(rows, minlength=neurons)
        links = max(counts.max(), 1)
        if links > _native.MOST_LINKS:
            raise ValueError(
                f"weights: at most {_native.MOST_LINKS} in a row may be other than zero, not {links}"
            )
        sources, padded = np.empty((neurons, links), np.int64), np.zeros((neurons, links), np.int8)
        used = np.arange(links) < counts[:, None]
        sources[used], padded[used] = columns, values
        for neuron in np.flatnonzero(counts < links):
            free = np.setdiff1d(np.arange(links + 1), [neuron, *sources[neuron, used[neuron]]])
            sources[neuron, counts[neuron] :] = free[: links - counts[neuron]]
        if np.any(rows == columns):
            raise ValueError("weights: expected a zero diagonal, since no neuron listens to itself")
        if images is not None and shape is None:
            shape = pack_set(images, "images", None, None, None).layout.shape
        wiring = Topology(sources, shape_of(neurons, shape))
        ordered = np.take_along_axis(padded, sources.argsort(axis=1), axis=1)
        if images is None and names is not None:
            raise ValueError("names: they need the images that they name")
        packed = None if images is None else pack(images, "images", wiring._layout)
        stored = None if packed is None else (packed.bits, packed.names(names))
        return cls(_native.Network.from_weights(wiring._native, ordered.ravel(), offsets, stored))

    @property
    def topology(self) -> Topology:
        """The wiring."""
        return Topology(self._native.topology())

    @property
    def links(self) -> int:
        """Links into each neuron."""
        return self.topology.links

    @property
    def weights(self) -> NDArray[np.int32]:
        """An (N, K) copy of the weights, in the order of `topology.sources`."""
        return self._native.weights().astype(np.int32).reshape(-1, self.links)

    @property
    def biases(self) -> NDArray[np.int32]:
        """An (N,) copy of the biases."""
        return self._native.biases().astype(np.int32)

    def add(
        self,
        images: Images,
        names: Sequence[str] | None = None,
        *,
        rule: Rule | None = None,
        threads: int | None = None,
    ) -> Memory:
        """A new memory with these images too. It starts from these links, and follows their settings.

        An image that is stored already is not stored again. A memory without its originals takes them
        the same way. `rule` is only for a file that is too old to say how it was trained.
        """
        packed = pack(images, "images", self._layout, check("threads", threads))
        unused = (name for name in map(str, itertools.count(len(self.names))) if name not in self.names)
        given = checked(rule=rule, threads=threads).values()
        return _trained(
            *_native.add(self._native, packed.bits, packed.names(names, unused), names is None, *given)
        )

    def remove(
        self, names: str | Sequence[str], *, rule: Rule | None = None, threads: int | None = None
    ) -> Memory:
        """A new memory without every image of these names. They no longer come back."""
        given = checked(rule=rule, threads=threads).values()
        return _trained(*_native.remove(self._native, check_each("names", names, like="family"), *given))

    def prepare(self) -> None:
        """Does now what the first recalls would otherwise do, so that every one is at full speed."""
        self._native.prepare()

    def to_scipy(self) -> csr_array[np.int32]:
        """The N×N weights. The fields of a ±1 state `s` are `matrix @ s + biases`."""
        return self.topology._matrix(self.weights)

    def save(self, path: Path) -> None:
        """Writes the model file that the program reads."""
        self._native.save(check("path", path))

    def export(
        self,
        path: Path,
        *,
        format: Format | None = None,
        name: str | None = None,
        testbench: Path | None = None,
        cues: int | None = None,
        seed: int = 0,
    ) -> None:
        """Writes a Verilog module to a `.v` file and a C header to a `.h` file, unless `format` is given.

        Any other file gets the N×(N+1) matrix in Matrix Market form, with the biases as its last column.
        `name` is that of the module, or the prefix in C. A `testbench` is a second file, which checks
        the module against recall on a number of `cues`, 32 by default.
        """
        given = checked(format=format, name=name, testbench=testbench, seed=seed)
        given["cues"] = None if cues is None else check("cues", cues, like="count")
        _native.export(self._native, check("path", path), given)

    def cost(self) -> Cost:
        """The size of the Verilog module and of the C header."""
        return Cost(**json.loads(_native.cost(self._native)))

    def wiring(self, plot: Path | None = None) -> Wiring:
        """Measures the wires that a circuit needs. `plot` is an SVG file to draw them in."""
        return Wiring._parse(_native.wiring(self._native, check("plot", plot)))

    def __repr__(self) -> str:
        return f"<Memory: {len(self.names)} images of shape {self.shape}, {self.links} links per neuron>"


def _quantised(weights: NDArray[Any], biases: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
    for what, values in ("weights", weights), ("biases", biases):
        if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            raise ValueError(f"{what}: expected finite real numbers")
    parts = (weights.astype(float), 127), (biases.astype(float), 32767)
    if not all(np.all((part % 1 == 0) & (part >= -most - 1) & (part <= most)) for part, most in parts):
        unit = max(np.abs(part).max(initial=0) / most for part, most in parts)
        weights, biases = (np.rint(part / unit) for part, _ in parts)
    return weights.astype(np.int8), biases.astype(np.int16)


def train(
    images: Images,
    links: int | None = None,
    *,
    names: Sequence[str] | None = None,
    shape: Shape | None = None,
    tones: Tones | None = None,
    bits: int | None = None,
    max_length: float | None = None,
    max_fan_out: int | None = None,
    max_weight: int | None = None,
    topology: Topology | Path | None = None,
    rule: Rule | None = None,
    rewire: bool = False,
    hebbian_start: bool = True,
    epochs: int | None = None,
    bare: bool = False,
    seed: int = 0,
    level: str | None = None,
    threads: int | None = None,
) -> Memory:
    """Stores an (M, H, W) stack of images, an (M, N) matrix of vectors, or files, in a new memory.

    links: links into each neuron. By default, as few as recall well, from 7 up.
    names: by default the files' stems, or "0", "1" and so on.
    shape: lays rows out as pictures of (height, width), and scales files.
    tones, bits: "grey" or "colour" keep eight bits a channel, or as many as `bits`.
    max_length, max_fan_out, max_weight: hard limits on every link. A length is in pixels.
    topology: wiring to keep exactly, or its file.
    rule: "learned" chooses the wiring too, and is the default without a topology. "paper", the
        default with one, starts from Hebb's weights on fixed wiring and corrects them until the
        images are stable. "hebb" does not correct them.
    rewire: lets the paper's rule replace the links that it must.
    hebbian_start, epochs: whether that rule starts from Hebb's weights or from zero, and its most
        passes over the images.
    bare: leaves out the images, which a memory otherwise keeps to be edited and measured by.
    seed: seeds every random choice.
    level: the instruction set, one of `levels()`. It changes the speed, never the result.
    threads: by default, one for each core.

    Issues a `StorageWarning` if some image is not stored well. `Memory.report` has the figures.
    """
    if topology is not None and not isinstance(topology, Topology):
        topology = load_topology(check("topology", topology, like="path"))
    if topology is not None:
        own = topology._layout
        shape = check("shape", shape) or own.shape
        tones, bits = (tones, bits) if tones or own.tones == "two" else (cast("Tones", own.tones), own.bits)
    packed = pack_set(images, "images", shape, tones, bits, check("threads", threads))
    settings = checked(
        rule=rule,
        links=links,
        rewire=rewire,
        hebbian_start=hebbian_start,
        epochs=epochs,
        bare=bare,
        seed=seed,
        level=level,
        threads=threads,
    )
    settings["topology"] = topology._native if topology else None
    settings["limits"] = limits(max_length, max_fan_out, max_weight)
    return _trained(*_native.train(packed.bits, packed.layout, packed.names(names), settings))


def _trained(native: _native.Network, report: str, problems: list[str]) -> Memory:
    if problems:
        warnings.warn("; ".join(problems), StorageWarning, stacklevel=3)
    return Memory(native, json.loads(report))


def load(path: Path, *, mmap: bool = False) -> Memory:
    """Reads a model file. The memory is then independent of it.

    With `mmap`, the file is mapped and not copied, so processes share it. It must then be replaced
    only by renaming, as `save` does.
    """
    return Memory(_native.open(check("path", path), check("mmap", mmap)))
