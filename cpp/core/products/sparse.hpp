// The products of products.hpp, over the stored entries of a sparse table.
#pragma once

#include "core/products/products.hpp"

namespace eigenpca {

void sparse_column_sums(const Standardized& z, ColumnSums& out);
void sparse_cross_product(const Standardized& z, Symmetric& out);
void sparse_multiply(const Standardized& z, const Packed& b, Callback<const ProductBlock&> use,
                     Range rows);
Matrix sparse_normal_product(const Standardized& z, const MatrixView& v);

}  // namespace eigenpca
