#include "core/solvers/choose.hpp"

#include "core/base/costs.hpp"
#include "core/factor/triangular.hpp"
#include "core/solvers/krylov.hpp"
#include "core/solvers/other_side.hpp"
#include "core/solvers/precision.hpp"

namespace eigenpca {
namespace {

constexpr const char* kAskForFewer = "ask for fewer components with rank=";

double cross_route_bytes(const Table& table, Index rank) {
  const double side = std::min(table.rows(), table.cols());
  return 8 * side * (2 * side + 3 * std::min<double>(rank, side));
}

// Beyond the pass for the column sums, which Krylov needs too and a tall cross-product includes.
double cross_route_cost(const Table& table, Index rank, bool single) {
  const double n = table.rows(), p = table.cols();
  const double product = table.sparse() && n >= p ? costs::sparse_cross(n, table.stored())
                                                  : costs::dense_cross(n, p, single);
  const double sums = n >= p && !table.sparse() ? n * p * costs::kRead / (single ? 2 : 1) : 0;
  return product - sums + costs::eigen(std::min(n, p), rank);
}

double krylov_pass_cost(const Table& table, bool single) {
  return table.stored() *
         (table.sparse() ? costs::kSparseEntry : costs::kKrylovCell / (single ? 2 : 1));
}

bool keeps_few(const Table& table, const Cut& cut) {
  return cut.rank > 0 && 2 * cut.rank <= std::min(table.rows(), table.cols());
}

bool is_wide(const Standardized& z) { return z.rows() < z.cols(); }

// Loadings from axes on the side of the rows. False if float32 cannot make them orthonormal.
bool to_loadings(const Problem& flipped, const Axes& rows, Axes& axes) {
  const Standardized& z = flipped.z;
  const Index known = std::min(flipped.components, rows.vectors.cols());
  const Index kept = flipped.cut.apply(rows.values, known, 0);
  const auto real = rows.values.head(std::min(kept, flipped.possible));
  if (z.single && (real.square() < kLeastSingleSpan * square(rows.values[0])).any()) return false;
  axes.values = rows.values;
  axes.vectors = other_side(z, rows, kept, flipped.possible, axes.extremes);
  return axes.vectors.size() > 0;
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
  if (outcome == KrylovOutcome::needs_double ||
      (sided.z.flipped && !to_loadings(sided, axes, axes))) {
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

Route choose_route(const Table& table, Method asked, const Cut& cut, bool scaled, bool scores) {
  const double n = table.rows(), p = table.cols(), side = std::min(n, p);
  // Small or nearly square jobs gain little from float32, and would often have to start again.
  const bool roomy = std::max(n, p) >= 2 * side || keeps_few(table, cut);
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
  const Index rank = cut.rank > 0 ? cut.rank : cut.by_value() ? 1 : static_cast<Index>(side);
  const double result = rank * (16 * p + (scores ? n * (table.single() ? 4 : 8) : 0));
  const double work = method == Method::krylov ? 0 : cross_route_bytes(table, rank);
  require_memory(result + work + 200 * p,
                 scores ? "ask for fewer components with rank=, or for no scores" : kAskForFewer);
  // A later pass in float64 would still divide by the scales of the first, and skew the spectrum.
  const bool skewed = single && scaled && method == Method::eigen && rounds_one_way({table});
  return {method, single && !skewed && method != Method::svd, asked != Method::automatic};
}

Outcome Solver::solve_cross_product(const Problem& problem, const Symmetric* cross, Axes& axes) {
  if (!cross) {
    require_memory(cross_route_bytes(problem.z.table, problem.cut.rank), kAskForFewer);
    cross_product(problem.z, cross_);
  }
  return covariance_.solve(problem, cross ? *cross : cross_, axes);
}

bool Solver::by_covariance(const Problem& problem, const Symmetric* cross, Axes& axes) {
  const Outcome outcome = solve_cross_product(problem, cross, axes);
  if (outcome == Outcome::needs_double) {
    return by_covariance(problem.with(problem.z.in_double()), nullptr, axes);
  }
  return outcome == Outcome::solved && finish(problem, false, axes);
}

bool Solver::by_gram_matrix(const Problem& problem, const Symmetric* gram, bool single,
                            Axes& axes) {
  const Standardized z = problem.z.transposed();
  const Outcome outcome =
      solve_cross_product(problem.with(single ? z : z.in_double()), gram, row_axes_);
  if (outcome == Outcome::needs_svd) return false;
  // The loadings can be multiplied in float32 even where the Gram matrix could not.
  if (outcome == Outcome::needs_double || !to_loadings(problem.with(z), row_axes_, axes)) {
    if (single) return by_gram_matrix(problem, nullptr, false, axes);
    to_loadings(problem.with(z.in_double()), row_axes_, axes);
  }
  if (!z.root_weights && z.table.stored() > kSmallTable) {
    score_span_ = single ? 1e-2 : 1e-3;
    row_lengths_ = (gram ? *gram : cross_).view().diagonal().array().max(0).sqrt();
  }
  return finish(problem, true, axes);
}

Method Solver::solve(const Problem& problem, const Route& route, const Symmetric* cross,
                     Axes& axes) {
  score_span_ = 0, axes.extremes.resize(0, 0);
  if (route.method == Method::krylov && by_krylov(problem, route.insist, axes))
    return Method::krylov;
  if (route.method != Method::svd) {
    // A float32 Gram matrix would leave hundreds of loadings short of orthonormal.
    const bool many = problem.components > 256 && !problem.cut.by_value() &&
                      !keeps_few(problem.z.table, problem.cut);
    const bool single = problem.z.single && !many;
    if (is_wide(problem.z) ? by_gram_matrix(problem, cross, single, axes)
                           : by_covariance(problem, cross, axes))
      return Method::eigen;
  }
  score_span_ = 0;
  by_svd(problem, axes);
  return Method::svd;
}

bool Solver::known_scores(const Problem& problem, const Axes& axes, Matrix& scores,
                          Vector& lengths) const {
  if (score_span_ == 0) return false;
  const Index k = axes.vectors.cols();
  const auto sdev = axes.values.head(k);
  // Errors in the Gram matrix's eigenvectors are relative to the longest row and the largest axis.
  const double span = score_span_;
  lengths = row_lengths_;
  const double least = std::max(span * lengths.maxCoeff(), problem.noise.matrix().norm());
  if (lengths.minCoeff() <= least) return false;
  if (!(sdev == 0 || (sdev == row_axes_.values.head(k) && sdev >= span * sdev[0])).all())
    return false;
  scores = row_axes_.vectors.leftCols(k) * sdev.matrix().asDiagonal();
  return true;
}

}  // namespace eigenpca
