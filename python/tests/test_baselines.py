"""Each dense rule against its formula."""

import pickle

import numpy as np
import pytest
import sparsefield as sf
from scipy.special import logsumexp, softmax

RULES = ["hebb", "pseudo-inverse", "storkey", "modern"]
BETA = 0.11


def spins(count, neurons, seed=0):
    return np.where(sf.random_patterns(count, (neurons,), seed), 1.0, -1.0)


def matrix(rule, images):
    neurons = images.shape[1]
    hollow = 1 - np.eye(neurons)
    if rule != "storkey":
        return (images.T if rule == "hebb" else np.linalg.pinv(images, 1e-10)) @ images * hollow
    weights = np.zeros((neurons, neurons))
    for image in images:
        cross = ((weights @ image)[:, None] - weights * image) * image
        weights += (np.outer(image, image) - cross - cross.T) / neurons * hollow
    return weights


def network_and_formula(rule, images):
    if rule == "modern":
        return sf.DenseMemory(images, rule, beta=BETA), lambda s: images.T @ softmax(BETA * images @ s)
    return sf.DenseMemory(images, rule), matrix(rule, images).__matmul__


@pytest.mark.parametrize("count", [1, 8, 13, 30, 65, 99])
@pytest.mark.parametrize("rule", RULES)
def test_fields_energies_and_sweeps_follow_the_formula(rule, count):
    images = spins(count, 101)
    network, fields = network_and_formula(rule, images)
    if rule != "modern":
        assert np.allclose(network.weights, matrix(rule, images), rtol=0, atol=1e-9)
    for cue in spins(4, 101, seed=1):
        assert np.allclose(network.fields(cue), fields(cue), rtol=0, atol=1e-9)
        energy = (
            101 / 2 - logsumexp(BETA * images @ cue) / BETA if rule == "modern" else -cue @ fields(cue) / 2
        )
        assert network.energy(cue) == pytest.approx(energy)
        assert np.array_equal(network.recall(cue, sweeps=1).images, fields(cue) > 2**-21)
        trace = network.trace(cue, update="async")
        for neuron in range(101):
            cue[neuron] = 1 if fields(cue)[neuron] > 2**-21 else -1
        assert np.array_equal(trace.states[1], cue > 0)
        assert trace.result.status == "settled" and (np.diff(trace.energies) < 1e-4).all()


def test_the_pseudo_inverse_takes_dependent_images():
    a, b, c = spins(3, 60)
    near = a * np.where(np.arange(60) == 7, -1, 1)
    left = np.arange(60) < 30
    for images in np.array([a, a, -b, b, np.where(left, a, b), np.where(left, b, a), near, c]), spins(90, 60):
        weights = sf.DenseMemory(images, "pseudo-inverse").weights
        assert np.allclose(weights, matrix("pseudo-inverse", images), rtol=0, atol=1e-7)


@pytest.mark.parametrize("rule", RULES[1:])
def test_full_size_photos_come_back_however_they_are_sent(rule, photos):
    network, cues = sf.DenseMemory(photos, rule), sf.degrade(photos, flip=0.2)
    results = network.recall(cues, threads=3)
    assert np.array_equal(results.images, photos) or rule == "storkey" and results.distance.mean() < 400
    assert np.array_equal(network.recall(cues[4], threads=1).images, results.images[4])
    known = sf.random_patterns(1)[0]
    assert network.recall(photos[2], mask=known).nearest == "2"


def test_a_pickle_keeps_the_rule_and_beta():
    network, cue = sf.DenseMemory(spins(5, 40), "modern", beta=BETA), spins(1, 40, seed=1)[0]
    assert np.array_equal(pickle.loads(pickle.dumps(network)).fields(cue), network.fields(cue))


def test_limits_and_mistakes_are_refused():
    for job, words in (
        (lambda: sf.DenseMemory(spins(2049, 8), "pseudo-inverse"), "at most 2048"),
        (lambda: sf.DenseMemory(spins(9, 8), "storkey"), "at most 8"),
        (lambda: sf.DenseMemory(spins(2, 8), "oja"), "expected one of hebb, pseudo-inverse"),
        (lambda: sf.DenseMemory(spins(2, 8), beta=2), "without the modern rule"),
        (lambda: sf.DenseMemory(spins(2, 8), "modern", beta=0), "beta: must be"),
        (lambda: sf.DenseMemory(spins(2, 8), "modern").weights, "no weights"),
        (lambda: sf.DenseMemory(spins(2, 20000)).weights, "at most 16384"),
    ):
        with pytest.raises(ValueError, match=words):
            job()


def test_tables_name_their_rules(program, root, memory):
    dense = "--dense=" + ",".join(RULES)
    memory.save("m.sfm")
    rows = program("evaluate", "m.sfm", dense, "--flip", 0.2, "--trials", 2)["rows"]
    assert [row["rule"] for row in rows] == ["learned", *RULES]
    table = sf.evaluate(sf.DenseMemory(root / "images", "pseudo-inverse"), flip=0.2, trials=2)
    assert table.rows == rows[2:3] and "pseudo-inverse" in repr(table)
    cue = root / "images/coins.png"
    assert (
        program("recall", "--dense", "modern", "--beta", 2, root / "images", cue)["results"][0]["match"]
        == "coins"
    )


def test_capacity_ranks_the_dense_rules():
    table = sf.capacity(sf.random_patterns(100, (12, 12)), rule=["dense", *RULES[1:]], flip=0.1)
    hebb, inverse, storkey, modern = table.column("exact_images")
    assert 0 < hebb < min(inverse, storkey) <= max(inverse, storkey) < modern == 100
