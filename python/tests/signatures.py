"""What a type checker infers. mypy checks this file, and nothing runs it."""

import sparsefield as sf
from typing_extensions import assert_type


def inferred(memory: sf.Memory) -> None:
    assert_type(memory.recall("cue.png", stack=False, ties="keep").matches, str | None)
    results = memory.recall("cues", stack=True)
    assert_type(results[0], sf.Result)
    assert_type(results[2:], sf.Results)
    assert_type(results[results.indices < 0], sf.Results)
    assert memory.report is not None
    assert_type(memory.report["images"][0]["exact_share"], float)
