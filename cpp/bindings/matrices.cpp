#include "core/jobs/matrices.hpp"

#include "bindings/functions.hpp"
#include "core/data/scan.hpp"

namespace eigenpca::bindings {
namespace {

double cross_work(const Table& x, Index cols) { return 1.0 * x.rows() * x.cols() * (cols + 50); }

py::object cross_moments(handle first, handle second, bool correlation, handle weights, double ddof,
                         int threads) {
  const TableArgument x(first), y(second.is_none() ? first : second);
  if (x->rows() != y->rows() || x->rows() < 1) throw py::value_error("wrong number of rows");
  const Vector roots = root_weights(weights, x->rows());
  Options options = read_options(py::bool_(true), py::bool_(correlation), 0, ddof, threads);
  options.root_weights = roots.size() ? roots.data() : nullptr;
  require_memory(24.0 * x->cols() * y->cols(), "use fewer columns");
  NewArray out({x->cols(), y->cols()}, x->single() && y->single());
  run(cross_work(*x, y->cols()), [&] {
    second.is_none() ? covariance(*x, options, out.cells) : covariance(*x, *y, options, out.cells);
  });
  return out.writable();
}

py::object scale(handle cells, handle center, handle spread, int threads) {
  const TableArgument x(cells);
  if (x->rows() < 1) throw py::value_error("wrong number of rows");
  const Options options = read_options(center, spread, x->cols(), 1, threads);
  NewArray out({x->rows(), x->cols()}, x->single());
  run(cross_work(*x, 0), [&] { standardize(*x, options, out.cells); });
  return out.writable();
}

py::tuple eigen(handle cells, bool first_sign, int threads) {
  const TableArgument s(cells);
  if (s->rows() != s->cols()) throw py::value_error("expected a square matrix");
  Axes axes;
  run(10 * cross_work(*s, s->cols()), [&] {
    axes = symmetric_axes(*s, first_sign ? SignRule::first : SignRule::largest, threads);
  });
  return py::make_tuple(frozen_copy(axes.values.data(), s->cols(), s->single()),
                        frozen_matrix(axes.vectors, s->single()));
}

py::tuple svd(handle cells, int threads) {
  const TableArgument x(cells);
  Axes axes;
  Matrix left;
  run(cross_work(*x, std::min(x->rows(), x->cols())),
      [&] { left = singular_decomposition(*x, threads, axes); });
  return py::make_tuple(frozen_copy(axes.values.data(), axes.values.size(), x->single()),
                        frozen_matrix(left, x->single()), frozen_matrix(axes.vectors, x->single()));
}

void check_finite(handle cells) {
  const TableArgument x(cells);
  run(50 * x->stored(), [&] { require_finite(*x); });
}

}  // namespace

void bind_matrices(py::module_& module) {
  module.def("covariance", cross_moments);
  module.def("scale", scale);
  module.def("eigen", eigen);
  module.def("svd", svd);
  module.def("require_finite", check_finite);
}

}  // namespace eigenpca::bindings
