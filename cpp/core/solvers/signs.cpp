#include "core/solvers/signs.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {

namespace {

// Many short rows are taken several at a time, as one long one.
Index joined(const Matrix& vectors) {
  return vectors.rows() < 256 ? 1 : ceil_div(128, vectors.cols());
}

template <class F>
void for_stretches(const Matrix& vectors, Index begin, Index end, const F& use) {
  const Index k = vectors.cols(), length = k * joined(vectors);
  for (Index first = begin * k; first < end * k; first += length)
    use(first, std::min(length, end * k - first));
}

}  // namespace

void find_signs(const Matrix& vectors, SignRule rule, int threads, Vector& signs) {
  const Index k = vectors.cols();
  signs.resize(k);
  if (rule == SignRule::first) {
    for (Index i = 0; i < k; ++i) signs[i] = vectors(0, i) < 0 ? -1 : 1;
    return;
  }
  const auto scan = [&](Index begin, Index end, Matrix& range) {
    range.setZero(2, k * joined(vectors));
    for_stretches(vectors, begin, end, [&](Index first, Index count) {
      const Eigen::Map<const Eigen::RowVectorXd> cells(vectors.data() + first, count);
      range.row(0).head(count) = range.row(0).head(count).cwiseMax(cells);
      range.row(1).head(count) = range.row(1).head(count).cwiseMin(cells);
    });
  };
  thread_local Matrix kept;
  Matrix& range = kept;
  reduce_runs(Runs(vectors.rows(), 16, kFlopsPerCell * vectors.size()), threads, range, scan,
              [](Matrix& total, const Matrix& part) {
                total.row(0) = total.row(0).cwiseMax(part.row(0));
                total.row(1) = total.row(1).cwiseMin(part.row(1));
              });
  for (Index i = 0; i < k; ++i) {
    double highest = 0, lowest = 0;
    for (Index j = i; j < range.cols(); j += k) {
      highest = std::max(highest, range(0, j)), lowest = std::min(lowest, range(1, j));
    }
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
  const Vector repeated =
      joined(vectors) > 1 ? Vector(signs.replicate(joined(vectors), 1)) : Vector();
  const Vector& factors = repeated.size() ? repeated : signs;
  for_runs(Runs(vectors.rows(), 16, kFlopsPerCell * vectors.size()), threads,
           [&](Index begin, Index end) {
             for_stretches(vectors, begin, end, [&](Index first, Index count) {
               Eigen::Map<Vector> cells(vectors.data() + first, count);
               cells = cells * factors.head(count) + 0.0;  // adding zero turns -0 into 0
             });
           });
}

}  // namespace eigenpca
