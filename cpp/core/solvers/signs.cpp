#include "core/solvers/signs.hpp"

#include "core/base/packets.hpp"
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

void widen(Matrix& extremes, const MatrixView& rows) {
  Index j = 0;
  for (; j + kLanes<double> <= rows.cols(); j += kLanes<double>) {
    auto highest = load(&extremes(0, j)), lowest = load(&extremes(1, j));
    for (Index i = 0; i < rows.rows(); ++i) {
      const auto cells = load(rows.data() + i * rows.outerStride() + j);
      highest = simd::pmax(highest, cells), lowest = simd::pmin(lowest, cells);
    }
    store(&extremes(0, j), highest), store(&extremes(1, j), lowest);
  }
  for (; j < rows.cols(); ++j) {
    for (Index i = 0; i < rows.rows(); ++i) {
      extremes(0, j) = std::max(extremes(0, j), rows(i, j));
      extremes(1, j) = std::min(extremes(1, j), rows(i, j));
    }
  }
}

void find_signs(const Matrix& vectors, SignRule rule, int threads, Vector& signs,
                const Matrix& extremes) {
  const Index k = vectors.cols();
  signs.resize(k);
  if (rule == SignRule::first) {
    for (Index i = 0; i < k; ++i) signs[i] = vectors(0, i) < 0 ? -1 : 1;
    return;
  }
  const auto scan = [&](Index begin, Index end, Matrix& range) {
    range.setZero(2, k * joined(vectors));
    if (joined(vectors) == 1) {
      for (Index top = begin; top < end; top += 16)
        widen(range, vectors.middleRows(top, std::min<Index>(16, end - top)));
      return;
    }
    for_stretches(vectors, begin, end, [&](Index first, Index count) {
      widen(range, Eigen::Map<const Matrix>(vectors.data() + first, 1, count));
    });
  };
  thread_local Matrix found;
  const bool known = extremes.cols() == k;
  if (!known) {
    reduce_runs(Runs(vectors.rows(), 16, kFlopsPerCell * vectors.size()), threads, found, scan,
                [](Matrix& total, const Matrix& part) { widen(total, part); });
  }
  const Matrix& range = known ? extremes : found;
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
             // From the bottom, where the rows that were written last are still in cache.
             for_stretches(vectors, vectors.rows() - end, vectors.rows() - begin,
                           [&](Index first, Index count) {
                             Eigen::Map<Vector> cells(vectors.data() + first, count);
                             cells =
                                 cells * factors.head(count) + 0.0;  // adding zero turns -0 into 0
                           });
           });
}

}  // namespace eigenpca
