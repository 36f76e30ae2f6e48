import matplotlib.pyplot as plt
import pytest

import eigenpca as ep

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def athletes():
    return ep.datasets.decathlon2()


@pytest.fixture(scope="session")
def res(athletes):
    return ep.prcomp(athletes.iloc[:23, :10], scale=True)


@pytest.fixture(scope="session")
def supplemented(res, athletes):
    return res.supplement(
        ind=athletes.iloc[23:], quanti=athletes[["Rank", "Points"]], quali=athletes[["Competition"]]
    )
