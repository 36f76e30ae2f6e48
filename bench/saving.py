"""Saving and loading a result, against NumPy's uncompressed archive of the same arrays."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import eigenpca as ep
from tables import table
from timing import duration, race


def compare(x: np.ndarray | pd.DataFrame, folder: Path) -> dict[str, float]:
    res = ep.prcomp(x, scale=True)
    parts = [res.sdev, res.rotation, res.center, res.scale, res.x, res.ind.dist]
    arrays = [np.asarray(part) for part in parts]
    ours, theirs = folder / "model.pca", folder / "model.npz"

    def savez() -> None:
        labels = [np.array(axis, str) for axis in getattr(x, "axes", [])]
        np.savez(theirs, *arrays, *labels)

    def load_archive() -> list[object]:
        with np.load(theirs) as archive:
            return [pd.Index(part) if part.dtype.kind == "U" else part for part in archive.values()]

    return race(
        {
            "save": lambda: res.save(ours),
            "numpy.savez": savez,
            "load": lambda: ep.load(ours),
            "numpy.load": load_archive,
        }
    )


if __name__ == "__main__":
    inputs = {
        "23 x 10": table(23, 10),
        "23 x 10, labelled": ep.datasets.decathlon2().iloc[:23, :10],
        "100,000 x 20, labelled": pd.DataFrame(table(100_000, 20)).rename(str).rename(columns=str),
        "500,000 x 20": table(500_000, 20),
    }
    print("| Table | save | numpy.savez | load | numpy.load |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, x in inputs.items():
            print(f"| {name} | {' | '.join(map(duration, compare(x, Path(folder)).values()))} |")
