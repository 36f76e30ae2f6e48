#include "core/solvers/choose.hpp"

#include "core/base/costs.hpp"
#include "core/factor/triangular.hpp"
#include "core/solvers/krylov.hpp"
#include "core/solvers/other_side.hpp"

namespace eigenpca {
namespace {

constexpr const char* kAskForFewer = "ask for fewer components with rank=";

double cross_route_bytes(const Table& table, Index rank) {
  const double side = std::min(table.rows(), table.cols());
  return 8 * side * (2 * side + 3 * std::min<double>(rank, side));
}

double cross_route_cost(const Table& table, Index rank, bool single) {
  const double n = table.rows(), p = table.cols();
  const double product = table.sparse() && n >= p ? costs::sparse_cross(n, table.stored())
                                                  : costs::dense_cross(n, p, single);
  return product + costs::eigen(std::min(n, p), rank) + (n < p ? n * p * costs::kRead : 0);
}

double krylov_pass_cost(const Table& table, bool single) {
  return table.stored() *
         (table.sparse() ? costs::kSparseEntry : costs::kKrylovCell / (single ? 2 : 1));
}

bool is_wide(const Standardized& z) { return z.rows() < z.cols(); }

// Loadings from axes on the side of the rows. False if float32 left them short of orthonormal.
bool to_loadings(const Problem& flipped, Axes& axes) {
  const Standardized& z = flipped.z;
  const Index known = std::min(flipped.components, axes.vectors.cols());
  const Index kept = flipped.cut.apply(axes.values, known, 0);
  axes.vectors = other_side(z, axes, kept, flipped.possible, axes.extremes);
  return !z.single || orthonormality_error(Standardized::plain(axes.vectors, z.threads)) <= 8e-6;
}

// Zeroes the null axes, moves them last, and applies the cut. Returns false, unless `exact`, if
// some axis is too small for its route to tell whether it is null.
bool settle(const Problem& problem, bool exact, bool from_rows, Axes& axes) {
  Vector& values = axes.values;
  if (values.size() > problem.components) values.conservativeResize(problem.components);
  const Index known = std::min(values.size(), axes.vectors.cols());
  const double largest = values[0], surely_real = std::sqrt(problem.noise.square().sum());
  const Vector& spread = problem.spread;
  if (values.size() > problem.possible) values.tail(values.size() - problem.possible).setZero();

  Index real = 0;
  for (Index i = 0; i < std::min(known, problem.possible); ++i) {
    const bool null = values[i] <= surely_real && problem.is_null(axes, i);
    if (!exact && values[i] < 1e-12 * largest) {
      // A loading made up for a null axis could hide a real column in tiny units.
      if (!null || (from_rows && (spread > 0 && spread < 1e-4 * spread.maxCoeff()).any())) {
        return false;
      }
    }
    if (null) {
      values[i] = 0;
    } else if (real++ < i) {
      axes.extremes.resize(0, 0);
      std::swap(values[real - 1], values[i]);
      axes.vectors.col(real - 1).swap(axes.vectors.col(i));
    }
  }
  // A null axis may outrank a real one in small units that the cut left out.
  if (real < known && known < values.size() && values[known] > 0) {
    if (values[known] > problem.noise.minCoeff()) return false;
    values.tail(values.size() - known).setZero();
  }
  const Index kept = problem.cut.apply(values, known, 0);
  if (kept < axes.vectors.cols()) axes.vectors = axes.vectors.leftCols(kept).eval();
  return true;
}

// An eigenvector's entries are exact to 1e-16 of its length, which is no digits at all for a column
// in tiny units. The equation v = Z'Z v / lambda gives that column's loading to its own precision.
void polish_small_columns(const Problem& problem, Axes& axes) {
  const Vector& spread = problem.spread;
  const double largest = axes.values[0], limit = 1e-5 * largest;
  const double least = (spread > 0).select(spread, limit).minCoeff();
  if (least >= limit) return;
  // Only Jacobi's method reaches axes below 1e-12 of the largest, and it needs no polish.
  const double smallest = largest * std::max(least, 1e-24 * largest);
  const Index count = (axes.values.head(axes.vectors.cols()).square() > smallest).count();
  const Matrix product = normal_product(problem.z.in_double(), axes.vectors.leftCols(count));
  for (Index i = 0; i < count; ++i) {
    const double eigenvalue = square(axes.values[i]);
    Eigen::VectorXd image = product.col(i);
    if (eigenvalue < 1e-10 * square(largest)) {
      // The product has magnified the trace that the larger axes leave in this one.
      const auto larger = axes.vectors.leftCols(i);
      image -= larger * (larger.transpose() * image);
    }
    for (Index j = 0; j < spread.size(); ++j) {
      if (spread[j] < limit && spread[j] * largest < eigenvalue) {
        axes.vectors(j, i) = image[j] / eigenvalue;
      }
    }
  }
}

bool finish(const Problem& problem, bool from_rows, Axes& axes) {
  if (!settle(problem, false, from_rows, axes)) return false;
  if (!from_rows) polish_small_columns(problem, axes);
  return true;
}

bool by_krylov(const Problem& problem, bool insist, Axes& axes) {
  const Standardized& z = problem.z;
  const Problem sided = problem.with(is_wide(z) && !z.sparse() ? z.transposed() : z);
  const double budget = cross_route_cost(z.table, problem.cut.rank, z.single);
  const double pass_cost = krylov_pass_cost(z.table, z.single);
  const bool no_choice = !fits_in_memory(cross_route_bytes(z.table, problem.cut.rank));
  const auto outcome =
      solve_krylov(sided, pass_cost, insist || no_choice ? 100 * budget + 1e8 : budget, axes);
  if (outcome == KrylovOutcome::too_slow) return false;
  if (outcome == KrylovOutcome::needs_double || (sided.z.flipped && !to_loadings(sided, axes))) {
    return by_krylov(problem.with(z.in_double()), insist, axes);
  }
  return finish(problem, sided.z.flipped, axes);
}

void by_svd(const Problem& problem, Axes& axes) {
  const Standardized z = problem.z.in_double();
  require_memory(48.0 * std::min(z.rows(), z.cols()) * z.cols(), kAskForFewer);
  Matrix factor;
  if (z.rows() > z.cols()) {
    factor = qr_factor(z);
  } else {
    allocate(factor, z.rows(), z.cols());
    z.read({0, z.rows()}, factor);
  }
  axes = singular_axes(factor, z.threads);
  settle(problem, true, false, axes);
  polish_small_columns(problem, axes);
}

}  // namespace

Route choose_route(const Table& table, Method asked, const Cut& cut, bool scores) {
  const double n = table.rows(), p = table.cols(), side = std::min(n, p);
  // Small or nearly square jobs gain little from float32, and would often have to start again.
  const bool roomy = std::max(n, p) >= 2 * side || (cut.rank > 0 && 2 * cut.rank <= side);
  const bool single = table.single() && !table.sparse() && roomy && side >= 8 && n * p * side > 1e6;
  Method method = asked == Method::krylov && cut.rank == 0 ? Method::eigen : asked;
  if (asked == Method::automatic) {
    method = Method::eigen;
    if (cut.rank > 0 && side > 100) {
      const Index width = krylov_width(table);
      const double passes = costs::typical_passes(cut.rank, width);
      const double upkeep =
          costs::krylov_upkeep(table.sparse() ? p : side, passes * width / 2, width);
      if (passes * (krylov_pass_cost(table, single) + upkeep) <
              cross_route_cost(table, cut.rank, single) ||
          !fits_in_memory(cross_route_bytes(table, cut.rank))) {
        method = Method::krylov;
      }
    }
  }
  const bool cut_by_value = cut.tol >= 0 || cut.variance > 0;
  const Index rank = cut.rank > 0 ? cut.rank : cut_by_value ? 1 : static_cast<Index>(side);
  const double result = rank * (16 * p + (scores ? n * (table.single() ? 4 : 8) : 0));
  const double work = method == Method::krylov ? 0 : cross_route_bytes(table, rank);
  require_memory(result + work + 200 * p,
                 scores ? "ask for fewer components with rank=, or for no scores" : kAskForFewer);
  return {method, single && method != Method::svd, asked != Method::automatic};
}

bool Solver::by_cross_product(const Problem& problem, const Symmetric* cross, Axes& axes) {
  const Problem sided = problem.with(is_wide(problem.z) ? problem.z.transposed() : problem.z);
  if (!cross) {
    require_memory(cross_route_bytes(problem.z.table, problem.cut.rank), kAskForFewer);
    cross_product(sided.z, cross_);
  }
  const Outcome outcome = covariance_.solve(sided, cross ? *cross : cross_, axes);
  if (outcome == Outcome::needs_svd) return false;
  const bool worth_keeping =
      sided.z.flipped && !sided.z.root_weights && sided.z.table.stored() > 1e4;
  if (worth_keeping) row_axes_ = axes;
  if (outcome == Outcome::needs_double || (sided.z.flipped && !to_loadings(sided, axes))) {
    return by_cross_product(problem.with(problem.z.in_double()), nullptr, axes);
  }
  return finish(problem, sided.z.flipped, axes);
}

Method Solver::solve(const Problem& problem, const Route& route, const Symmetric* cross,
                     Axes& axes) {
  row_axes_ = {}, axes.extremes.resize(0, 0);
  if (route.method == Method::krylov && by_krylov(problem, route.insist, axes))
    return Method::krylov;
  if (route.method != Method::svd && by_cross_product(problem, cross, axes)) return Method::eigen;
  row_axes_ = {};
  by_svd(problem, axes);
  return Method::svd;
}

bool Solver::known_scores(const Problem& problem, const Axes& axes, Matrix& scores,
                          Vector& lengths) const {
  if (row_axes_.values.size() == 0) return false;
  const Index k = axes.vectors.cols();
  const auto sdev = axes.values.head(k);
  // Errors in the Gram matrix's eigenvectors are relative to the longest row and the largest axis.
  const double span = problem.z.single ? 1e-2 : 1e-3;
  lengths = cross_.view().diagonal().array().sqrt();
  const double least = std::max(span * lengths.maxCoeff(), problem.noise.matrix().norm());
  if (lengths.minCoeff() <= least) return false;
  if (!(sdev == 0 || (sdev == row_axes_.values.head(k) && sdev >= span * sdev[0])).all())
    return false;
  scores = row_axes_.vectors.leftCols(k) * sdev.matrix().asDiagonal();
  return true;
}

}  // namespace eigenpca
