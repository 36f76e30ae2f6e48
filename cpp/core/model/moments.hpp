// The first pass over a table: each column's centre and sum of squares, the check for NaN and
// infinity, and if wanted the scatter matrix. Rows are shifted by a sample's mean before anything
// is multiplied, and what remains of the true mean is taken out afterwards.
#pragma once

#include "core/products/products.hpp"

namespace eigenpca {

// A column statistic that is left out, estimated from the data, or given by the user.
struct Statistic {
  bool estimated = false;
  const double* given = nullptr;
};

// Float32 sums of whole numbers, or others with few digits, round one way more than the other.
// A factor with every digit in use makes the errors cancel.
constexpr double kIrregular = 1.2345679f;

// All in the units of X * gain.
struct Moments {
  ColumnMap map;         // centres the table; its factors are 1
  double weight = 0;     // the sum of the rows' weights
  Vector squares;        // about the centre
  Vector drift;          // the mean minus the centre
  Symmetric scatter;     // about the centre
  bool single = false;   // whether `scatter` was multiplied in float32
  bool of_rows = false;  // whether it is the Gram matrix

  // `z` gives the table, weights, threads and preferred arithmetic. If it is flipped, this pass
  // forms the Gram matrix, unless that turns out to lose digits.
  void measure(Standardized z, Statistic center, bool with_scatter);

  // The moments of the rows of `core` and of `count` others, at most as many, whose sums were taken
  // through its map. False if the numbers are out of range, so that they must be measured afresh.
  bool extend(const Moments& core, const CrossSums& before, const CrossSums& after, Index count,
              Statistic center);

 private:
  void take_sums(const Standardized& z, bool with_scatter);
  bool center_rows() const;
  void remove_drift(bool from_scatter);
  void shift_by_sample(const Standardized& z);
  void rescale_columns(const Standardized& z, Statistic center);
  bool in_range(bool single) const;

  ColumnSums sums_;
  Vector line_;
};

}  // namespace eigenpca
