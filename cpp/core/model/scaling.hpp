// From a table's moments to the Z that the solvers see, and to the columns that a model keeps.
#pragma once

#include "core/model/moments.hpp"

namespace eigenpca {

// The rows of a model's 5 x p matrix of column statistics.
enum ColumnRow : Index {
  kCenter,     // rounded to float64
  kRemainder,  // what that rounding left out
  kScale,      // what the centred column is divided by
  kSpread,     // its root mean square after that
  kRounding,   // the storage error of one of its cells, likewise scaled
  kColumnRows,
};

// An axis v is null when its sdev is at most the sum of |v| times this.
template <class A, class B>
auto null_noise(const A& spread, const B& rounding) {
  return 4 * rounding + 1e-13 * spread;
}

struct Scaling {
  Matrix columns;
  double unit = 1;       // Z'Z * unit^2 is the covariance matrix; in float64, a power of two
  Vector spread, noise;  // in those units

  // Sets the factors of `moments.map`, and scales its scatter matrix to match if `with_scatter`.
  // `epsilon` is that of the input's type. Throws a Fault for a constant column that needs scaling.
  void apply(Moments& moments, bool with_scatter, Statistic scale, const double* column_weights,
             double divisor, double epsilon);
};

}  // namespace eigenpca
