// SVD accuracy from approximate axes V. The scores Z V are nearly orthogonal, so their
// cross-product is well conditioned once its diagonal is scaled, however small some of them are.
// Its Cholesky factor R = U S W' then gives the singular values S and the axes V W.
#pragma once

#include "core/products/products.hpp"
#include "core/solvers/problem.hpp"

namespace eigenpca {

// Improves `axes`, every eigenvector of `cross`, until the first `wanted` meet the contract. Those
// from `live` on belong to columns of zeros. Returns false if that takes a QR.
bool refine(const Problem& problem, const Symmetric& cross, Index live, Index wanted, Axes& axes);

// A matrix F with F'F = Z'Z, each of whose columns is as accurate as that column of Z.
Matrix accurate_factor(const Standardized& z, const Symmetric& cross);

// A factor from the cross-product alone, and no more accurate than it.
Matrix any_factor(const Symmetric& cross, int threads);

}  // namespace eigenpca
