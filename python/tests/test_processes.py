"""Pickling, workers, forks, threads and Ctrl-C."""

import multiprocessing
import os
import pickle
import signal
import threading

import joblib
import numpy as np
import pytest
import sparsefield as sf


def experiment(memory, photos, seed):
    cues = sf.degrade(photos.repeat(50, axis=0), flip=0.47, seed=seed, threads=2)
    return memory.recall(cues, threads=2).sweeps.tolist(), sf.train(photos, seed=seed, threads=2).topology


def test_everything_pickles(memory, photos):
    def copy(thing):
        return pickle.loads(pickle.dumps(thing))

    cues = sf.degrade(photos, flip=0.45)
    for network in memory, sf.DenseMemory(photos):
        assert np.array_equal(copy(copy(network).recall(cues)).images, network.recall(cues).images)
        assert repr(copy(network)) == repr(network)
    results = memory.recall(cues)
    assert (copy(results).nearest, copy(results[3]).changed) == (results.nearest, results.changed[3])
    assert len(pickle.dumps(results)) < 1.1 * results.images.size
    assert (copy(memory.topology), copy(memory).report) == (memory.topology, memory.report)
    trace, table = memory.trace(cues[0]), sf.evaluate(memory, photos, flip=0.1)
    assert (repr(copy(trace)), copy(table).rows) == (repr(trace), table.rows)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_sweep_over_workers_gives_the_serial_results(memory, photos):
    jobs = [(memory, photos, seed) for seed in range(4)]
    serial = [experiment(*job) for job in jobs]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.starmap_async(experiment, jobs).get(timeout=120) == serial
    for backend in "loky", "threading":
        assert joblib.Parallel(2, backend=backend)(joblib.delayed(experiment)(*job) for job in jobs) == serial


@pytest.mark.parametrize("job", ["train", "recall"])
def test_ctrl_c_from_another_thread_interrupts_endless_work(memory, photos, job):
    # The timer's thread can only run if the interpreter has been released.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    patterns = sf.random_patterns(2000)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sf.train(patterns, 400) if job == "train" else memory.recall(photos, temperature=1, sweeps=1_000_000)
    signal.signal(signal.SIGINT, previous)
    assert memory.recall(photos[2]).matches == "cat"
