// Many fits in one call: tables of one shape, groups of rows, or rolling windows. Each is the
// ordinary fit. Threads work across tables, each reusing one workspace.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "core/model/projector.hpp"

namespace eigenpca {

// Where the results go: C-ordered arrays with one slot for each fit.
struct Stack {
  Index fits, variables;
  Index rank;        // components in a slot; a table with fewer gets null ones
  Index spectrum;    // room for every component's sdev; NaN where the route skipped some
  bool skip_faults;  // otherwise the fits after the first fault are left undone
  Output sdev, rotation, scores, dist;
  double *all_sdev, *columns, *total_sdev;
  std::uint8_t* methods;
  std::int64_t* faults;  // for each fit: the Fault's kind, row, column and count
};

// Fit i is of tables(i), and its scores start at row first_score(i).
void fit_tables(const std::function<Table(Index)>& tables,
                const std::function<Index(Index)>& first_score, const Options& options,
                const Stack& out);

// Fit i is of `window` rows from row i * step. It scores its last row, and follows the signs of
// the good fit before it.
void fit_windows(const Table& table, Index window, Index step, const Options& options,
                 const Stack& out);

// Row i of `rows` on fit i of `stack`. A failed fit gives NaN.
void project_stack(const Stack& stack, const double* divisors, const Table& rows, int threads);

// One thread's workspace, which fills slots of a stack.
class StackWriter {
 public:
  StackWriter(const Stack& out, std::atomic<Index>& first_fault)
      : out_(out), first_fault_(first_fault) {}

  // Runs `fit` to fill `model`, then stores it with the scores of `scored`, or records its Fault.
  void write(Index slot, Callback<> fit, const Table& scored, Index first_score, int threads);

  Fitter fitter;
  Model model;

 private:
  void store(Index slot, const Table& scored, Index first_score, int threads);
  void fail(Index slot, const Fault& fault, Index scores, Index first_score);

  const Stack& out_;
  std::atomic<Index>& first_fault_;
  Projector projector_;
};

// The cost of one fit in flops, fixed costs included.
inline double fit_work(double n, double p) {
  return 5e4 + std::min(n, p) * p * (3 * std::max(n, p) + 20 * std::min(n, p) + 1000);
}

// Above this cost a fit has the threads to itself.
constexpr double kLargeFit = 1e8;

}  // namespace eigenpca
