// Scores of rows on a model's axes, and the rows' distances from its centre. The training rows and
// new ones take the same path, and no row's result depends on another's. 2 n p k flops.
#pragma once

#include "core/model/fit.hpp"

namespace eigenpca {

struct Projection {
  Output scores, dist;
  double* t2 = nullptr;   // the sum of (score / sdev)^2
  double* spe = nullptr;  // the squared distance from the axes' span; goes with t2
  bool training = false;  // these rows made the model, so they score 0 on its null axes
};

// Read-only once prepared, so threads may share it.
class Projector {
 public:
  // `single`: the model is a float32 one, so float32 rows are multiplied in float32.
  void prepare(const MatrixView& columns, const MatrixView& rotation, const double* sdev,
               double divisor, bool single);

  // For a model fresh from the fit. A float32 model's loadings are first rounded as it will be
  // stored, so that its scores are exactly what it later predicts.
  void prepare(Model& model, bool single);

  // Keeps what t2 and spe need too.
  void prepare_residuals(const MatrixView& rotation);

  // Throws a Fault for a NaN or infinity.
  void project(const Table& table, const Projection& out, int threads) const;

  Index variables() const { return map_.gain.size(); }
  Index components() const { return sdev_.size(); }
  bool single() const { return single_; }
  bool has_residuals() const { return axes_.size() > 0; }

 private:
  void finish(const Standardized& z, const ProductBlock& block, const Projection& out) const;
  double careful_distance(const Standardized& z, Index row) const;
  void measure_residuals(const Standardized& z, const ProductBlock& block,
                         const Projection& out) const;

  ColumnMap map_;
  Packed doubles_, floats_;
  Matrix axes_;  // one to a row
  Vector sdev_;
  Vector cutoff_;  // a score on a null axis counts as 0 up to this size
  Vector rounding_;
  double least_square_ = 0;  // a smaller squared distance may be rounding error alone
  Index real_ = 0;           // axes that are not null
  bool single_ = false, single_arithmetic_ = false;
};

}  // namespace eigenpca
