#include "bindings/functions.hpp"
#include "core/jobs/stack.hpp"

namespace eigenpca::bindings {
namespace {

struct StackShape {
  Index fits, variables;
  Index longest;  // rows of the largest table
  Index scored;   // rows with scores, or -1
  bool single;
};

// Makes room for the results, and has `job` fill it.
py::tuple fit_stack(const StackShape& shape, Options& options, Index rank, bool skip,
                    Callback<const Stack&> job) {
  const auto [m, p, longest, scored, single] = shape;
  const Index spectrum = std::min(longest, p), k = rank, rows = std::max<Index>(scored, 0);
  if (m < 1 || rank < 1 || rank > spectrum) throw py::value_error("no such stack of fits");
  options.cut.rank = rank, options.scores = false;
  require_memory(
      (single ? 4.0 : 8.0) * (1.0 * m * p * k + 1.0 * rows * (k + 1)) + 48.0 * m * (p + 1),
      "ask for fewer components with rank=, or make fewer fits at a time");
  NewArray sdev({m, k}, single), all_sdev({m, spectrum}, false), rotation({m, p, k}, single);
  NewArray columns({m, kColumnRows, p}, false), total({m}, false);
  NewArray scores({rows, k}, single), dist({rows}, single);
  py::array_t<std::uint8_t> methods(m);
  py::array_t<std::int64_t> faults({m, Index{4}});
  const auto cells = [](const NewArray& array) { return static_cast<double*>(array.cells.data); };
  const Stack stack{m,
                    p,
                    k,
                    spectrum,
                    skip,
                    sdev.cells,
                    rotation.cells,
                    scored < 0 ? Output{} : scores.cells,
                    scored < 0 ? Output{} : dist.cells,
                    cells(all_sdev),
                    cells(columns),
                    cells(total),
                    methods.mutable_data(),
                    faults.mutable_data()};
  run(m * fit_work(longest, p), [&] { job(stack); });
  return py::make_tuple(sdev.frozen(), all_sdev.frozen(), rotation.frozen(), columns.frozen(),
                        scored < 0 ? py::none() : scores.frozen(),
                        scored < 0 ? py::none() : dist.frozen(), total.frozen(), methods, faults);
}

py::tuple fit_batch(const py::array& tables, handle center, handle scale, Index rank, bool scores,
                    bool skip, int threads) {
  const auto type = type_of(tables);
  if (tables.ndim() != 3 || !type) throw py::type_error("expected a 3-D array of real numbers");
  const Index m = tables.shape(0), n = tables.shape(1), p = tables.shape(2);
  const auto* data = static_cast<const char*>(tables.data());
  const Index strides[] = {tables.strides(0), tables.strides(1), tables.strides(2)};
  const auto table = [&](Index i) {
    return Table(data + i * strides[0], *type, n, p, strides[1], strides[2]);
  };
  Options options = read_options(center, scale, p, 1, threads);
  return fit_stack(
      {m, p, n, scores ? m * n : -1, table(0).single()}, options, rank, skip,
      [&](const Stack& out) { fit_tables(table, [&](Index i) { return i * n; }, options, out); });
}

py::tuple fit_groups(handle cells, const py::array& row_bounds, handle center, handle scale,
                     Index rank, bool scores, bool skip, int threads) {
  const TableArgument table(cells);
  const Index m = row_bounds.size() - 1, n = table->rows(), p = table->cols();
  const std::int64_t* starts = bounds(row_bounds, std::max<Index>(m, 0), n);
  Index longest = 0;
  for (Index i = 0; i < m; ++i) longest = std::max<Index>(longest, starts[i + 1] - starts[i]);
  Options options = read_options(center, scale, p, 1, threads);
  return fit_stack({m, p, longest, scores ? n : -1, table->single()}, options, rank, skip,
                   [&](const Stack& out) {
                     fit_tables([&](Index i) { return table->slice({starts[i], starts[i + 1]}); },
                                [&](Index i) { return starts[i]; }, options, out);
                   });
}

py::tuple fit_rolling(handle cells, Index window, Index step, handle center, handle scale,
                      Index rank, bool scores, bool skip, int threads) {
  const TableArgument table(cells);
  const Index n = table->rows(), p = table->cols();
  if (window < 2 || window > n || step < 1) throw py::value_error("no such windows");
  const Index m = (n - window) / step + 1;
  Options options = read_options(center, scale, p, 1, threads);
  return fit_stack({m, p, window, scores ? m : -1, table->single()}, options, rank, skip,
                   [&](const Stack& out) { fit_windows(*table, window, step, options, out); });
}

py::object predict_stack(handle statistics, const py::array& rotation, handle sdev, handle divisors,
                         handle cells, int threads) {
  const TableArgument table(cells);
  const Index m = table->rows(), p = table->cols(), k = rotation.shape(2);
  Stack stack{};
  stack.fits = m, stack.variables = p, stack.rank = k;
  stack.rotation = floats(rotation, m * p * k), stack.sdev = floats(sdev, m * k);
  stack.columns = const_cast<double*>(doubles(statistics, m * kColumnRows * p));
  const double* each_divisor = doubles(divisors, m);
  NewArray scores({m, k}, stack.rotation.single);
  stack.scores = scores.cells;
  run(1e4 * m, [&] { project_stack(stack, each_divisor, *table, threads); });
  return scores.writable();
}

}  // namespace

void bind_stacks(py::module_& module) {
  module.def("fit_batch", fit_batch);
  module.def("fit_groups", fit_groups);
  module.def("fit_rolling", fit_rolling);
  module.def("predict_stack", predict_stack);
}

}  // namespace eigenpca::bindings
