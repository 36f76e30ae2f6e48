#include "bindings/functions.hpp"
#include "core/jobs/summary.hpp"

namespace eigenpca::bindings {
namespace {

Summary read_summary(const py::tuple& fields) {
  Summary summary{
      fields[0].cast<double>(), fields[1].cast<Index>(),
      fields[2].cast<bool>(),   static_cast<Summary::Form>(std::clamp(fields[3].cast<int>(), 0, 2)),
      to_matrix(fields[4]),     to_matrix(fields[5])};
  const Index p = summary.columns.cols();
  if (summary.columns.rows() != Summary::kRows || summary.matrix.cols() != p ||
      (summary.form != Summary::factor && summary.matrix.rows() != p)) {
    throw py::value_error("not a summary of rows");
  }
  return summary;
}

py::tuple summary_fields(Summary& summary) {
  return py::make_tuple(summary.weight, summary.rows, summary.single,
                        static_cast<int>(summary.form), frozen_matrix(summary.columns, false),
                        frozen_matrix(summary.matrix, false));
}

void require_columns(const Summary& summary, Index p) {
  if (summary.columns.cols() != p) throw py::value_error("wrong number of columns");
}

py::tuple absorb_rows(handle fields, handle cells, handle weights, int threads) {
  const TableArgument table(cells);
  const Index n = table->rows(), p = table->cols();
  const Vector roots = root_weights(weights, n);
  if (n == 0 || (roots.size() && !(roots > 0).any())) throw py::value_error("no rows to absorb");
  std::optional<Summary> before;
  if (!fields.is_none()) require_columns(before.emplace(read_summary(fields.cast<py::tuple>())), p);
  Summary after;
  run(static_cast<double>(n + p) * p * (p + 50), [&] {
    after =
        absorb(before ? &*before : nullptr, *table, roots.size() ? roots.data() : nullptr, threads);
  });
  return summary_fields(after);
}

py::tuple merge_summaries(const py::tuple& first, const py::tuple& second, int threads) {
  const Summary a = read_summary(first), b = read_summary(second);
  require_columns(a, b.columns.cols());
  Summary sum;
  run(10.0 * a.matrix.size() * a.matrix.cols(), [&] { sum = merge(a, b, threads); });
  return summary_fields(sum);
}

py::tuple fit_from_summary(const py::tuple& fields, handle center, handle scale, Index rank,
                           double tol, double variance, int threads) {
  const Summary summary = read_summary(fields);
  const Index p = summary.columns.cols();
  Options options = read_options(center, scale, p, 1, threads);
  options.cut = {rank, tol, variance};
  Model model;
  run(20.0 * p * p * p, [&] { fit_summary(summary, options, model); });
  return model_fields(model, summary.single, py::none(), py::none(), options.threads);
}

}  // namespace

void bind_summaries(py::module_& module) {
  module.def("absorb", absorb_rows);
  module.def("merge", merge_summaries);
  module.def("fit_summary", fit_from_summary);
}

}  // namespace eigenpca::bindings
