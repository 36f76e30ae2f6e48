#include "core/solvers/krylov.hpp"

#include <numeric>

#include "core/base/costs.hpp"
#include "core/base/random.hpp"
#include "core/base/threads.hpp"
#include "core/factor/symmetric.hpp"
#include "core/factor/triangular.hpp"

namespace eigenpca {
namespace {

// The rows of `basis_` are the locked eigenvectors, then the active Lanczos vectors, then the next
// block. Every product is made orthogonal to all of them, so locked vectors are out of the problem.
class Lanczos {
 public:
  Lanczos(const Standardized& z, Index width, Index capacity)
      : z_(z), width_(width), block_(z.cols(), width), noise_(z.cols()) {
    allocate(basis_, capacity + width, z.cols());
    projected_.setZero(capacity, capacity);
    start();
  }

  Index active() const { return active_; }
  Index locked() const { return static_cast<Index>(locked_values_.size()); }
  const std::vector<double>& locked_values() const { return locked_values_; }
  bool full() const { return locked() + active_ + 2 * width_ > basis_.rows(); }

  void step() {
    basis_.middleRows(locked() + active_, width_) = block_.transpose();
    active_ += width_;
    block_ = normal_product(z_, block_);
    const auto [along, within] = orthonormalize(known(), block_);
    projected_.block(active_ - width_, 0, width_, active_) = along.bottomRows(active_).transpose();
    coupling_ = within;
  }

  // Finds every Ritz value, and the leading `count` vectors and their residuals.
  void analyse(Index count) {
    small_.assign(projected_.topLeftCorner(active_, active_));
    values = eigen_.values(small_, z_.threads).max(0);
    ritz_.resize(active_, count);
    eigen_.vectors(ritz_);
    residuals =
        multiply(Standardized::plain(coupling_, 1), ritz_.bottomRows(width_)).colwise().norm();
  }

  // Shrinks the active basis to the Ritz vectors of the last analysis, and carries on from there.
  void restart() {
    replace_by_ritz_vectors(ritz_.cols());
    active_ = ritz_.cols();
    projected_.setZero();
    projected_.diagonal().head(active_) = values.head(active_);
  }

  // Takes the leading Ritz vectors out of the problem, and starts afresh on what is left.
  void lock(Index count) {
    replace_by_ritz_vectors(count);
    locked_values_.insert(locked_values_.end(), values.data(), values.data() + count);
    active_ = 0;
  }

  void start() {
    noise_.fill(block_);
    orthonormalize(known(), block_);
  }

  void copy_largest(Index count, Axes& axes) const {
    std::vector<Index> order(locked());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index i, Index j) { return locked_values_[i] > locked_values_[j]; });
    axes.values.resize(count);
    axes.vectors.resize(basis_.cols(), count);
    for (Index i = 0; i < count; ++i) {
      axes.values[i] = std::sqrt(locked_values_[order[i]]);
      axes.vectors.col(i) = basis_.row(order[i]);
    }
  }

  Vector values, residuals;

 private:
  Standardized known() const {
    return Standardized::plain(basis_.topRows(locked() + active_), z_.threads).transposed();
  }

  void replace_by_ritz_vectors(Index count) {
    const Standardized vectors =
        Standardized::plain(basis_.middleRows(locked(), active_), z_.threads).transposed();
    basis_.middleRows(locked(), count) = multiply(vectors, ritz_.leftCols(count)).transpose();
  }

  const Standardized& z_;
  const Index width_;
  Index active_ = 0;
  Matrix basis_, block_, projected_, coupling_, ritz_;
  std::vector<double> locked_values_;
  Noise noise_;
  Symmetric small_;
  SymmetricEigen eigen_;
};

// A block sees at most `width` copies of an eigenvalue. Having seen so many, it may miss others
// that would displace the last one kept.
bool may_hide_copies(const Vector& values, Index count, Index width, double closeness) {
  for (Index i = 0; i + width < count; ++i) {
    const bool crowd = values[i + width - 1] >= (1 - closeness) * values[i];
    if (crowd && values[count - 1] < values[i] * (1 - closeness / 1000)) return true;
  }
  return false;
}

// Whether a block's worth of the leading values coincide. They may then be mixtures of very many,
// in which a slightly larger one weighs too little to show in an ordinary residual.
bool is_crowded(const Vector& values, Index count, Index width, double closeness) {
  const Index starts = std::min(count, values.size() - width + 1);
  return (values.segment(width - 1, starts) >= (1 - closeness) * values.head(starts)).any();
}

// Chebyshev's estimate. Early Ritz values are too far apart, so it errs on the hopeful side.
double passes_left(const Vector& values, Index count, Index width, double shortfall) {
  if (values.size() < 2 * (count + width)) return 0;
  const double beyond = values[count + width - 1];
  const double gap = (values[count - 1] - beyond) / (beyond - values.minCoeff());
  return gap > 0 ? std::log(shortfall) / std::acosh(1 + 2 * gap) : 0;
}

}  // namespace

Index krylov_width(const Table& table) { return table.sparse() ? 8 : 4; }

KrylovOutcome solve_krylov(const Problem& problem, double pass_cost, double budget, Axes& axes) {
  const Standardized& z = problem.z;
  const Index rank = problem.cut.rank, width = krylov_width(z.table), length = z.cols();
  const Index capacity = std::min(std::max(4 * rank, rank + 40 * width), length - width);
  if (capacity < rank + 4 * width) return KrylovOutcome::too_slow;
  require_memory(8.0 * length * (2 * capacity + 8 * width), "ask for fewer components with rank=");
  const double tolerance = z.single ? 3e-5 : 6e-10, span = z.single ? kSingleSpan : kSpan;

  Lanczos lanczos(z, width, capacity);
  double spent = 0, unexamined = 0, threshold = 0;
  for (Index wanted = rank;;) {
    lanczos.step();
    poll_interrupt();
    const double step_cost = pass_cost + costs::krylov_upkeep(length, lanczos.active(), width);
    spent += step_cost, unexamined += step_cost;
    const bool due = unexamined >= 4 * costs::eigen(lanczos.active(), wanted);
    if (!lanczos.full() && (lanczos.active() < wanted || !due)) continue;
    unexamined = 0;
    lanczos.analyse(lanczos.full() ? std::max(wanted, (wanted + lanczos.active() - width) / 2)
                                   : wanted);

    // Eigenvalues far below the largest active one drown in its rounding errors. So the large ones
    // are found first, to the last digit, and locked.
    const Vector& values = lanczos.values;
    const double top = values[0], largest = lanczos.locked() ? lanczos.locked_values()[0] : top;
    const bool null = top <= square(Problem::kUnresolved / 5) * largest;
    const bool staged = !null && values[wanted - 1] < span * top;
    const Index count = staged ? (values >= 100 * kSpan * top).count() : wanted;
    const Index judged = std::min(count, wanted);
    Vector allowed = tolerance * values.head(judged);
    const bool crowded = is_crowded(values, judged, width, 3 * tolerance);
    if (crowded && !z.single) allowed = (allowed * std::sqrt(0.1 / length)).max(1e-15 * top);
    if (staged && !z.single) allowed.setConstant(1e-15 * top);
    const double shortfall = null ? 0 : (lanczos.residuals.head(judged) / allowed).maxCoeff();

    if (shortfall <= 1) {
      if (z.single && (staged || null || crowded)) return KrylovOutcome::needs_double;
      // A search for hidden copies that finds nothing above the last one kept is the end.
      const bool fruitless = lanczos.locked() >= rank && top <= threshold * (1 + tolerance);
      const bool searching = lanczos.locked() >= rank;
      if (!fruitless) lanczos.lock(searching ? (values.head(judged) > threshold).count() : judged);
      if (lanczos.locked() >= rank) {
        lanczos.copy_largest(rank, axes);
        const bool suspect = !null && may_hide_copies(axes.values, rank, width, 1000 * tolerance);
        if (fruitless || !(suspect || searching)) return KrylovOutcome::solved;
        threshold = square(axes.values[rank - 1]);
      }
      wanted = lanczos.locked() >= rank ? width : rank - lanczos.locked();
      if (lanczos.locked() + wanted + 4 * width > capacity) return KrylovOutcome::too_slow;
      lanczos.start();
    } else if (spent > 2 * budget ||
               (spent > budget / 20 &&
                step_cost * passes_left(values, judged, width, shortfall) > budget)) {
      return KrylovOutcome::too_slow;
    } else if (lanczos.full()) {
      lanczos.restart();
    }
  }
}

}  // namespace eigenpca
