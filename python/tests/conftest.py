import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import sparsefield as sf

ROOT = Path(__file__).parents[2]

# These need fork, signals and resource limits, and the last needs limits that macOS does not enforce.
collect_ignore = {
    "win32": ["test_processes.py", "test_program.py", "test_survival.py"],
    "darwin": ["test_survival.py"],
}.get(sys.platform, [])


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def photos():
    return sf.read_images(ROOT / "images")


@pytest.fixture(scope="session")
def memory():
    return sf.train(ROOT / "images")


@pytest.fixture(scope="session")
def executable():
    return os.environ.get("SPARSEFIELD_PROGRAM", ROOT / "target/debug/sparsefield")


@pytest.fixture
def program(executable, tmp_path, monkeypatch):
    """Runs the program in a new folder, which is also the test's, and returns its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = subprocess.run([executable, "--json", *map(str, arguments)], check=True, capture_output=True)
        return json.loads(done.stdout)

    return run
