"""A sparse Hopfield associative memory for images.

    import sparsefield as sf
    memory = sf.train(images)
    result = memory.recall(cues)

Images are arrays of bool, 0/1 or ±1, in which True, 1 and +1 are dark, or paths of image files.
"""

from ._dense import DenseMemory
from ._experiments import Table, capacity, census, evaluate, random_patterns
from ._hardware import Cost, Spread, Wiring
from ._images import degrade, read_image, read_images, write_image
from ._memory import Memory, load, train
from ._native import VERSION, FormatError, levels
from ._network import Network, StorageWarning
from ._report import ImageReport, Report
from ._results import Pose, Result, Results, Trace
from ._topology import Topology, load_topology, topology

__version__ = VERSION

__all__ = [
    "Cost",
    "DenseMemory",
    "FormatError",
    "ImageReport",
    "Memory",
    "Network",
    "Pose",
    "Report",
    "Result",
    "Results",
    "Spread",
    "StorageWarning",
    "Table",
    "Topology",
    "Trace",
    "Wiring",
    "capacity",
    "census",
    "degrade",
    "evaluate",
    "levels",
    "load",
    "load_topology",
    "random_patterns",
    "read_image",
    "read_images",
    "topology",
    "train",
    "write_image",
]
