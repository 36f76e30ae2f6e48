// Householder reduction of a symmetric matrix to tridiagonal form:  A = Q T Q'.
// Q = H(n-1) ... H(1), where H(r) = I - tau(r-1) u u' and u fills row r left of the diagonal.
// Read by columns, this is the storage of LAPACK's dsytrd with uplo = 'U'.
#pragma once

#include "core/products/products.hpp"

namespace eigenpca {

struct Tridiagonal {
  Vector diagonal, below;  // `below` has a spare last entry
};

// 4/3 n^3 flops.
void reduce(const Symmetric& a, Tridiagonal& t, Vector& tau, Buffer<double>& scratch, int threads);

// out = Q * vectors, whose rows are padded to whole packets. 2 n^2 k flops.
void apply_reflectors(const Symmetric& a, const Vector& tau, const MatrixView& vectors,
                      MatrixSpan out, Buffer<double>& scratch, int threads);

}  // namespace eigenpca
