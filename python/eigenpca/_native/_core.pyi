# The functions of every `_core_<level>` module. All arguments are positional.
#
# `cells` is a Table's. `center` and `scale` are True, False or a float64 vector. `threads` 0 is the
# default; `rank` 0, `tol` -1 and `variance` 0 set no limit. A method is its place in METHODS.
# A fault in the data raises CoreError. Fitted arrays come back read-only.

from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Flag: TypeAlias = bool | _Array
# The leading fields of Model.
_Fitted: TypeAlias = tuple[_Array, _Array, _Array, _Array, Any, Any, float, float, int]
# sdev, all_sdev, rotation, statistics, scores, dist, total_sdev, methods and faults, stacked.
# A row of faults holds CoreError's arguments, or zeros.
_Stacked: TypeAlias = tuple[_Array, _Array, _Array, _Array, Any, Any, _Array, _Array, _Array]
# Total weight, rows of positive weight, whether float32, form, column statistics and matrix.
_Summary: TypeAlias = tuple[float, int, bool, int, _Array, _Array]

eigen_version: str
compiler: str

def default_threads() -> int: ...
def require_memory(size: float, advice: str, /) -> None: ...
def require_finite(cells: Any, /) -> None: ...
def fit(
    cells: Any,
    center: _Flag,
    scale: _Flag,
    rank: int,
    tol: float,
    variance: float,
    method: int,
    scores: bool,
    threads: int,
    ddof: float,
    first_sign: bool,
    row_weights: _Array | None,
    column_weights: _Array | None,
    /,
) -> _Fitted: ...

# A model packed for the three functions that follow. t2_and_spe needs `residuals`.
def projector(
    statistics: _Array, rotation: _Array, sdev: _Array, divisor: float, residuals: bool, /
) -> object: ...

# None if `out` cannot take the scores, or if `rows` is neither a plain array of the right width nor
# `checked` cells.
def predict(projector: object, rows: Any, out: Any, threads: int, checked: bool, /) -> Any: ...

# Scores, and distances from the centre.
def project(projector: object, cells: Any, threads: int, /) -> tuple[_Array, _Array]: ...
def t2_and_spe(projector: object, cells: Any, threads: int, /) -> tuple[_Array, _Array]: ...
def reconstruct(scores: Any, rotation: _Array, statistics: _Array, threads: int, /) -> _Array: ...

# See cpp/core/model/diagnostics.hpp.
def diagnostic(
    kind: int,
    values: _Array,
    lengths: _Array | None,
    sdev: _Array,
    divisors: float | _Array,
    bounds: _Array | None,
    threads: int,
    /,
) -> _Array: ...
def fit_batch(
    tables: _Array,
    center: _Flag,
    scale: _Flag,
    rank: int,
    scores: bool,
    skip: bool,
    threads: int,
    /,
) -> _Stacked: ...
def fit_groups(
    cells: Any,
    bounds: _Array,
    center: _Flag,
    scale: _Flag,
    rank: int,
    scores: bool,
    skip: bool,
    threads: int,
    /,
) -> _Stacked: ...
def fit_rolling(
    cells: Any,
    window: int,
    step: int,
    center: _Flag,
    scale: _Flag,
    rank: int,
    scores: bool,
    skip: bool,
    threads: int,
    /,
) -> _Stacked: ...
def predict_stack(
    statistics: _Array,
    rotation: _Array,
    sdev: _Array,
    divisors: _Array,
    cells: Any,
    threads: int,
    /,
) -> _Array: ...
def absorb(
    summary: _Summary | None, cells: Any, weights: _Array | None, threads: int, /
) -> _Summary: ...
def merge(first: _Summary, second: _Summary, threads: int, /) -> _Summary: ...
def fit_summary(
    summary: _Summary,
    center: _Flag,
    scale: _Flag,
    rank: int,
    tol: float,
    variance: float,
    threads: int,
    /,
) -> _Fitted: ...
def covariance(
    x: Any, y: Any, correlation: bool, weights: _Array | None, ddof: float, threads: int, /
) -> _Array: ...
def scale(cells: Any, center: _Flag, scale: _Flag, threads: int, /) -> _Array: ...
def eigen(cells: Any, first_sign: bool, threads: int, /) -> tuple[_Array, _Array]: ...
def svd(cells: Any, threads: int, /) -> tuple[_Array, _Array, _Array]: ...
