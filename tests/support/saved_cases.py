"""One result of each kind that can be saved."""

import numpy as np
import pandas as pd

import eigenpca as ep
from support.label_cases import LABEL_CASES

DECATHLON = ep.datasets.decathlon2()
EVENTS = DECATHLON.iloc[:, :10]
X = np.random.default_rng(0).normal(size=(60, 40))
SQUARE = X[:4, :4]


def with_labels(name):
    return ep.prcomp(pd.DataFrame(SQUARE, LABEL_CASES[name], LABEL_CASES[name]))


def with_gaps():
    return EVENTS.mask(np.eye(27, 10, dtype=bool))


def with_everything():
    return ep.pca(
        with_gaps().join(DECATHLON.iloc[:, 10:]),
        ncp=2,
        ind_sup=EVENTS.index[23:],
        quanti_sup=["Rank", "Points"],
        quali_sup="Competition",
        row_w=np.resize([1, 2, 0.5], 23),
        col_w=np.linspace(1, 2, 10),
        missing="impute",
    )


FITS = {
    "array": lambda: ep.prcomp(X[:6, :3]),
    "frame": lambda: ep.prcomp(EVENTS, scale=True, rank=3),
    "float32": lambda: ep.prcomp(EVENTS.astype("f4"), scale=True),
    "wide": lambda: ep.prcomp(X[:3, :7]),
    "uncentred": lambda: ep.prcomp(X[:6, :3], center=False, retx=False),
    "constant": lambda: ep.prcomp(np.ones((3, 2))),
    "huge values": lambda: ep.prcomp(SQUARE * 1e300),
    "krylov": lambda: ep.prcomp(X, rank=2, method="krylov"),
    "princomp": lambda: ep.princomp(EVENTS, cor=True),
    "covmat": lambda: ep.princomp(covmat=EVENTS.cov()),
    "dropped": lambda: ep.prcomp(with_gaps(), missing="drop"),
    "supplemented array": lambda: ep.prcomp(SQUARE).supplement(
        ind=X[4:6, :4], quanti=X[:4, 5], quali=list("abab")
    ),
    "cut, with categories": lambda: ep.prcomp(EVENTS, rank=2).supplement(
        quali=DECATHLON[["Competition", "Rank"]]
    ),
    "supplementary first": lambda: ep.pca(
        with_gaps()[::-1].to_numpy(), ind_sup=[0, 1], quanti_sup=[0], ncp=2, missing="impute"
    ),
    "everything": with_everything,
    "from a batch": lambda: ep.prcomp_batch(X.reshape(200, 4, 3))[7],
    "small group": lambda: ep.prcomp_by(DECATHLON.iloc[[0, 1, *range(11, 27)]], "Competition")[0],
    "window": lambda: ep.prcomp_rolling(EVENTS, 12)[3],
    "from chunks": lambda: ep.prcomp(iter([EVENTS[:4], EVENTS[4:8]])),
}
