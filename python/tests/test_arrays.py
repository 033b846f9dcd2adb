"""Arrays in and out."""

import errno
from functools import partial

import numpy as np
import pytest
import scipy.sparse
import sparsefield as sf
from PIL import Image


@pytest.mark.parametrize("kind", ["?", "u1", "i1", ">i4", "u8", "f2", "f8", "c8"])
def test_any_type_and_memory_order(memory, photos, kind):
    forms = [photos.astype(kind)] + (
        [np.where(photos, 1, -1).astype(kind)] if np.dtype(kind).kind in "ifc" else []
    )
    for form in forms:
        for cues in (
            form,
            np.asfortranarray(form),
            form[:, ::-1].copy()[:, ::-1],
            form.repeat(2, axis=2)[:, :, ::2],
            list(form),
        ):
            images = memory.recall(cues, sweeps=0).images
            assert images.dtype == bool and np.array_equal(images, photos)
        assert np.array_equal(memory.recall(form[0].T, sweeps=0).images, photos[0].T)


def test_nothing_is_silently_misread(memory, photos):
    zeros_then_signs = np.concatenate([photos.repeat(4, axis=0), np.where(photos, 1, -1)])
    for cues in photos * 2, photos * 0.5, np.where(photos, 1, np.nan), zeros_then_signs:
        with pytest.raises(ValueError, match="only 0 and 1, or only -1 and \\+1"):
            memory.recall(cues)
    for cues in photos[0].ravel()[1:], photos.reshape(14, -1), photos[:, :64], []:
        with pytest.raises(ValueError, match=r"expected shape \(128, 128\) or \(n, 128, 128\)"):
            memory.recall(cues)
    for cues in np.ma.array(photos[0]), photos.astype(str):
        with pytest.raises(TypeError, match="cues"):
            memory.recall(cues)
    for picture in np.where(photos[0], 0, 255), Image.fromarray(~photos[0]):
        assert np.array_equal(memory.recall(picture, sweeps=0).images, photos[0])
    for options in (
        {"update": "shuffled"},
        {"sweeps": -1},
        {"threads": 0},
        {"mask": photos[:2]},
        {"level": "mmx"},
    ):
        with pytest.raises(ValueError, match=next(iter(options))):
            memory.recall(photos, **options)


def test_results_of_one_cue_and_of_many(memory, photos):
    results = memory.recall([photos[2], ~photos[5], sf.random_patterns(1)[0]], sweeps=1)
    assert (results.matches, results.negatives) == (["cat", None, None], [None, "horse", None])
    assert (list(results.status), list(results.indices)) == (["settled", "settled", "capped"], [2, -1, -1])
    assert repr(results[1]) == "<Result: negative of 'horse', settled after 1 sweep>"
    assert memory.recall(photos[2]).matches == "cat"
    assert memory.recall(photos[:0]).images.shape == (0, 128, 128)


def test_packed_rows_in_any_order_and_at_odd_sizes():
    images = sf.random_patterns(3, (21, 13))
    memory, bits = sf.train(images), np.packbits(sf.degrade(images, flip=0.1).reshape(3, -1), axis=1)
    expected = np.packbits(images.reshape(3, -1), axis=1)
    assert np.array_equal(memory.recall_packed(bits).images, expected)
    assert np.array_equal(memory.recall_packed(np.asfortranarray(bits)).images, expected)
    assert np.array_equal(memory.recall_packed(bits[1]).images, expected[1])
    with pytest.raises(ValueError, match=r"\(n, 35\)"):
        memory.recall_packed(bits.T)
    with pytest.raises(TypeError, match="uint8"):
        memory.recall_packed(bits.astype(int))


def test_each_cue_may_have_its_own_mask(memory, photos):
    known = sf.random_patterns(7) & sf.random_patterns(7, seed=1)
    assert memory.recall(np.where(known, photos, ~photos), mask=known).matches == list(memory.names)


@pytest.mark.filterwarnings("ignore::sparsefield.StorageWarning")
def test_wiring_and_weights_go_in_and_out():
    images, wiring = sf.random_patterns(4, (6, 8)), sf.topology((6, 8), 9)
    matrix = wiring.to_scipy()
    for form in (
        wiring.sources[:, ::-1],
        matrix,
        matrix.tocsc(),
        scipy.sparse.coo_matrix(matrix),
        matrix.toarray(),
    ):
        assert sf.Topology(form, (6, 8)) == wiring
    assert sf.Topology(wiring.sources.reshape(6, 8, 9)) == wiring
    for bad, words in (
        (wiring.sources - 1, "whole numbers"),
        (np.tri(48), "same number"),
        (np.eye(48), "distinct other"),
    ):
        with pytest.raises(ValueError, match=words):
            sf.Topology(bad, (6, 8))

    memory, spins = sf.train(images, topology=wiring), np.where(images, 1, -1).reshape(4, -1)
    fields = spins @ memory.to_scipy().T + memory.biases
    for network in memory, sf.Memory.from_weights(memory.to_scipy(), memory.biases, (6, 8)):
        assert np.array_equal(network.fields(images).reshape(4, -1), fields)
        assert np.array_equal(network.energy(images), -0.5 * (spins * (fields + memory.biases)).sum(axis=1))


def test_training_warns_of_what_it_could_not_store():
    with pytest.warns(sf.StorageWarning, match="not stored exactly: 0"):
        sf.train(sf.random_patterns(30, (8, 8)), links=3)


def test_file_errors_have_their_own_types(root, tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.sfm"):
        sf.load(tmp_path / "missing.sfm")
    with pytest.raises(sf.FormatError, match="this is a topology file"):
        sf.load(root / "topologies/near-far-7.sft")


def test_os_errors_have_errno_and_filename(memory, tmp_path):
    for job, path, number in (
        (sf.load, tmp_path / "missing", errno.ENOENT),
        (sf.read_image, tmp_path / "missing", errno.ENOENT),
        (memory.save, tmp_path / "missing/m.sfm", errno.ENOENT),
        (memory.save, tmp_path, errno.EISDIR),
    ):
        with pytest.raises(OSError) as raised:
            job(path)
        assert (raised.value.errno, raised.value.filename) == (number, str(path))


def test_no_entry_drops_the_mask_of_an_array(memory, photos):
    def masked(values):
        return np.ma.array(values, mask=np.asarray(values) == 0)

    swap = [[0, 1], [1, 0]]
    for job in (
        lambda: memory.recall([photos[0], masked(photos[1])]),
        lambda: memory.recall([[masked(row) for row in photos[1]]]),
        lambda: memory.recall_packed(masked(np.packbits(photos[0]))),
        lambda: sf.Topology(masked([[1], [0]]), (1, 2)),
        lambda: sf.Memory.from_weights(masked(swap), shape=(1, 2)),
        lambda: sf.Memory.from_weights(swap, masked([0, 1]), (1, 2)),
        lambda: sf.evaluate(memory, photos, flip=masked([0, 0.1])),
    ):
        with pytest.raises(TypeError, match="would lose its mask"):
            job()


def test_a_wrong_argument_is_named(memory, photos):
    for job, wrong in (
        (partial(memory.recall, photos), {"max_shift": 3, "sweeps": 1.5, "seed": 2**64, "align": "no"}),
        (partial(memory.trace, photos[0]), {"max_rotate": 3, "temperature": "1", "update": 1}),
        (partial(sf.evaluate, memory, photos), {"max_shift": 3, "trials": -1, "flip": "a"}),
        (partial(sf.degrade, photos), {"shift": 3, "seed": -1, "flip": None, "threads": 1.0}),
        (partial(sf.train, photos), {"links": "7", "shape": 128, "names": 7, "topology": 3, "rewire": 2}),
        (sf.topology, {"shape": (8, 8, 8), "near": 1.5, "links": None}),
        (sf.capacity, {"links": [7.5], "rule": 3}),
        (sf.random_patterns, {"count": -1}),
        (sf.load, {"path": 3}),
    ):
        for name, value in wrong.items():
            with pytest.raises((TypeError, ValueError), match=f"^{name}: "):
                job(**{name: value})
    with pytest.raises(TypeError, match=r"recall\(\) got an unexpected keyword argument 'sweep'"):
        memory.recall(photos, sweep=3)


def test_every_result_says_how_near_it_came(memory, photos):
    cues = sf.degrade(photos, flip=0.3)
    results = memory.recall(cues, sweeps=1)
    distances = (results.images[:, None] != photos).sum(axis=(2, 3))
    assert results.nearest == [memory.names[index] for index in distances.argmin(axis=1)]
    assert np.array_equal(results.distance, distances.min(axis=1)) and results.distance.all()
    assert np.array_equal(results.changed, (results.images != cues).sum(axis=(1, 2)))

    known = sf.random_patterns(1)[0]
    assert memory.recall(cues[0], mask=known).changed == ((cues[0] != photos[0]) & known).sum()
    assert memory.recall(sf.degrade(photos[5], shift=(5, 3)), align=True).changed == 0

    bare = sf.train(photos, bare=True).recall([photos[1], cues[1]], sweeps=0)
    assert (bare.nearest, bare.distance.tolist()) == (["1", None], [0, -1])


def test_noise_is_told_from_a_true_match(memory, photos):
    noise = sf.random_patterns(200)
    for cues in noise, noise & sf.random_patterns(200, seed=1):
        results = memory.recall(cues)
        assert results.by_chance[results.indices >= 0].all() and (results.indices >= 0).any()
    assert "by chance" in repr(results[int(results.indices.argmax())])
    assert not memory.recall(sf.degrade(photos, flip=0.4)).by_chance.any()


def test_bulk_results_never_look_at_cues_that_may_have_changed(memory, photos):
    bits = np.packbits(sf.degrade(photos, flip=0.1).reshape(7, -1), axis=1)
    plain, compared = memory.recall_packed(bits), memory.recall_packed(bits, compare=True)
    bits[:] = 0
    assert plain.nearest == list(memory.names) and (abs(compared.changed - 1638) < 200).all()
    with pytest.raises(AttributeError, match="compare=True"):
        _ = plain.changed


def test_evaluate_notices_images_that_are_not_stored(memory, photos):
    with pytest.warns(sf.StorageWarning, match="never recalled exactly: 1$"):
        sf.evaluate(memory, [photos[0], photos[0].T], flip=0)
    with pytest.raises(ValueError, match="does not keep its original"):
        sf.evaluate(sf.train(photos, bare=True))


def test_editing_gives_a_new_memory(photos):
    memory = sf.train(photos[:3], max_length=40, max_weight=1)
    edited = memory.remove("0").add(photos[3:5]).add(photos[5], names="horse")
    assert (memory.names, edited.names) == (("0", "1", "2"), ("1", "2", "3", "4", "horse"))
    assert np.array_equal(edited.images, photos[1:6]) and edited.topology.statistics()["max_length"] <= 40
    assert edited.recall(sf.degrade(photos[1:6], flip=0.2)).matches == list(edited.names)
    with pytest.raises(ValueError, match="names: no image is called cat"):
        memory.remove(["cat"])


def test_one_sided_damage(photos):
    lost, added = sf.degrade(photos, lose_ink=0.25), sf.degrade(photos, add_ink=0.25)
    assert (lost <= photos).all() and abs(lost[photos].mean() - 0.75) < 0.01
    assert (added >= photos).all() and abs(added[~photos].mean() - 0.25) < 0.01
    y, x = np.indices((128, 128))
    for side, part in {"left": x < 32, "right": x >= 96, "top": y < 32, "bottom": y >= 96}.items():
        assert np.array_equal(sf.degrade(photos, paint_white=0.25, side=side), photos & ~part)
        assert np.array_equal(sf.degrade(photos, paint_black=0.25, side=side), photos | part)
