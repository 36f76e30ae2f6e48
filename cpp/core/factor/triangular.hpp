// Factors F with F'F = Z'Z. A factor keeps the digits that the cross-product itself loses.
#pragma once

#include <optional>

#include "core/products/products.hpp"

namespace eigenpca {

// Whether rounding errors in `cross`, relative to its diagonal, move none of its eigenvalues by
// more than a 1e-11 share: that is, whether it is well conditioned once its diagonal is scaled.
// `slack` (or null) gives each column an absolute error, as a length, that is also acceptable.
bool is_safe(const Symmetric& cross, const Vector* slack = nullptr);

// The same, for rounding errors of float32 and a share of 1e-4.
bool is_safe_in_single(const Symmetric& cross);

// The Cholesky factor of a safe cross-product.
Matrix cholesky_factor(const Symmetric& cross, const Vector* slack = nullptr);

// The R of a Householder QR: min(n, p) x p.
Matrix qr_factor(const MatrixView& rows);

// The same for Z, block by block. 2 n p^2 flops.
Matrix qr_factor(const Standardized& z);

// (V'V - I) times a few vectors, in one read of V.
Matrix overlaps_times(const Standardized& vectors, const Matrix& probes);

// About the largest entry of V'V - I, or more, from one product with a vector of random signs.
double orthonormality_error(const Standardized& vectors);

// Makes the columns of `block` orthonormal, in order, and orthogonal to those of `basis`. A column
// with nothing left of it becomes a new direction. The old block is basis * along + block * within.
struct Orthonormalized {
  Matrix along, within;
};
Orthonormalized orthonormalize(const Standardized& basis, MatrixSpan block);

}  // namespace eigenpca
