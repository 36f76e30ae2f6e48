// Eigenvalues and chosen eigenvectors of a symmetric tridiagonal matrix of moderate scale, in
// O(n^2) and O(n k). Each returns false rather than a doubtful answer.
#pragma once

#include "core/factor/reduction.hpp"

namespace eigenpca {

// Largest first, by the root-free QL iteration of Pal, Walker and Kahan.
bool tridiagonal_values(const Tridiagonal& t, Vector& values, Buffer<double>& scratch);

// The leading `count` vectors, by Fernando's twisted factorisation, one eigenvalue to a SIMD lane.
// Two of them are orthogonal to about epsilon over their gap; a second round sharpens each
// eigenvalue first, and with it that figure. Rows are padded to whole packets.
bool tridiagonal_vectors(const Tridiagonal& t, const Vector& values, Index count, int rounds,
                         Matrix& out, int threads);

}  // namespace eigenpca
