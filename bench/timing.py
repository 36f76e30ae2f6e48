"""The one stopwatch that every benchmark uses."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

Call = Callable[[], object]


def seconds(call: Call, *, budget: float = 0.3) -> float:
    """Median time of one call, after a pause in which idle BLAS threads stop spinning."""
    time.sleep(0.12)
    times: list[float] = []
    repeat, deadline = 1, time.perf_counter() + budget
    while not times or time.perf_counter() < deadline:
        start = time.perf_counter()
        for _ in range(repeat):
            call()
        times.append((time.perf_counter() - start) / repeat)
        repeat = max(1, int(0.002 / times[-1]))
    return statistics.median(times)


def race(calls: Mapping[str, Call], *, rounds: int = 3, budget: float = 0.3) -> dict[str, float]:
    """Each call's best time over interleaved rounds, so that noise falls on all alike."""
    results = [
        {name: seconds(call, budget=budget) for name, call in calls.items()} for _ in range(rounds)
    ]
    return {name: min(result[name] for result in results) for name in calls}


def duration(value: float) -> str:
    """Seconds in the unit that reads best."""
    if value >= 1:
        return f"{value:.2f} s"
    return f"{value * 1e3:.3g} ms" if value >= 1e-3 else f"{value * 1e6:.3g} µs"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
