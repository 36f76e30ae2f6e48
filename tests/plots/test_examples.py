import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from support.references import printed

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("decathlon", "decathlon2_prcomp_scaled_print"),
        ("banknote", "banknote_prcomp_scaled_summary"),
        ("iris", "iris_prcomp_unscaled_summary"),
    ],
)
def test_an_example_prints_as_r_and_saves_the_gallery(name, text, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with plt.rc_context():
        runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert printed(text) in capsys.readouterr().out
    gallery = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    saved = sorted(Path("figures").iterdir())
    assert [file.name for file in saved] == sorted(
        re.findall(rf"figures/({name}\w+\.png)", gallery)
    )
    assert all(plt.imread(file).std() > 0.05 for file in saved)
