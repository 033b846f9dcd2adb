"""The command that comes with the package, against the executable."""

import shutil
import subprocess
import sysconfig

import pytest


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--version", 0),
        ("recall --help", 0),
        ("topology --size 9 --links 3 -o -", 0),
        ("inspect fehlt-ü.sfm", 1),
        ("recall", 2),
        ("topology --links 0 -o t.sft", 2),
    ],
)
def test_it_is_the_same_program(executable, tmp_path, line, status):
    installed = shutil.which("sparsefield", path=sysconfig.get_path("scripts"))
    ours, theirs = (
        subprocess.run([command, *line.split()], cwd=tmp_path, capture_output=True)
        for command in (installed, executable)
    )
    assert (ours.returncode, ours.stdout, ours.stderr) == (status, theirs.stdout, theirs.stderr)
