// The coord, cor, cos2 and contrib tables. Each is a model's loadings or scores with every row and
// column rescaled, and perhaps squared. Several fits may be stacked one above the other.
#pragma once

#include <cstdint>

#include "core/base/types.hpp"

namespace eigenpca {

enum class Diagnostic { var_coord, var_cor, var_cos2, var_contrib, ind_cos2, ind_contrib };

struct DiagnosticInput {
  Output values;  // loadings or scores, `rows` x `components`
  Index rows, components;
  // For each row. cor and cos2: its whole length. ind_contrib: its weight. var_coord: the root of
  // its weight. Null stands for ones.
  Output lengths;
  Index fits;
  const std::int64_t* bounds;  // fit i has rows bounds[i] to bounds[i + 1]; null: equal shares
  Output sdev;                 // `fits` x `components`
  const double* divisors;      // one for each fit
};

// `out` has the shape and type of `input.values`.
void compute_diagnostic(Diagnostic kind, DiagnosticInput input, Output out, int threads);

}  // namespace eigenpca
