// From right singular vectors to left ones:  U = Z V / sigma,  2 n p k flops.
// A small sigma magnifies the errors in its column, so those columns are orthonormalised again;
// a null axis gets any direction that is left.
#pragma once

#include "core/solvers/problem.hpp"

namespace eigenpca {

// The first `count` left vectors, of which at most `possible` are not null. Sets their `extremes`
// (see Axes) where those come for nothing. Empty if Z is in float32 and that is not enough.
Matrix other_side(const Standardized& z, const Axes& axes, Index count, Index possible,
                  Matrix& extremes);

}  // namespace eigenpca
