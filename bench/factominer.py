"""`pca` with every table, against prince."""

import numpy as np
import pandas as pd
import prince

import eigenpca as ep
from tables import table
from timing import duration, markdown, race

NCP = 5


def ours(x: pd.DataFrame, **roles: object) -> list[object]:
    """Fit, and read every table."""
    res = ep.pca(x, ncp=NCP, **roles)
    var, ind = res.var, res.ind
    tables = [res.eig, var.coord, var.cor, var.cos2, var.contrib]
    tables += [ind.coord, ind.cos2, ind.contrib, ind.dist]
    return [*tables, res.ind_sup, res.quanti_sup, res.quali_sup]


def theirs(x: pd.DataFrame, rows: pd.DataFrame | None, columns: list[str] | None) -> list[object]:
    """Do the same with prince, which has no tables for categories."""
    model = prince.PCA(n_components=NCP, random_state=0).fit(x, supplementary_columns=columns)
    tables = [model.eigenvalues_summary, model.column_coordinates_, model.column_correlations]
    tables += [model.column_cosine_similarities_, model.column_contributions_]
    tables += [model.row_coordinates(x), model.row_cosine_similarities(x), model.row_contributions_]
    if rows is not None:
        tables += [model.row_coordinates(rows), model.row_cosine_similarities(rows)]
    return tables


def compare(name: str, x: pd.DataFrame, extra_rows: int = 0) -> list[str]:
    """Give one row. With `extra_rows`, they and the last three columns are supplementary."""
    active, rows, columns, roles = x, None, None, {}
    if extra_rows:
        active, rows = x.iloc[:-extra_rows, :-1], x.iloc[-extra_rows:, :-1]
        columns = list(x.columns[-3:-1])
        roles = {"ind_sup": rows.index, "quanti_sup": columns, "quali_sup": x.columns[-1]}
    times = race(
        {"ours": lambda: ours(x, **roles), "prince": lambda: theirs(active, rows, columns)}
    )
    return [name, *map(duration, times.values()), f"{times['prince'] / times['ours']:.1f}x"]


def main() -> None:
    """Print the table."""
    decathlon = ep.datasets.decathlon2()
    large = pd.DataFrame(table(100_004, 32)).add_prefix("v")
    large["group"] = pd.Categorical(np.resize(list("abcde"), len(large)))
    rows = [
        compare("decathlon, 23 x 10", decathlon.iloc[:23, :10]),
        compare("the same, with supplementary elements", decathlon, 4),
        compare("100,000 x 30", large.iloc[:-4, :30].copy()),
        compare("the same, with supplementary elements", large, 4),
    ]
    print(markdown(["Table", "eigenpca", "prince", "Speed-up"], rows))


if __name__ == "__main__":
    main()
