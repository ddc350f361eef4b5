import re
from pathlib import Path

import pytest

import raf
from tests.pipeline.jobs import write_shops


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "python-api.md").read_text()
    write_shops(tmp_path / "demo" / "crawl")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    summary, *offers = capsys.readouterr().out.splitlines()
    assert int(summary.split()[0]) == raf.open_result("demo/out").counts.linked_pages
    assert len({offer.split()[0] for offer in offers}) > 1


def test_mistakes_raise_the_one_error_and_make_no_folder(tmp_path):
    for mistake in (raf.open_result, lambda out: raf.link(tmp_path / "missing", out), lambda out: raf.link([], out)):
        with pytest.raises(raf.RafError):
            mistake(tmp_path / "out")
    assert not list(tmp_path.iterdir())
