"""Orders, ties, temperature and attractors, against what theory predicts."""

import subprocess

import numpy as np
import pytest
import sparsefield as sf
from scipy import optimize, stats

PATTERNS = sf.random_patterns(3, (16, 16))


@pytest.mark.parametrize("rule", ["hebb", "pseudo-inverse", "storkey", "modern", "sparse", "sparse x 9"])
def test_every_network_follows_the_mean_field_law(rule):
    pattern = sf.random_patterns(1, (30, 30))
    spins = np.where(pattern, 1, -1).ravel()
    if rule.startswith("sparse"):
        wiring = sf.topology((30, 30), 200, family="uniform").to_scipy().toarray()
        network = sf.Memory.from_weights(wiring * np.outer(spins, spins) * (9 if "9" in rule else 1))
    else:
        network = sf.DenseMemory(pattern, rule)
    for temperature in 0.5, 0.8, 2:
        results = network.recall(pattern.repeat(20, axis=0), temperature=temperature, sweeps=20)

        # A softmax gives a lone image its whole weight, however faint the overlap is.
        def excess(m, t=temperature):
            return np.tanh((1 if rule == "modern" else m) / t) - m

        expected = optimize.brentq(excess, 0.01, 1) if excess(0.01) > 0 else 0
        assert 2 * np.mean(results.images == pattern) - 1 == pytest.approx(expected, abs=0.04)


def test_one_matrix_melts_alike_as_a_dense_and_as_a_sparse_network():
    patterns = sf.random_patterns(4, (20, 20))
    dense = sf.DenseMemory(patterns)
    sparse = sf.Memory.from_weights(dense.weights / 3, images=patterns)
    for network in dense, sparse:
        cold, hot = (network.recall(patterns, temperature=t, sweeps=40).images for t in (0.5, 1.5))
        assert np.mean(cold == patterns) > 0.93 and np.mean(hot == patterns) < 0.6


def test_weights_take_their_shape_from_their_images_and_a_census_needs_those():
    patterns = sf.random_patterns(3, (4, 16))
    weights = sf.DenseMemory(patterns, threads=1).weights
    memory = sf.Memory.from_weights(weights, images=patterns)
    assert memory.shape == (4, 16) and sf.census(memory, 20).rows[0]["network"] == "sparse"
    with pytest.raises(ValueError, match="no stored images"):
        sf.census(sf.Memory.from_weights(weights), 20)


def test_capacity_marks_each_count_that_ran_out_and_refuses_limits_without_links():
    patterns = sf.random_patterns(3, (6, 6))
    assert sf.capacity(patterns, rule="modern", repeats=2).rows[0]["exact_exhausted"]
    with pytest.raises(ValueError, match="no limits"):
        sf.capacity(patterns, rule="storkey", max_weight=1)


def test_ties_in_a_dense_network():
    network, cue = sf.DenseMemory([[1, 1], [1, 0]]), [True, False]
    assert not network.weights.any()
    for update in "sync", "async", "random":
        ends = [
            network.recall(cue, update=update, ties=ties).images.tolist() for ties in (None, "dark", "keep")
        ]
        assert ends == [[False, False], [True, True], cue]
    with pytest.raises(ValueError, match="ties: has no effect"):
        network.recall(cue, ties="keep", temperature=1)


def test_keeping_ties_withstands_failed_neurons(memory):
    dark, kept = (sf.evaluate(memory, failed=0.5, trials=4, ties=ties).rows[0] for ties in (None, "keep"))
    assert kept["pixel_error"] < dark["pixel_error"] / 3


@pytest.mark.parametrize("update", ["async", "random"])
def test_each_step_changes_one_neuron_by_its_field(update):
    network, cue = sf.DenseMemory(PATTERNS), sf.random_patterns(1, (16, 16), seed=5)[0]
    trace = network.trace(cue, update=update, seed=2, steps=True)
    states, steps = trace.states.reshape(-1, 256), np.arange(len(trace.neurons))
    assert np.array_equal(np.nonzero(states[1:] != states[:-1]), [steps, trace.neurons])
    fields = trace.fields.reshape(-1, 256)[steps, trace.neurons]
    assert np.array_equal(states[steps + 1, trace.neurons], fields > 0)
    assert np.array_equal(np.diff(trace.energies), -2 * np.abs(fields))
    assert np.array_equal(trace.states[-1], network.recall(cue, update=update, seed=2).images)
    other = network.trace(cue, update=update, seed=3, steps=True)
    assert np.array_equal(other.neurons, trace.neurons) == (update == "async")
    with pytest.raises(ValueError, match="steps: single neurons"):
        network.trace(cue, steps=True)


def test_the_program_shows_energies_steps_weights_and_attractors(program, executable):
    sf.write_image("stored.npy", PATTERNS)
    cue, network = sf.degrade(PATTERNS[0], flip=0.2), sf.DenseMemory(PATTERNS)
    sf.write_image("cue.png", cue)
    recall = "recall", "--dense", "stored.npy", "cue.png", "--update", "random", "--seed", 4
    for flag in "--energy", "--steps":
        trace = network.trace(cue, update="random", seed=4, steps=flag == "--steps")
        rows = program(*recall, flag, "--strip", "strip.png")["trace"]
        assert [row["energy"] for row in rows] == trace.energies.tolist()
    assert [row["neuron"] for row in rows[1:]] == trace.neurons.tolist()
    text = subprocess.check_output([executable, "inspect", "--dense", "stored.npy"], text=True)
    assert np.array_equal(np.loadtxt(text.splitlines()), network.weights)
    for _ in range(2):
        rows = program("census", "--dense", "stored.npy", "--ties", "keep", "--csv", "census")["rows"]
    assert rows == sf.census(network, ties="keep").rows


def test_a_census_finds_the_textbook_attractors():
    network = sf.DenseMemory(sf.random_patterns(3, (32, 32)))
    table = sf.census(network, 2000, update="random", threads=3)
    rows = {row["attractor"]: row for row in table}
    assert [rows[kind]["distinct"] for kind in ("stored", "negative", "mixture", "cycle")] == [3, 3, 8, 0]
    assert rows["stored"]["share"] == pytest.approx(rows["negative"]["share"], abs=0.08)
    assert table.column("starts").sum() == 2000
    assert table.rows == sf.census(network, 2000, update="random", threads=1).rows
    pair = sf.census(sf.Memory.from_weights([[0, 1], [1, 0]], images=[[1, 1]]))
    assert pair.column("share")[[0, 1, 4]] == pytest.approx([0.25, 0.25, 0.5], abs=0.06)


def test_capacity_repeats_over_seeds(program):
    survey = {"rule": "dense", "shape": (20, 20), "activity": 0.45}
    counts = [sf.capacity(**survey, seed=seed).rows[0]["images"] for seed in (5, 6, 7, 8)]
    (row,) = sf.capacity(**survey, seed=5, repeats=4).rows
    interval = stats.t.interval(0.95, 3, np.mean(counts), stats.sem(counts))
    assert (row["images_low"], row["images_high"]) == pytest.approx(interval, abs=0.01)
    assert abs(row["images"] - np.mean(counts)) <= 0.5
    flags = "--rule dense --size 20 --activity 0.45 --seed 5 --repeats 4"
    assert program("capacity", *flags.split())["rows"] == [row]
    assert sf.capacity(**survey | {"activity": 0.2}).rows[0]["images"] < min(counts) / 2


def test_random_patterns_take_an_activity():
    assert sf.random_patterns(10, activity=0.1).mean() == pytest.approx(0.1, abs=0.004)
    with pytest.raises(ValueError, match="activity: must be"):
        sf.random_patterns(1, activity=2)
    with pytest.raises(ValueError, match="only for random"):
        sf.capacity(PATTERNS, activity=0.1)


def test_real_weights_are_scaled_and_results_are_named():
    weights = sf.DenseMemory(PATTERNS, "pseudo-inverse").weights
    memory = sf.Memory.from_weights(weights, np.full(256, 0.01), images=PATTERNS, names=["a", "b", "c"])
    unit = np.abs(weights).max() / 127
    assert np.abs(memory.to_scipy().toarray() - weights / unit).max() <= 0.5 + 1e-9
    assert (memory.biases == round(0.01 / unit)).all()
    assert memory.recall(sf.degrade(PATTERNS, flip=0.2)).matches == ["a", "b", "c"]
    with pytest.raises(ValueError, match="finite"):
        sf.Memory.from_weights([[0, np.nan], [1, 0]], shape=(2,))
    with pytest.raises(ValueError, match="need the images"):
        sf.Memory.from_weights(weights, names=["a"])
    with pytest.raises(ValueError, match="^weights: at most 1024"):
        sf.Memory.from_weights(1 - np.eye(1026))
    assert sf.Memory.from_weights(1 - np.eye(5)).shape == (5,)
