#include "core/solvers/covariance.hpp"

#include "core/solvers/precision.hpp"
#include "core/solvers/refine.hpp"

namespace eigenpca {
// Columns of zeros are set aside, or rounding would leak into their exactly null axes.
void CovarianceSolver::decompose(const Problem& problem, const Symmetric& cross, Axes& axes) {
  live_.clear(), dead_.clear();
  for (Index j = 0; j < cross.size(); ++j) (cross.row(j)[j] > 0 ? live_ : dead_).push_back(j);
  const Index size = static_cast<Index>(live_.size());
  axes.values.setZero(cross.size());
  if (size == 0) return;
  if (dead_.empty()) {
    work_.assign(cross.view());
  } else {
    work_.set_zero(size);
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j <= i; ++j) work_.row(i)[j] = cross.row(live_[i])[live_[j]];
    }
  }
  const Vector& values = eigen_.values(work_, problem.z.threads);
  const double rounding = 4 * (problem.z.single ? kSingleEpsilon / 8 : kEpsilon) * values[0];
  axes.values.head(size) = (values > rounding).select(values, 0).sqrt();
}

void CovarianceSolver::find_vectors(Index count, Axes& axes) {
  const Index size = static_cast<Index>(live_.size()), real = std::min(count, size);
  allocate(axes.vectors, axes.values.size(), count);
  if (dead_.empty()) return eigen_.vectors(axes.vectors);
  axes.vectors.setZero();
  live_vectors_.resize(size, real);
  if (real > 0) eigen_.vectors(live_vectors_);
  for (Index j = 0; j < size; ++j) axes.vectors.row(live_[j]).head(real) = live_vectors_.row(j);
  for (Index i = real; i < count; ++i) axes.vectors(dead_[i - real], i) = 1;
}

Outcome CovarianceSolver::solve(const Problem& problem, const Symmetric& cross, Axes& axes) {
  decompose(problem, cross, axes);
  const bool single = problem.z.single;
  const Index size = static_cast<Index>(live_.size());
  const Index kept = problem.cut.apply(axes.values, problem.components, single ? 1e-6 : 1e-14);
  const Index real = std::min(size, problem.possible), judged = std::min(kept, real);
  const auto within = [&](Index count, double span) {
    return count == 0 || square(axes.values[count - 1]) >= span * square(axes.values[0]);
  };

  if (single) {
    if (!within(judged, kLeastSingleSpan)) return Outcome::needs_double;
    const Index fewest = problem.cut.apply(axes.values, problem.components, -1e-6);
    if (fewest < kept) return Outcome::needs_double;
    find_vectors(kept, axes);
    return single_is_enough(problem.z, cross, axes, judged, real) ? Outcome::solved
                                                                  : Outcome::needs_double;
  }
  if (within(judged, kSpan) && (!problem.whole_spectrum || within(real, kSpan / 100))) {
    find_vectors(kept, axes);
    return Outcome::solved;
  }
  find_vectors(cross.size(), axes);
  const Index wanted = problem.whole_spectrum ? real : judged;
  return refine(problem, cross, size, wanted, axes) ? Outcome::solved : Outcome::needs_svd;
}

}  // namespace eigenpca
