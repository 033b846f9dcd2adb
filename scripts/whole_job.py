"""Stores images and recalls cues with another Hopfield package, and prints how many were exact.

compare.py runs this as a process of its own: whole_job.py PACKAGE IMAGES.npy CUES.npy
"""

import sys

import numpy as np

package = sys.argv[1]
images, cues = (
    np.where(np.load(path), 1, -1).astype(np.int8).reshape(-1, 128 * 128) for path in sys.argv[2:]
)
results = []
if package == "hopfieldnetwork":
    import hopfieldnetwork

    network = hopfieldnetwork.HopfieldNetwork(N=images.shape[1])
    network.train_pattern(images.T)
    for cue in cues:
        network.set_initial_neurons_state(cue.copy())
        network.update_neurons(0, "sync", run_max=True)
        results.append(network.S > 0)
else:
    import hypercube_hopfield

    # 40 of the 105 neighbours within two bits.
    network = hypercube_hopfield.HopfieldNetwork(dim=14, reach=2, neighbor_fraction=40 / 105)
    network.store_patterns(images.astype(np.float32))
    results = [network.recall(cue.astype(np.float32)).state > 0 for cue in cues]
print(sum(np.array_equal(result, image > 0) for result, image in zip(results, images, strict=True)))
