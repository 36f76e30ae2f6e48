"""Progress bars. tqdm is needed only when one is asked for."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from eigenpca._inputs.extras import require

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


@contextlib.contextmanager
def row_counter(shown: bool, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Give a function to call with each number of rows done."""
    if not shown:
        yield lambda rows: None
        return
    with require("tqdm.auto", "progress").tqdm(total=total, unit=" rows", unit_scale=True) as bar:
        yield bar.update
