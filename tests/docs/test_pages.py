"""The examples in the README, the manual and the docstrings run, and print what they show."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import eigenpca as ep

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(
    r"^```python\n(?P<code>.*?)^```$(?:\s*^```text\n(?P<shown>.*?)^```$)?", re.DOTALL | re.MULTILINE
)
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if EXAMPLE.search(page.read_text(encoding="utf-8"))
]
MODULES = [module.name for module in pkgutil.walk_packages(ep.__path__, "eigenpca.")]


@pytest.fixture(autouse=True)
def _a_readers_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    # pandas would fit its tables to the terminal that pytest runs in.
    monkeypatch.setenv("COLUMNS", "80")
    with plt.rc_context(), np.printoptions(), pd.option_context("display.width", 80):
        yield
    plt.close("all")


def lines(text):
    """Editors strip the spaces that R's tables leave at the ends of lines."""
    return [line.rstrip() for line in text.rstrip().splitlines()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_prints_what_it_shows(page, capsys):
    text = page.read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    for example in EXAMPLE.finditer(text):
        line = text.count("\n", 0, example.start("code"))
        exec(compile("\n" * line + example["code"], page, "exec"), names)
        printed = capsys.readouterr().out
        if example["shown"] is not None:
            assert lines(printed) == lines(example["shown"]), f"{page.name}, line {line}"


def test_docstrings_print_what_they_show():
    # Loading a level that this processor lacks would crash.
    modules = [importlib.import_module(name) for name in MODULES if "._core_" not in name]
    results = [doctest.testmod(module, verbose=False) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_the_api_reference_has_every_public_name():
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert set(ep.__all__) <= set(re.findall(r"^::: eigenpca\.(\w+)", text, re.MULTILINE))
