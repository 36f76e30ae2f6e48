// All that a fit needs to know of any number of rows, in O(p^2) memory. Two summaries merge by
//
//   scatter = scatter_a + scatter_b + d d' w_a w_b / (w_a + w_b),   d = mean_b - mean_a.
//
// There is no second pass to refine on. So the sum is formed only while it is well conditioned;
// otherwise the summary holds a factor F of the scatter, F'F, and merges by QR.
#pragma once

#include "core/model/fit.hpp"

namespace eigenpca {

struct Summary {
  enum Form {
    factor,
    scatter,
    mild_scatter,  // conditioned well enough to take float32 products
  };
  enum Row : Index { kGain, kShift, kMeanRemainder, kRows };

  double weight = 0;
  Index rows = 0;       // of positive weight
  bool single = false;  // some rows were float32, so float32's contract applies
  Form form = scatter;
  Matrix columns;  // see Row; the mean and the matrix are in units of X * gain
  Matrix matrix;   // the factor, or the scatter's lower triangle
};

// `before` (null at first) and the rows of `table`, of which at least one has positive weight.
Summary absorb(const Summary* before, const Table& table, const double* root_weights, int threads);

Summary merge(const Summary& a, const Summary& b, int threads);

void fit_summary(const Summary& summary, const Options& options, Model& model);

}  // namespace eigenpca
