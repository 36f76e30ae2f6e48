// The symmetric eigenproblem: reduce to tridiagonal form, find every eigenvalue, then only the
// eigenvectors that turn out to be wanted. LAPACK takes over above measured crossovers.
#pragma once

#include "core/factor/reduction.hpp"

namespace eigenpca {

// Keeps its workspace, so solving many problems of one size allocates nothing.
class SymmetricEigen {
 public:
  // Every eigenvalue, largest first. Overwrites `a`, which must be of moderate scale and outlive
  // the calls to vectors().
  const Vector& values(const Symmetric& a, int threads);

  // The leading out.cols() eigenvectors, as columns.
  void vectors(MatrixSpan out);

 private:
  bool twisted_vectors(Index count);
  void solve_tridiagonal_in_full();

  const Symmetric* a_ = nullptr;
  int threads_ = 1;
  bool solved_in_full_ = false;
  Tridiagonal tridiagonal_;
  Vector tau_, values_;
  Matrix inner_;  // eigenvectors of the tridiagonal matrix
  Symmetric overlaps_;
  Buffer<double> scratch_;
};

}  // namespace eigenpca
