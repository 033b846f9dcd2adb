"""The package, the program and SciPy agree, and the files in the repository are current."""

import json
import os
import resource
import signal
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import sparsefield as sf


def test_the_same_files_cues_and_pixels(program, root, memory, photos):
    program("train", root / "images", "-o", "theirs.sfm")
    memory.save("ours.sfm")
    assert Path("ours.sfm").read_bytes() == Path("theirs.sfm").read_bytes()

    program(
        "degrade",
        root / "images",
        "--flip",
        0.48,
        "--cluster",
        0.1,
        "--shift",
        "1,-2",
        "--rotate",
        3,
        "--seed",
        4,
        "-o",
        "cues",
    )
    cues = sf.degrade(photos, flip=0.48, cluster=0.1, shift=(1, -2), rotate=3, seed=4)
    assert np.array_equal(sf.read_images("cues"), cues)

    for options in {}, {"update": "async"}, {"temperature": 1.5, "sweeps": 3, "seed": 2}:
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        report = program("recall", "ours.sfm", "cues", *flags, "-o", "results")["results"]
        results = sf.load("theirs.sfm").recall(cues, **options)
        assert np.array_equal(results.images, sf.read_images("results"))
        assert results.matches == [row["match"] for row in report]
        for name in "status", "sweeps", "nearest", "distance", "changed", "by_chance":
            expected = [row[name] for row in report]
            assert list(getattr(results, name)) == [getattr(one, name) for one in results] == expected


def test_the_same_defaults(program, root, memory, photos):
    program("topology", "-o", "map.sft")
    assert sf.load_topology("map.sft") == sf.topology()
    memory.save("m.sfm")
    assert (
        program("evaluate", "m.sfm", "--trials", 1)["rows"]
        == sf.evaluate(memory, photos, trials=1).rows
        == sf.evaluate(memory, trials=1).rows
    )
    assert (
        program("capacity", "--size", 16, "--links", 7)["rows"] == sf.capacity(shape=(16, 16), links=7).rows
    )


@pytest.mark.parametrize("rule", ["learned", "paper"])
def test_iterating_the_exported_matrix_gives_the_same_pixels(program, root, rule):
    program("train", root / "images", "--rule", rule, "--links", 7, "-o", "m.sfm")
    program("export", "m.sfm", "-o", "m.mtx")
    program("degrade", root / "images/cat.png", "--flip", 0.3, "-o", "cue.png")
    (result,) = program("recall", "m.sfm", "cue.png", "--update", "sync", "-o", "result.png")["results"]
    matrix, state = (
        scipy.io.mmread("m.mtx", spmatrix=False).tocsr(),
        np.where(sf.read_image("cue.png"), 1, -1).ravel(),
    )
    for _ in range(result["sweeps"]):
        state = np.where(matrix @ np.append(state, 1) >= 0, 1, -1)
    assert np.array_equal(state > 0, sf.read_image("result.png").ravel())


def test_a_full_disk_leaves_the_previous_model(program, executable, root):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    Path("m.sfm").write_text("previous")
    done = subprocess.run(
        [executable, "train", root / "images", "-o", "m.sfm"], preexec_fn=limit_file_size, capture_output=True
    )
    assert done.returncode == 1 and b"m.sfm" in done.stderr
    assert os.listdir() == ["m.sfm"] and Path("m.sfm").read_text() == "previous"


def test_a_reader_written_from_the_format_page(memory, photos, tmp_path):
    memory.save(tmp_path / "m.sfm")
    data = (tmp_path / "m.sfm").read_bytes()
    magic, version, checksum, count = struct.unpack_from("<8s3I", data)
    assert (magic, version, checksum) == (b"SPFDMODL", 2, zlib.crc32(data[16:]))
    end, sections = 24 + 8 * count, {}
    for tag, length in struct.iter_unpack("<4sI", data[24:end]):
        start = -(-end // 64) * 64
        end = start + length
        sections[tag.decode()] = data[start:end]
    assert end == len(data) < 400_000 and struct.unpack("<5I", sections["LAYO"]) == (1, 128, 128, 1, 7)
    assert tuple(sections["name"].decode().split("\0")[:-1]) == memory.names
    assert json.loads(sections["sett"])["rule"] == "learned" and len(sections["sums"]) == 7 * 16
    for tag, kind, expected in (
        ("SRCS", "<u2", memory.topology.sources),
        ("WGTS", "i1", memory.weights),
        ("BIAS", "<i2", memory.biases),
        ("orig", "u1", np.packbits(photos)),
    ):
        assert np.array_equal(np.frombuffer(sections[tag], kind), expected.ravel())


def test_the_ready_topologies_and_the_built_in_photos_are_current(root):
    for links, near in (7, 4), (16, 8):
        assert sf.load_topology(root / f"topologies/near-far-{links}.sft") == sf.topology(
            links=links, near=near, radius=2, reciprocity=0.5
        )
    assert np.array_equal(sf.read_images(root / "crates/cli/photos"), sf.read_images(root / "images"))
    in_colour = (
        sf.read_images(root / folder, tones="colour") for folder in ("crates/cli/colour", "samples/colour")
    )
    assert np.array_equal(*in_colour)
