"""Notebooks, slices, help and clusters."""

import base64
import inspect
import io
import pickle
import pydoc
import re
import subprocess

import nbformat
import numpy as np
import pytest
import sparsefield as sf
from distributed import Client
from nbclient import NotebookClient
from PIL import Image


def picture(shown):
    data = re.search(r"image/png;base64,([^\"]+)", shown._repr_html_())[1]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data))))


def shows(sheet, image):
    """Whether the first row of a sheet has these samples."""
    return any(
        image[0].tobytes() in row.tobytes()
        and all(line.tobytes() in below.tobytes() for line, below in zip(image, sheet[top:], strict=False))
        for top, row in enumerate(sheet[:40])
    )


def test_objects_show_their_pictures(memory, photos):
    cues, horse = sf.degrade(photos, flip=0.2), np.where(photos[5], 0, 255).astype(np.uint8)
    results, rows = memory.recall(cues), cues.reshape(7, -1)
    packed = memory.recall_packed(np.packbits(rows, axis=1))
    for shown in (
        memory,
        results[5],
        results[4:],
        memory.recall(rows),
        packed,
        packed[5],
        memory.trace(cues[5]),
    ):
        assert shows(picture(pickle.loads(pickle.dumps(shown))), horse)
    assert not shows(picture(results[:5]), horse)
    assert "18 of 21" in memory.recall(cues.repeat(3, axis=0))._repr_html_()
    assert "image/svg+xml" in sf.census(memory, 10)._repr_html_()


def test_every_layout_shows_and_names_are_escaped():
    grey = np.random.default_rng(0).integers(0, 256, (2, 70, 70), np.uint8)
    network = sf.DenseMemory(grey, "modern", tones="grey", names=["<b>", "other"])
    assert shows(picture(network.recall(grey)), grey[1])
    assert "<b>" not in network.recall(grey[0])._repr_html_()
    vectors = sf.random_patterns(2, (100,))
    assert shows(picture(sf.DenseMemory(vectors)), np.where(vectors[[1] * 12], 0, 255).astype(np.uint8))
    assert sf.train(vectors, bare=True)._repr_html_() is None
    assert network.recall(grey)[:0]._repr_html_() is None


@pytest.mark.parametrize("key", [slice(1, 6, 2), slice(None, None, -1), [5, 0, -1], np.arange(7) % 3 == 0])
def test_results_slice(memory, photos, key):
    results = memory.recall(sf.degrade(photos, flip=0.3), sweeps=1, align=True, max_shift=1, max_rotate=0)
    part = results[key]
    for name in "images", "status", "sweeps", "poses", "nearest", "distance", "changed", "by_chance":
        assert np.array_equal(getattr(part, name), np.array(getattr(results, name))[key])
    assert part[-1].changed == part[1:].changed[-1] == results.changed[key][-1]


def test_signatures_and_help_are_readable(memory, photos):
    parameters = inspect.signature(memory.recall).parameters
    assert set(parameters) == {"cues", "stack", *sf._network.Options.__annotations__}
    defaults = {name: parameters[name].default for name in sf._network.Options.__annotations__}
    assert sf._network.checked_options(defaults, "recall") == sf._network.checked_options({}, "recall")
    assert len(memory.recall(photos[0], stack=True)) == 1
    with pytest.raises(ValueError, match="expected one image"):
        memory.recall(photos, stack=False)
    text = pydoc.render_doc(sf.train, renderer=pydoc.plaintext)
    assert "numpy" not in text and len(text) < 2500
    assert all(name in sf.train.__doc__ for name in inspect.signature(sf.train).parameters)


def test_the_report_has_the_keys_of_its_type(memory):
    assert set(memory.report) == set(sf.Report.__annotations__)
    assert set(memory.report["images"][0]) == set(sf.ImageReport.__annotations__)


def test_tiny_patterns_are_enlarged(program, executable):
    pattern = np.eye(4, 8, dtype=bool)
    sf.write_image("tiny.png", pattern)
    command = [executable, "recall", "--dense", "tiny.png", "tiny.png", "--gif", "tiny.gif", "--show"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert [line[:16] for line in lines[:4]] == ["".join(np.where(row, "⣿⣿", "⠀⠀")) for row in pattern]
    with Image.open("tiny.gif") as film:
        assert np.array_equal(np.asarray(film.convert("L")) == 0, pattern.repeat(16, 0).repeat(16, 1))


def test_the_tutorial_runs(root, tmp_path):
    notebook = nbformat.read(root / "docs/tutorial.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("<img" in output.get("text/html", "") for output in outputs) == 8
    recalls = [output["text/plain"] for output in outputs if "<Results" in output.get("text/plain", "")]
    assert ["5 matched" in recall for recall in recalls] == [False, True, True]


def test_a_sweep_on_a_dask_cluster_equals_one_at_home():
    images = sf.random_patterns(6, (24, 24))
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        memories = [client.submit(sf.train, images, links, threads=1) for links in (7, 11)]
        memories.append(client.submit(sf.DenseMemory, images, "storkey"))
        tables = client.gather(client.map(sf.evaluate, memories, flip=[0.2, 0.4], threads=1))
    at_home = sf.train(images, 7), sf.train(images, 11), sf.DenseMemory(images, "storkey")
    assert [table.rows for table in tables] == [
        sf.evaluate(memory, flip=[0.2, 0.4]).rows for memory in at_home
    ]


def test_a_long_caption_goes_on_in_further_lines(photos):
    one, other = (picture(sf.DenseMemory(photos[:1], names=["a" * 30 + last])) for last in "bc")
    assert one.shape == other.shape and not np.array_equal(one, other)


def test_noise_is_not_passed_off_as_a_match(memory):
    results = memory.recall(sf.random_patterns(20, (128, 128)))
    matched = np.count_nonzero(results.indices >= 0)
    assert matched > 0 and f"{matched} matched ({matched} by chance)" in repr(results)


def test_a_plot_is_not_written_under_the_name_of_another_format(memory, tmp_path):
    with pytest.raises(ValueError, match="^plot: "):
        memory.wiring(plot=tmp_path / "cat.png")
    assert not list(tmp_path.iterdir())
