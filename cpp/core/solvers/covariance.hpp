// Axes from the cross-product Z'Z (for a wide table, Z is flipped and this is the Gram matrix).
// That squares the condition number, so axes too small for it are refined on the data.
// n p^2 flops for the product, 4/3 p^3 + 2 p^2 k for its eigenvectors.
#pragma once

#include "core/factor/symmetric.hpp"
#include "core/solvers/problem.hpp"

namespace eigenpca {

enum class Outcome { solved, needs_double, needs_svd };

// Keeps its workspace, so solving many well-conditioned problems of one size allocates nothing.
class CovarianceSolver {
 public:
  // Gives every singular value, and vectors for at least the kept ones. `cross` is left unchanged.
  Outcome solve(const Problem& problem, const Symmetric& cross, Axes& axes);

 private:
  void decompose(const Problem& problem, const Symmetric& cross, Axes& axes);
  void find_vectors(Index count, Axes& axes);

  SymmetricEigen eigen_;
  Symmetric work_;
  std::vector<Index> live_, dead_;  // columns that vary, and columns of zeros
  Matrix live_vectors_;
};

}  // namespace eigenpca
