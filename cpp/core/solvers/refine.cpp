#include "core/solvers/refine.hpp"

#include "core/factor/symmetric.hpp"
#include "core/factor/triangular.hpp"

namespace eigenpca {
namespace {

// The Cholesky factor of the scores on `vectors`, if it can be trusted.
std::optional<Matrix> factor_of_scores(const Standardized& z, const Symmetric& cross,
                                       const MatrixView& vectors) {
  Symmetric scores;
  cross_product_of(z, vectors, scores);
  // A column of scores is no more exact than the terms that made it.
  const Vector lengths = cross.view().diagonal().array().max(0).sqrt();
  Vector slack = Vector::Zero(vectors.cols());
  for (Index j = 0; j < vectors.rows(); ++j) {
    slack += kEpsilon * lengths[j] * vectors.row(j).array().abs().transpose();
  }
  if (!is_safe(scores, &slack)) return std::nullopt;
  return cholesky_factor(scores, &slack);
}

bool refine_range(const Problem& problem, const Symmetric& cross, Range range, Axes& axes) {
  auto vectors = axes.vectors.middleCols(range.begin, range.size());
  const int threads = problem.z.threads;
  const auto factor = factor_of_scores(problem.z, cross, vectors);
  if (!factor) return false;
  const Axes inner = singular_axes(*factor, threads);
  multiply(Standardized::plain(vectors, threads), inner.vectors, vectors);
  const double ceiling = range.begin > 0 ? axes.values[range.begin - 1] : inner.values[0];
  axes.values.segment(range.begin, range.size()) = inner.values.min(ceiling);
  return true;
}

// The eigenvectors of a cross-product scaled to a unit diagonal, on which no column's errors land
// on a smaller one.
struct UnitAxes {
  UnitAxes(const Symmetric& cross, int threads)
      : lengths(cross.view().diagonal().array().max(0).sqrt()),
        inverse_lengths((lengths > 0).select(lengths.inverse(), 0)),
        vectors(cross.size(), cross.size()) {
    Symmetric unit;
    unit.assign(cross.view());
    unit.rescale(inverse_lengths);
    SymmetricEigen eigen;
    values = eigen.values(unit, threads);
    eigen.vectors(vectors);
  }

  Matrix in_own_units() const { return vectors.transpose() * lengths.matrix().asDiagonal(); }

  Vector lengths, inverse_lengths, values;
  Matrix vectors;
};

}  // namespace

bool refine(const Problem& problem, const Symmetric& cross, Index live, Index wanted, Axes& axes) {
  const Standardized& z = problem.z;
  // The trace that is left (see below) shrinks as more axes are refined, but only tiny ones feel
  // it.
  const bool tiny = axes.values[wanted - 1] < 1e-6 * axes.values[0];
  const Index first =
      (axes.values.square() >= (tiny ? 10 : 1) * kSpan * square(axes.values[0])).count();

  // If only the columns' units are to blame, the cross-product has lost nothing yet.
  const bool pass_is_dear = 2.0 * z.rows() * (live - first) > 10.0 * live * live;
  if (pass_is_dear && !z.flipped && is_safe(cross)) {
    axes = singular_axes(cholesky_factor(cross), z.threads);
    return true;
  }

  // Refining the small axes alone leaves in them a trace of the large ones, about 1e-14 of the
  // largest. That is harmless to an axis well above it, or to one that is null even so.
  if (refine_range(problem, cross, {first, live}, axes)) {
    Index i = first;
    while (i < wanted && (axes.values[i] >= 1e-7 * axes.values[0] || problem.is_null(axes, i))) ++i;
    if (i >= wanted) return true;
  }
  return refine_range(problem, cross, {0, live}, axes);
}

Matrix accurate_factor(const Standardized& z, const Symmetric& cross) {
  if (is_safe(cross)) return cholesky_factor(cross);
  if (z.rows() >= 4 * z.cols()) {
    const UnitAxes axes(cross, z.threads);
    const Matrix weights = axes.inverse_lengths.matrix().asDiagonal() * axes.vectors;
    if (const auto factor = factor_of_scores(z, cross, weights)) {
      return multiply(Standardized::plain(*factor, z.threads), axes.in_own_units());
    }
  }
  return qr_factor(z);
}

Matrix any_factor(const Symmetric& cross, int threads) {
  if (is_safe(cross)) return cholesky_factor(cross);
  const UnitAxes axes(cross, threads);
  return axes.values.max(0).sqrt().matrix().asDiagonal() * axes.in_own_units();
}

}  // namespace eigenpca
