// Whether float32 arithmetic meets the float32 contract. Rounding leaves in Z'Z an error E of about
// 1e-7 of the variances that meet in each entry, which moves the eigenvalue of an axis v by v'E v.
#pragma once

#include "core/products/products.hpp"
#include "core/solvers/problem.hpp"

namespace eigenpca {

// Whether some column takes few values, judged on a sample of rows. A float32 sum of the same term
// many times over rounds the same way each time, so its errors add up instead of cancelling.
bool rounds_one_way(const Standardized& z);

// Whether the first `count` of the `real` axes of a float32 cross-product can be kept. Where the
// sizes of E's entries leave doubt, one read of the table measures it.
bool single_is_enough(const Standardized& z, const Symmetric& cross, const Axes& axes, Index count,
                      Index real);

}  // namespace eigenpca
