"""What must neither hang nor crash. Each case has a process of its own, in case it does."""

import os
import pty
import resource
import select
import shutil
import signal
import subprocess
import sys
import time

import pytest
import sparsefield as sf
from PIL import Image

# Only a hang takes this long.
PATIENCE = 120


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.fixture
def script(memory, tmp_path):
    """Runs Python under a 4 GB cap, with the photos' model as m.sfm. It must end in silence."""
    memory.save(tmp_path / "m.sfm")

    def run(code):
        done = subprocess.run(
            [
                sys.executable,
                "-W",
                "ignore",
                "-c",
                "import sparsefield as sf, os, pytest, threading, time" + code,
            ],
            cwd=tmp_path,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=cap_memory,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert (done.returncode, done.stderr) == (0, "")

    return run


def test_a_child_forked_during_another_threads_first_recall(script):
    script("""
import signal
cues = sf.random_patterns(16, (256, 256))
sf.train(cues[:2], 16, rule="hebb").save("large.sfm")
for delay in range(6):
    memory = sf.load("large.sfm")
    def work():
        for count in 1, 1, 16:
            memory.recall(cues[:count], sweeps=2)
    thread = threading.Thread(target=work)
    thread.start()
    time.sleep(0.002 * 2**delay)
    if (child := os.fork()) == 0:
        signal.alarm(30)
        work()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    thread.join()
""")


def test_a_loaded_object_is_independent_of_its_file(script):
    script("""
sf.topology().save("t.sft")
memory, topology, cue = sf.load("m.sfm"), sf.load_topology("t.sft"), sf.random_patterns(1)
expected = sf.load("m.sfm", mmap=True).recall(cue).images
for name in "m.sfm", "t.sft":
    open(name, "wb").close()
assert (memory.recall(cue).images == expected).all() and topology == sf.topology()
""")


def test_a_daemon_thread_may_be_at_work_when_the_interpreter_ends(script):
    script("""
import sys
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.modules["slow"] = Slow()
options = {"temperature": 1, "sweeps": 1_000_000}
recall = sf.load("m.sfm").recall
threading.Thread(target=recall, args=[sf.random_patterns(1)], kwargs=options, daemon=True).start()
time.sleep(0.2)
""")


def test_what_is_too_large_for_memory_raises(script):
    script("""
for count in 10**7, 10**18:
    pytest.raises(MemoryError, sf.random_patterns, count, (128, 128))
with pytest.raises(ValueError, match="sweeps: a trace"):
    sf.load("m.sfm").trace(sf.random_patterns(1)[0], temperature=1, sweeps=1_000_000)
""")


def test_the_largest_files_share_one_budget(script, tmp_path):
    Image.new("L", (12_247, 12_247)).save(tmp_path / "large.png", compress_level=1)
    script("""
from concurrent.futures import ThreadPoolExecutor
images = ThreadPoolExecutor(8).map(sf.read_image, ["large.png"] * 8)
assert all(image.all() for image in images)
""")


def test_a_pipe_in_a_folder_is_passed_over(script, root, tmp_path):
    shutil.copytree(root / "images", tmp_path / "images")
    os.mkfifo(tmp_path / "images/pipe.png")
    script("\nassert len(sf.read_images('images')) == 7")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_temporary_file(executable, tmp_path, ending):
    sf.topology((512, 512), 32).save(tmp_path / "t.sft")
    with subprocess.Popen(
        [executable, "export", "t.sft", "-o", "t.mtx"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        while child.poll() is None and not any(size(path) for path in tmp_path.glob(".sparsefield-*")):
            time.sleep(0.001)
        child.send_signal(ending)
        assert (child.wait(PATIENCE), child.stderr.read()) == (-ending, b"")
    assert os.listdir(tmp_path) == ["t.sft"]


def size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def test_a_terminal_shows_the_first_long_stage_of_training(executable, tmp_path):
    for index, pattern in enumerate(sf.random_patterns(2000)):
        Image.fromarray(pattern).save(tmp_path / f"{index}.pbm")
    terminal, far_end = pty.openpty()
    command = [executable, "train", tmp_path, "-o", tmp_path / "m.sfm"]
    with subprocess.Popen(command, stderr=far_end, env={**os.environ, "TERM": "xterm"}) as child:
        shown = b""
        while (
            b"sampling" not in shown
            and b"wiring" not in shown
            and select.select([terminal], [], [], PATIENCE)[0]
        ):
            shown += os.read(terminal, 4096)
        child.kill()
    assert b"sampling" in shown
