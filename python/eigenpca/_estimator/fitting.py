"""A fit in scikit-learn's terms: its `n_components`, its signs and its attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenpca._estimator.evidence import likeliest_rank
from eigenpca._inputs.arguments import integer_in, number_in, one_of
from eigenpca._model.result import Result
from eigenpca._model.signs import with_signs
from eigenpca._model.state import CENTER, SCALE, frozen
from eigenpca._model.summary import squared

if TYPE_CHECKING:
    from collections.abc import Callable

    from eigenpca._model.state import Model


def as_request(n_components: object, most: int) -> Any:
    """Check `n_components` for a table that has `most` components."""
    if n_components is None:
        return None
    if isinstance(n_components, str):
        return one_of(n_components, "n_components, as text,", ("mle",))
    if isinstance(n_components, float | np.floating):
        return number_in(n_components, "n_components, as a fraction,", 0, 1, closed=(False, False))
    return integer_in(n_components, "n_components", 0, most)


def fitted_attributes(
    fit: Callable[..., Model], n_components: object, shape: tuple[int, int]
) -> dict[str, Any]:
    """Give the fitted attributes by name. `fit` takes `rank` or `variance`, and fits the table."""
    request = as_request(n_components, min(shape))
    if request == "mle":
        if shape[0] < shape[1]:
            raise ValueError(
                "n_components='mle' is only supported if n_samples >= n_features; "
                f"got {shape[0]} and {shape[1]}."
            )
        model = fit()
        count = likeliest_rank(model.all_sdev, shape[0])
        rotation = frozen(model.rotation[:, : max(count, 1)].copy())
        model = model._replace(sdev=model.sdev[: max(count, 1)], rotation=rotation)
    elif isinstance(request, int):
        model, count = fit(rank=max(request, 1)), request  # A result has at least one component.
    else:
        model = fit(variance=request)
        count = len(model.sdev)
    return _attributes(_with_largest_positive(model), count, shape)


def _with_largest_positive(model: Model) -> Model:
    """Narrow the core's sign rule, which takes loadings within 0.1% for ties, to rounding error."""
    margin = 1e-5 if model.rotation.dtype == np.float32 else 1e-10
    flip = -model.rotation.min(axis=0) > model.rotation.max(axis=0) * (1 + margin)
    return with_signs(model, np.where(flip, -1, 1)) if flip.any() else model


def _attributes(model: Model, count: int, shape: tuple[int, int]) -> dict[str, Any]:
    dtype, sdev = model.sdev.dtype, model.sdev[:count]
    shares = squared(model.all_sdev / (model.total_sdev or 1))
    left = shares[count:].sum() if model.has_spectrum else max(1 - shares[:count].sum(), 0)
    noise = float(left) / max(min(shape) - count, 1) * model.total_sdev * model.total_sdev
    return {
        "components_": model.rotation[:, :count].copy().T,
        "explained_variance_": squared(sdev),
        "explained_variance_ratio_": shares[:count].astype(dtype),
        "mean_": model.statistics[CENTER].astype(dtype),
        "n_components_": count,
        "noise_variance_": noise,
        "result_": Result(model),
        "scale_": model.statistics[SCALE].astype(dtype) if model.scaled else None,
        "singular_values_": sdev * (shape[0] - 1) ** 0.5,
    }
