"""The examples of docs/python.md, run as they stand."""

import doctest
import shutil


def test_the_manual(root, tmp_path, monkeypatch):
    for folder in "images", "samples/colour":
        shutil.copytree(root / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    text = (root / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", "docs/python.md", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 and attempted > 20
