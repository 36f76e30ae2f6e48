// The sign of each axis, which no solver determines.
#pragma once

#include "core/base/types.hpp"

namespace eigenpca {

enum class SignRule {
  largest,  // the largest loading is positive; among those within 0.1% of it, the first
  first,    // the first loading is not negative
};

// Widens the two rows of `extremes`, the highest and lowest of each column so far, to take in
// `rows`.
void widen(Matrix& extremes, const MatrixView& rows);

// Sets `signs` to the +1 or -1 by which to multiply each column. Knowing their `extremes` saves a
// pass over them.
void find_signs(const Matrix& vectors, SignRule rule, int threads, Vector& signs,
                const Matrix& extremes = {});

// Multiplies the columns by their signs.
void apply_signs(Matrix& vectors, const Vector& signs, int threads);

}  // namespace eigenpca
