// The one fit behind every front: options in, model out.
#pragma once

#include "core/model/scaling.hpp"
#include "core/solvers/choose.hpp"
#include "core/solvers/signs.hpp"

namespace eigenpca {

struct Options {
  Statistic center, scale;
  const double* root_weights = nullptr;    // one for each row
  const double* column_weights = nullptr;  // applied after scaling
  double ddof = 1;                         // the divisor is the rows' total weight less this
  Cut cut;
  Method method = Method::automatic;
  SignRule signs = SignRule::largest;
  bool scores = true;  // whether to allow memory for them
  int threads = 0;
};

struct Model {
  Vector sdev;      // of every component if the route found them all, else of those kept
  Matrix rotation;  // p x kept
  Matrix columns;   // see ColumnRow
  Matrix scores;    // empty unless the route gave them for nothing
  Vector dist;      // goes with them
  double total_sdev = 0, divisor = 0;
  Method method = Method::automatic;
};

// Keeps its workspace, so fitting many tables of one shape allocates nothing.
class Fitter {
 public:
  void fit(const Table& table, const Options& options, Model& model);

  // The same, when the caller has put the table's moments and scatter matrix in `moments`.
  void fit_measured(const Table& table, const Options& options, Model& model);

  // For a stand-in `table` whose plain cross-product is the scatter of `rows` rows in `moments`.
  void fit_factor(const Table& factor, Index rows, bool single, const Options& options,
                  Model& model);

  Moments moments;

 private:
  void solve(const Standardized& z, const Route& route, Index rows, const Symmetric* cross,
             const Options& options, Model& model);
  void standardize(bool with_scatter, bool single, const Options& options);
  void fit_measured(const Table& table, const Route& route, const Options& options, Model& model);

  Scaling scaling_;
  Solver solver_;
  Axes axes_;
  Vector signs_;
  double largest_ = 0;  // that the result's type can hold
};

}  // namespace eigenpca
