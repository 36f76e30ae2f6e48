"""Runs every benchmark, and writes docs/performance.md and its chart. Takes about 35 minutes."""

import importlib.metadata
import platform
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt

import eigenpca as ep

BENCH = Path(__file__).parent
DOCS = BENCH.parent / "docs"
LIBRARIES = (
    "numpy scipy pandas scikit-learn scikit-learn-intelex prince faiss-cpu statsmodels dask "
    "dask-ml scranpy matplotlib"
)


def output_of(*command: object) -> str:
    done = subprocess.run([*map(str, command)], stdout=subprocess.PIPE, text=True, cwd=BENCH)
    # bars.py prints its table and then fails if a bar is missed, which the table shows.
    if done.returncode and "(missed)" not in done.stdout:
        sys.exit(f"{command} failed")
    return done.stdout.strip()


def setting() -> str:
    installed = {package.name: package.version for package in importlib.metadata.distributions()}
    versions = ", ".join(f"{n} {installed[n]}" for n in LIBRARIES.split() if n in installed)
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    info, commit = ep.build_info(), output_of("git", "rev-parse", "--short", "HEAD")
    return (
        f"- Processor: {processor}, {info['threads']} threads, instruction-set level "
        f"{info['isa']}.\n"
        f"- eigenpca {ep.__version__} at commit {commit}, "
        f"built by {info['compiler']} with Eigen {info['eigen']}.\n"
        f"- Python {platform.python_version()}, {versions}."
    )


def draw_chart(bars: str) -> None:
    rows = [line.strip("| ").split(" | ") for line in bars.splitlines() if line.startswith("|")][2:]
    rows.sort(key=lambda row: float(row[4]))
    figure, ax = plt.subplots(figsize=(8, 6), layout="constrained")
    drawn = ax.barh([row[0].replace("`", "") for row in rows], [float(row[4]) for row in rows])
    ax.bar_label(drawn, [f"{float(row[4]):.1f}x {row[2]}" for row in rows], padding=3, fontsize=9)
    ax.axvline(1, color="black", linewidth=1)
    ax.set(xlabel="Speed-up over the fastest peer", xlim=(0, 1.22 * float(rows[-1][4])))
    ax.margins(y=0.01)
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "figures" / "speed.png", dpi=110)


def main() -> None:
    template = (BENCH / "report.md").read_text()
    parts = {"setting": setting()}
    for name in re.findall(r"{(\w+)}", template):
        if name not in parts:
            print(f"bench/{name}.py", flush=True)
            parts[name] = output_of(sys.executable, f"{name}.py")
    draw_chart(parts["bars"])
    (DOCS / "performance.md").write_text(template.format(**parts))


if __name__ == "__main__":
    main()
