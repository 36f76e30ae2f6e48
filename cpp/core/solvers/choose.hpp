// Which route a table takes, by the cost model of costs.hpp, and what happens when a route finds
// that it cannot meet the contract: float32 gives way to float64, Krylov to the cross-product, and
// the cross-product to the SVD.
#pragma once

#include "core/solvers/covariance.hpp"

namespace eigenpca {

// Up to this many cells, shortcuts through the Gram matrix save too little to matter.
constexpr double kSmallTable = 1e4;

struct Route {
  Method method;
  bool single;  // start in float32
  bool insist;  // the user chose it, so stay on it while it can meet the contract

  // Whether the first pass over the table should form Z'Z too.
  bool wants_cross(const Table& table) const {
    return method == Method::eigen && table.rows() >= table.cols();
  }

  // Or the Gram matrix, if the columns need no scale and the rows no weights. It is centred
  // afterwards, for which float32 has no digits to spare.
  bool wants_gram(const Table& table) const {
    return method == Method::eigen && !single && table.rows() < table.cols() && !table.sparse() &&
           table.stored() > kSmallTable && is_narrow(table.cols(), table.rows());
  }
};

// Also refuses a job that cannot fit in memory.
Route choose_route(const Table& table, Method asked, const Cut& cut, bool scaled, bool scores);

class Solver {
 public:
  // Gives the standard deviations that are known, with zeros for null axes, and loadings for those
  // kept. `cross` is that of Z's shorter side, if the caller has it. Returns the method that gave
  // the answer.
  Method solve(const Problem& problem, const Route& route, const Symmetric* cross, Axes& axes);

  // The scores and the rows' lengths, in the units of Z, if the last solve found them on its way to
  // the loadings. Only the Gram matrix of unweighted rows gives them.
  bool known_scores(const Problem& problem, const Axes& axes, Matrix& scores,
                    Vector& lengths) const;

 private:
  Outcome solve_cross_product(const Problem& problem, const Symmetric* cross, Axes& axes);
  bool by_covariance(const Problem& problem, const Symmetric* cross, Axes& axes);
  bool by_gram_matrix(const Problem& problem, const Symmetric* gram, bool single, Axes& axes);

  CovarianceSolver covariance_;
  Symmetric cross_;
  Axes row_axes_;
  Vector row_lengths_;
  // The least share of sdev[0] at which those give scores; 0 if they do not.
  double score_span_ = 0;
};

}  // namespace eigenpca
