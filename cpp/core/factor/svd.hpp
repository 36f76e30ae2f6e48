// The SVD of a matrix in memory, accurate column by column: a column in tiny units keeps its own
// digits, where an ordinary SVD would drown it in the rounding errors of the largest.
#pragma once

#include "core/base/types.hpp"

namespace eigenpca {

// Singular values, largest first, and right singular vectors as columns.
struct Axes {
  Vector values;
  Matrix vectors;
  Matrix extremes{};  // the highest and lowest entry of each vector, or empty if not known
};

// All min(n, p) axes.
Axes singular_axes(const MatrixView& a, int threads);

}  // namespace eigenpca
