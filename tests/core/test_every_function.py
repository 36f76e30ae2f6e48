"""Any small table of finite numbers gets an answer without NaN or warnings, or a ValueError."""

import io

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import eigenpca as ep


@st.composite
def any_tables(draw):
    width = draw(st.sampled_from([64, 32]))
    limit = 2.0 ** (100 if width == 64 else 30)
    sizes = st.floats(1 / limit, limit, width=width)
    cells = draw(
        st.sampled_from([st.integers(-3, 3), st.integers(-3, 3) | sizes | sizes.map(lambda v: -v)])
    )
    shape = draw(st.tuples(st.integers(1, 9), st.integers(1, 6)))
    return draw(arrays(f"f{width // 8}", shape, elements=cells, fill=st.nothing()))


def tables_of(res):
    repr(res), repr(res.summary()), repr(res.loadings)
    var, ind = ep.get_pca_var(res), () if res.x is None else ep.get_pca_ind(res)
    found = [res.sdev, res.rotation, ep.get_eigenvalue(res), var.cor, var.cos2, var.contrib]
    return found + ([ind.cos2, ind.contrib, ind.dist, res.reconstruct()] if ind else [])


def fields(thing, names):
    repr(thing)
    return [getattr(thing, name) for name in names.split()]


def saved(x, scale):
    file = io.BytesIO()
    ep.prcomp(x, scale=scale).save(file)
    return tables_of(ep.load(io.BytesIO(file.getvalue())))


def supplemented(x, scale):
    res = ep.pca(x, scale=scale).supplement(ind=x, quanti=x, quali=np.arange(len(x)) % 2)
    repr(ep.dimdesc(res))
    return [res.ind_sup.cos2, res.quanti_sup.cor, res.quali_sup.v_test, res.quali_sup.eta2]


def estimated(x, scale):
    estimator = ep.sklearn.PCA(whiten=scale)
    return [estimator.inverse_transform(estimator.fit_transform(x)), estimator.components_]


def with_gap(x):
    x = x.copy()
    x[0, 0] = np.nan
    return x


def halves(x):
    return np.arange(2 * len(x)) // len(x)


CALLS = {
    "prcomp": lambda x, s: tables_of(ep.prcomp(x, scale=s)),
    "uncentred": lambda x, s: tables_of(ep.prcomp(x, center=False, scale=s, method="svd")),
    "princomp": lambda x, s: tables_of(ep.princomp(x, cor=s)),
    "covmat": lambda x, s: tables_of(ep.princomp(covmat=ep.cov(x), cor=s)),
    "pca": lambda x, s: tables_of(ep.pca(x, scale=s, row_w=np.abs(x[:, 0]) + 1)),
    "sparse": lambda x, s: tables_of(ep.prcomp(sp.csr_array(x), scale=s)),
    "stream": lambda x, s: tables_of(ep.Accumulator().update(x).update(-x).prcomp(scale=s)),
    "batch": lambda x, s: tables_of(ep.prcomp_batch([x, -x], scale=s)[1]),
    "by": lambda x, s: tables_of(ep.prcomp_by(np.r_[x, -x], halves(x), scale=s)[1]),
    "rolling": lambda x, s: tables_of(ep.prcomp_rolling(np.r_[x, x], len(x), scale=s)[1]),
    "align": lambda x, s: tables_of(ep.prcomp(x, scale=s).align(ep.princomp(x))),
    "load": saved,
    "supplement": supplemented,
    "estimator": estimated,
    "moments": lambda x, s: [ep.scale(x, scale=s), (ep.cor if s else ep.cov)(x, x[:, 0])],
    "eigen": lambda x, s: fields(ep.eigen(ep.cor(x) if s else ep.cov(x)), "values vectors"),
    "svd": lambda x, s: fields(ep.svd(x.T if s else x), "d u v"),
    "format_r": lambda x, s: [[float(word) for word in ep.format_r(x[0, :1]).split()[1:]]],
    "summarize": lambda x, s: [ep.facto_summarize(ep.prcomp(x, scale=s), "ind")["contrib"]],
    "choose_rank": lambda x, s: fields(ep.choose_rank(ep.prcomp(x, scale=s)), "rank threshold"),
    "estim_ncp": lambda x, s: fields(ep.estim_ncp(x, scale=s), "rank"),
    "impute_pca": lambda x, s: [ep.impute_pca(with_gap(x), 1, s)],
    "monitor": lambda x, s: fields(ep.monitor(ep.prcomp(x, scale=s), 1).score(x), "t2 spe"),
    "rotate": lambda x, s: fields(ep.rotate(ep.prcomp(x, scale=s), rank=2), "loadings"),
    "varimax": lambda x, s: fields(ep.varimax(x, normalize=s), "loadings rotmat"),
    "promax": lambda x, s: fields(ep.promax(x), "loadings rotmat"),
}


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=settings.default.max_examples // 3)
@given(x=any_tables(), scale=st.booleans())
def test_an_answer_or_a_clear_error(name, x, scale):
    before = x.copy()
    try:
        answers = CALLS[name](x, scale)
    except np.linalg.LinAlgError:
        raise
    except ValueError as error:
        answers, message = [], str(error)
        assert message.endswith(".")  # Ours are sentences; NumPy's and SciPy's are not.
    assert not any(np.isnan(np.asarray(answer, float)).any() for answer in answers)
    assert np.array_equal(x, before)
