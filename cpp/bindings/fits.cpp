#include "bindings/functions.hpp"
#include "core/model/projector.hpp"

namespace eigenpca::bindings {
namespace {

struct Workspace {
  Fitter fitter;
  Projector projector;
  Model model;
};

py::tuple fit(handle cells, handle center, handle scale, Index rank, double tol, double variance,
              int method, bool scores, int threads, double ddof, bool first_sign,
              handle row_weights, handle column_weights) {
  const TableArgument table(cells);
  const Index n = table->rows(), p = table->cols();
  const bool single = table->single();
  const Vector roots = root_weights(row_weights, n);
  Options options = read_options(center, scale, p, ddof, threads);
  options.cut = {rank, tol, variance};
  options.method = static_cast<Method>(method);
  options.signs = first_sign ? SignRule::first : SignRule::largest;
  options.scores = scores;
  options.root_weights = roots.size() ? roots.data() : nullptr;
  options.column_weights = doubles(column_weights, p);

  // Fits reuse a workspace of up to a few megabytes; a larger one gives its memory back.
  const bool keep = p <= 32768 && std::min(n, p) <= 128 && (n >= p || n * p <= 1 << 19);
  const double work = static_cast<double>(n) * p * (std::min(n, p) + 50);
  thread_local std::unique_ptr<Workspace> kept;
  std::unique_ptr<Workspace> space = keep ? std::move(kept) : nullptr;
  if (!space) space = std::make_unique<Workspace>();
  Model& model = space->model;
  run(work, [&] { space->fitter.fit(*table, options, model); });

  py::object x = py::none(), dist = py::none();
  if (scores) {
    NewArray new_x({n, model.rotation.cols()}, single), new_dist({n}, single);
    run(work, [&] {
      if (model.scores.size() > 0) {
        new_x.cells.write(0, model.scores.data(), model.scores.size());
        return new_dist.cells.write(0, model.dist.data(), n);
      }
      space->projector.prepare(model, single);
      // A row of weight 0 took no part, so it need not lie in the span of the others.
      const bool all_active = (roots > 0).all();
      space->projector.project(*table, {new_x.cells, new_dist.cells, nullptr, nullptr, all_active},
                               threads);
    });
    x = new_x.frozen(), dist = new_dist.frozen();
  }
  py::tuple fields = model_fields(model, single, std::move(x), std::move(dist), threads);
  if (keep) kept = std::move(space);
  return fields;
}

}  // namespace

Options read_options(handle center, handle scale, Index cols, double ddof, int threads) {
  const auto statistic = [&](handle value) {
    const bool flag = PyBool_Check(value.ptr());
    return Statistic{value.ptr() == Py_True, flag ? nullptr : doubles(value, cols)};
  };
  Options options;
  options.center = statistic(center), options.scale = statistic(scale);
  options.ddof = ddof, options.threads = threads;
  return options;
}

Vector root_weights(handle weights, Index rows) {
  if (weights.is_none()) return {};
  return Eigen::Map<const Vector>(doubles(weights, rows), rows).sqrt();
}

py::tuple model_fields(Model& model, bool single, py::object scores, py::object dist, int threads) {
  const Index kept = model.rotation.cols();
  py::object sdev = frozen_copy(model.sdev.data(), kept, single);
  py::object all_sdev = !single && kept == model.sdev.size()
                            ? sdev
                            : frozen_copy(model.sdev.data(), model.sdev.size(), false);
  return py::make_tuple(sdev, all_sdev, frozen_matrix(model.rotation, single, threads),
                        frozen_matrix(model.columns, false), scores, dist, model.total_sdev,
                        model.divisor, static_cast<int>(model.method));
}

void bind_fits(py::module_& module) { module.def("fit", fit); }

}  // namespace eigenpca::bindings
