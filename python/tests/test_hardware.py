"""Python exports what the program does, and reports the same figures."""

from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest


def test_exports_are_those_of_the_program(memory, program):
    memory.save("m.sfm")
    program(
        "export", "m.sfm", "-o", "a.v", "--name", "photos", "--testbench", "at.v", "--cues", 3, "--seed", 5
    )
    memory.export("b.v", name="photos", testbench=Path("bt.v"), cues=3, seed=5)
    program("export", "m.sfm", "-o", "a.h")
    memory.export("b.txt", format="c")
    program("export", "m.sfm", "-o", "a.mtx")
    memory.export("b.mtx")
    for ours, theirs in ("b.v", "a.v"), ("bt.v", "at.v"), ("b.txt", "a.h"), ("b.mtx", "a.mtx"):
        assert Path(ours).read_bytes() == Path(theirs).read_bytes()


def test_figures_are_those_of_the_program(memory, program):
    memory.save("m.sfm")
    inspected = program("inspect", "m.sfm", "--plot", "a.svg")
    assert asdict(memory.cost()) == inspected["cost"]
    assert asdict(memory.wiring(plot="b.svg")) == inspected["wiring"]
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    assert ElementTree.parse("b.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("file", "options", "error", "blamed"),
    [
        ("m.v", {"name": "two words"}, ValueError, "name"),
        ("m.v", {"name": 7}, TypeError, "name"),
        ("m.v", {"format": "vhdl"}, ValueError, "format"),
        ("m.v", {"testbench": "./m.v"}, ValueError, "testbench"),
        ("m.h", {"testbench": "t.v"}, ValueError, "testbench"),
        ("m.v", {"testbench": "t.v", "cues": -1}, ValueError, "cues"),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_is_written(
    memory, tmp_path, monkeypatch, file, options, error, blamed
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=f"^{blamed}: "):
        memory.export(file, **options)
    assert not list(tmp_path.iterdir())
