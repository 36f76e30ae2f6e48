#include "core/solvers/signs.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {

void find_signs(const Matrix& vectors, SignRule rule, int threads, Vector& signs) {
  const Index k = vectors.cols();
  signs.resize(k);
  if (rule == SignRule::first) {
    for (Index i = 0; i < k; ++i) signs[i] = vectors(0, i) < 0 ? -1 : 1;
    return;
  }
  const auto scan = [&](Index begin, Index end, Matrix& range) {
    range.setZero(2, k);
    for (Index j = begin; j < end; ++j) {
      range.row(0) = range.row(0).cwiseMax(vectors.row(j));
      range.row(1) = range.row(1).cwiseMin(vectors.row(j));
    }
  };
  thread_local Matrix kept;
  Matrix& range = kept;
  reduce_runs(Runs(vectors.rows(), 16, kFlopsPerCell * vectors.size()), threads, range, scan,
              [](Matrix& total, const Matrix& part) {
                total.row(0) = total.row(0).cwiseMax(part.row(0));
                total.row(1) = total.row(1).cwiseMin(part.row(1));
              });
  for (Index i = 0; i < k; ++i) {
    const double highest = range(0, i), lowest = range(1, i);
    const double near = 0.999 * std::max(highest, -lowest);
    double decisive = highest + lowest;
    if (std::min(highest, -lowest) >= near) {
      Index j = 0;
      while (std::abs(vectors(j, i)) < near) ++j;
      decisive = vectors(j, i);
    }
    signs[i] = decisive < 0 ? -1 : 1;
  }
}

void apply_signs(Matrix& vectors, const Vector& signs, int threads) {
  for_runs(Runs(vectors.rows(), 16, kFlopsPerCell * vectors.size()), threads,
           [&](Index begin, Index end) {
             // Adding zero turns -0 into 0.
             for (Index j = begin; j < end; ++j) {
               vectors.row(j) = vectors.row(j).array() * signs.transpose() + 0.0;
             }
           });
}

}  // namespace eigenpca
