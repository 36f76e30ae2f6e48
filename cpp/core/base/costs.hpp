// The cost model: every measured constant that a choice of route or library depends on.
// `python bench/costs.py` measures them. They are fixed numbers, not tuned at run time, so that a
// table's route, and so its bits, depend on its shape and values alone.
#pragma once

#include "core/base/types.hpp"

namespace eigenpca::costs {

// Sizes from which LAPACK is faster than our own code.
constexpr Index kLapackReduction = 1800;  // to tridiagonal form
constexpr Index kLapackClusters = 150;    // eigenvectors of repeated eigenvalues
constexpr Index kLapackSvd = 64;

// Nanoseconds, on two AVX2 cores. Only their ratios matter.
constexpr double kFlop = 0.013;       // in a dense float64 product
constexpr double kRead = 0.7;         // one float64 cell, read and standardised
constexpr double kKrylovCell = 0.36;  // one float64 cell in one Krylov pass
constexpr double kEigenCube = 0.024;  // for each m^3 of a reduction to tridiagonal form
constexpr double kEigenSquare = 15;   // for each m^2 of finding its eigenvalues
constexpr double kSparsePair = 1.1;   // one pair of entries in a sparse cross-product
constexpr double kSparseEntry = 2.5;  // one entry in one Krylov pass

// Krylov passes on a power-law spectrum: for one component, and for each further block of them.
constexpr double kLeastPasses = 8, kPassesPerBlock = 3.4;

constexpr double typical_passes(Index rank, Index width) {
  return kLeastPasses + kPassesPerBlock * (rank - 1) / width;
}

// Every eigenvalue and `rank` eigenvectors of an m x m matrix.
constexpr double eigen(double m, double rank) {
  return m * m * (kEigenCube * m + kEigenSquare + 4 * kFlop * rank);
}

// The cross-product of a table's shorter side, whose arithmetic hides the reading.
constexpr double dense_cross(double n, double p, bool single) {
  return n * p * std::max(kFlop * std::min(n, p), kRead) / (single ? 2 : 1);
}

constexpr double sparse_cross(double n, double entries) {
  return entries * (kSparsePair * entries / n / 2 + 2 * kSparseEntry);
}

// One Krylov step with `basis` vectors of `length` numbers, apart from its pass over the table.
constexpr double krylov_upkeep(double length, double basis, double width) {
  return length * (4 * kKrylovCell * basis + 10 * width * width * kFlop * 8) +
         eigen(basis, width) / 2;
}

}  // namespace eigenpca::costs
