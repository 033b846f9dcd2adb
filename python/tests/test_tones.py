"""Grey, colour, vectors, and pictures that are not files."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import sparsefield as sf
from PIL import Image

FOLDER = Path(__file__).parents[2] / "samples/colour"
COLOUR = sf.read_images(FOLDER, tones="colour")[:, ::4, ::4]


@pytest.fixture(scope="module")
def memory():
    return sf.train(COLOUR, tones="colour")


@pytest.mark.parametrize("damage", [{"noise": 0.3}, {"salt_pepper": 0.3}, {"drop": 0.2}])
def test_colour_comes_back_bit_for_bit(memory, damage):
    cues = sf.degrade(COLOUR, **damage)
    result = memory.recall(cues)
    assert result.images.dtype == np.uint8 and np.array_equal(result.images, COLOUR)
    assert np.array_equal(result.changed, (cues != COLOUR).any(axis=3).sum(axis=(1, 2)))
    assert not result.by_chance.any()


def test_a_cue_may_be_floats_a_row_a_pillow_image_or_a_file(memory, tmp_path):
    cue = sf.degrade(COLOUR[1], noise=0.1)
    sf.write_image(tmp_path / "cue.png", cue)
    for given in cue / 255, Image.fromarray(cue), tmp_path / "cue.png":
        assert np.array_equal(memory.recall(given).images, COLOUR[1])
    assert np.array_equal(memory.recall(cue.ravel()).images, COLOUR[1].ravel())
    with pytest.raises(ValueError, match="scale or clip"):
        memory.recall(cue / 100)


def test_masks_and_alignment_work_on_pixels(memory):
    known = np.indices((32, 32))[1] < 16
    assert np.array_equal(memory.recall(COLOUR * known[..., None], mask=known).images, COLOUR)
    moved = memory.recall(sf.degrade(COLOUR[0], shift=(3, -2)), align=True)
    assert (moved.matches, moved.poses.dx, moved.poses.dy) == ("0", 3, -2)


def test_a_model_remembers_its_tones_and_can_be_edited(memory, tmp_path):
    memory.save(tmp_path / "colour.sfm")
    fewer = pickle.loads(pickle.dumps(sf.load(tmp_path / "colour.sfm"))).remove("1")
    assert fewer.tones == "colour" and fewer.recall(COLOUR[1]).distance == 0
    assert not np.array_equal(fewer.recall(COLOUR[1]).images, COLOUR[1])
    assert np.array_equal(fewer.add(COLOUR[1]).recall(sf.degrade(COLOUR, noise=0.2)).images, COLOUR)
    clean, lost = sf.evaluate(memory, noise=[0.2, 50])
    assert clean["mean_squared_error"] == 0 < lost["mean_squared_error"] and clean["nearest_share"] == 1


def test_grey_with_fewer_bits_and_images_that_differ_only_in_fine_ones():
    rough = sf.train(COLOUR, tones="grey", bits=2)
    assert set(np.unique(rough.images)) == {0, 85, 170, 255}
    assert np.array_equal(rough.recall(COLOUR).images, rough.images)
    dark = np.random.default_rng(0).integers(0, 16, (5, 16, 16), np.uint8)
    with pytest.warns(sf.StorageWarning, match="stored, but"):
        memory = sf.train(dark, tones="grey")
    assert np.array_equal(memory.recall(dark).images, dark)


def test_arrays_and_pillow_images_are_read_as_their_file_is():
    photo = Image.open(FOLDER / "cat.png")
    for tones in "two", "grey", "colour":
        with pytest.warns(UserWarning, match="scaled"):
            read = [
                sf.read_image(given, (40, 50), tones=tones)
                for given in (FOLDER / "cat.png", photo, np.asarray(photo))
            ]
        assert np.array_equal(read[0], read[1]) and np.array_equal(read[0], read[2])
    for given in [photo], COLOUR, COLOUR[..., 0]:
        with pytest.raises(ValueError, match='tones="grey" or tones="colour"'):
            sf.train(given)
    patterns = sf.random_patterns(3, (12, 12))
    assert np.array_equal(sf.train(np.where(patterns, 0, 255)).images, patterns)


def test_a_matrix_is_a_vector_a_row(tmp_path):
    rows = sf.random_patterns(5, (200,))
    cues = sf.degrade(rows, flip=0.1)
    for memory in sf.train(rows), sf.train(2 * rows - 1, shape=(10, 20)), sf.DenseMemory(rows):
        assert len(memory.names) == 5 and np.array_equal(memory.recall(cues).images, rows)
        assert np.array_equal(memory.recall(cues[2]).images, rows[2])
    memory = sf.train(rows, rule="paper", links=60)
    sf.write_image(tmp_path / "cue.csv", cues[3])
    assert (
        memory.shape == memory.topology.shape == (200,) and memory.recall(tmp_path / "cue.csv").matches == "3"
    )
    with pytest.raises(ValueError, match="a vector cannot be shifted"):
        memory.recall(cues, align=True)
    assert sf.train([rows]).shape == (5, 200)


def test_rows_stay_rows_and_narrow_stacks_stay_stacks(tmp_path):
    digits = sf.random_patterns(10, (5, 3))
    rows = digits.reshape(10, 15)
    sf.write_image(tmp_path / "rows.csv", rows)
    assert np.array_equal(np.loadtxt(tmp_path / "rows.csv", delimiter=","), rows)
    for given in rows, digits.astype(np.uint8), 2 * digits - 1, tmp_path / "rows.csv":
        assert np.array_equal(sf.read_images(given, (5, 3)), digits)
    assert sf.DenseMemory(COLOUR[:, :6, :4, 0], tones="grey").images.shape == (7, 6, 4)
    with pytest.raises(ValueError, match="rows that fill"):
        sf.train(COLOUR[0, :, :, 0], tones="grey", shape=(5, 5))


def test_deep_pillow_images_are_not_clipped():
    deep = np.array([[0, 20000], [40000, 60000]])
    for array in deep.astype(np.int32), deep.astype(np.uint16), (deep / 65535).astype(np.float32):
        assert sf.read_image(Image.fromarray(array), tones="grey").tolist() == [[0, 78], [156, 233]]
