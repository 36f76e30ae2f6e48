import pytest

from eigenpca import datasets


@pytest.mark.parametrize(
    ("load", "shape", "factor", "levels"),
    [
        (datasets.decathlon2, (27, 13), "Competition", ["Decastar", "OlympicG"]),
        (datasets.banknote, (200, 7), "Status", ["counterfeit", "genuine"]),
        (datasets.iris, (150, 5), "Species", ["setosa", "versicolor", "virginica"]),
    ],
)
def test_factors_have_rs_levels_and_the_rest_is_numeric(load, shape, factor, levels):
    table = load()
    assert table.shape == shape
    assert table.index.name is None
    assert list(table[factor].cat.categories) == levels
    assert list(table.select_dtypes(exclude="number")) == [factor]


def test_each_call_gives_a_fresh_table():
    table = datasets.iris()
    table.iloc[0, 0] = -1
    assert datasets.iris().iloc[0, 0] == 5.1
