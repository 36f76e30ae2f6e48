#include "bindings/functions.hpp"
#include "core/jobs/matrices.hpp"
#include "core/model/diagnostics.hpp"
#include "core/model/projector.hpp"

namespace eigenpca::bindings {
namespace {

constexpr const char* kProjectorName = "eigenpca.Projector";

const Projector& held(handle capsule) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), kProjectorName);
  if (!pointer) throw py::error_already_set();
  return *static_cast<const Projector*>(pointer);
}

auto read_columns(handle statistics, Index p) {
  return Eigen::Map<const Matrix>(doubles(statistics, kColumnRows * p), kColumnRows, p);
}

py::capsule projector(handle statistics, const py::array& rotation, handle sdev, double divisor,
                      bool residuals) {
  const Matrix axes = to_matrix(rotation), deviations = to_matrix(sdev);
  if (deviations.size() != axes.cols()) throw py::value_error("expected one sdev for each axis");
  auto prepared = std::make_unique<Projector>();
  prepared->prepare(read_columns(statistics, axes.rows()), axes, deviations.data(), divisor,
                    type_of(rotation) == Type::f32);
  if (residuals) prepared->prepare_residuals(axes);
  return py::capsule(prepared.release(), kProjectorName,
                     [](void* pointer) { delete static_cast<Projector*>(pointer); });
}

void project_into(const Projector& projector, const Table& table, const Projection& out,
                  int threads) {
  if (table.cols() != projector.variables()) throw py::value_error("wrong number of columns");
  const double work =
      static_cast<double>(table.rows()) * table.cols() * (projector.components() + 24);
  run(work, [&] { projector.project(table, out, threads); });
}

// Whether `rows` is a plain array that needs no matching or conversion.
bool is_ready(handle rows, Index columns) {
  if (Py_TYPE(rows.ptr()) != py::detail::npy_api::get().PyArray_Type_) return false;
  const auto array = py::reinterpret_borrow<py::array>(rows);
  const auto last = array.ndim() - 1;
  return (last == 0 || last == 1) && array.shape(last) == columns && type_of(array);
}

bool is_flat(handle rows) {
  return py::isinstance<py::array>(rows) && py::reinterpret_borrow<py::array>(rows).ndim() == 1;
}

bool overlaps(const py::array& a, const py::array& b) {
  const auto extent = [](const py::array& array) {
    const char *low = static_cast<const char*>(array.data()), *high = low + array.itemsize();
    for (py::ssize_t axis = 0; axis < array.ndim(); ++axis) {
      const auto reach = (array.shape(axis) - 1) * array.strides(axis);
      (reach < 0 ? low : high) += reach;
    }
    return std::pair(low, high);
  };
  return a.size() > 0 && extent(a).first < extent(b).second && extent(b).first < extent(a).second;
}

// Whether `out` can take the scores as it is.
bool is_ready_for(handle out, const Projector& projector, handle rows, Index count) {
  if (!py::isinstance<py::array>(out)) return false;
  const auto array = py::reinterpret_borrow<py::array>(out);
  const auto last = array.ndim() - 1;
  return last == (is_flat(rows) ? 0 : 1) && array.shape(last) == projector.components() &&
         array.size() == count * projector.components() && array.writeable() &&
         (array.flags() & py::array::c_style) &&
         (array.flags() & py::detail::npy_api::NPY_ARRAY_ALIGNED_) &&
         type_of(array) == (projector.single() ? Type::f32 : Type::f64) &&
         !(py::isinstance<py::array>(rows) &&
           overlaps(py::reinterpret_borrow<py::array>(rows), array));
}

py::object predict(handle capsule, handle rows, handle out, int threads, bool checked) {
  const Projector& projector = held(capsule);
  if (!checked && !is_ready(rows, projector.variables())) return py::none();
  const TableArgument table(rows);
  const Index n = table->rows(), k = projector.components();
  if (!out.is_none()) {
    if (!is_ready_for(out, projector, rows, n)) return py::none();
    project_into(projector, *table, {floats(out, n * k), {}}, threads);
    return py::reinterpret_borrow<py::object>(out);
  }
  NewArray scores =
      is_flat(rows) ? NewArray({k}, projector.single()) : NewArray({n, k}, projector.single());
  project_into(projector, *table, {scores.cells, {}}, threads);
  return scores.writable();
}

py::tuple project(handle capsule, handle cells, int threads) {
  const Projector& projector = held(capsule);
  const TableArgument table(cells);
  NewArray scores({table->rows(), projector.components()}, projector.single());
  NewArray dist({table->rows()}, projector.single());
  project_into(projector, *table, {scores.cells, dist.cells}, threads);
  return py::make_tuple(scores.frozen(), dist.frozen());
}

py::tuple t2_and_spe(handle capsule, handle cells, int threads) {
  const Projector& projector = held(capsule);
  if (!projector.has_residuals()) throw py::value_error("the projector keeps no residuals");
  const TableArgument table(cells);
  NewArray t2({table->rows()}, false), spe({table->rows()}, false);
  project_into(projector, *table,
               {{}, {}, static_cast<double*>(t2.cells.data), static_cast<double*>(spe.cells.data)},
               threads);
  return py::make_tuple(t2.writable(), spe.writable());
}

py::object restore(handle scores, const py::array& rotation, handle statistics, int threads) {
  const TableArgument table(scores);
  const Matrix axes = to_matrix(rotation);
  if (table->cols() != axes.cols()) throw py::value_error("expected one score for each axis");
  const auto columns = read_columns(statistics, axes.rows());
  NewArray out({table->rows(), axes.rows()}, type_of(rotation) == Type::f32);
  run(static_cast<double>(table->rows()) * axes.rows() * (axes.cols() + 24),
      [&] { reconstruct(*table, axes, columns, out.cells, threads); });
  return out.writable();
}

py::object diagnostic(int kind, const py::array& values, handle lengths, const py::array& sdev,
                      handle divisors, handle row_bounds, int threads) {
  const Index k = values.shape(values.ndim() - 1), rows = values.size() / k, fits = sdev.size() / k;
  if (fits == 0 || (row_bounds.is_none() && rows % fits != 0)) {
    throw py::value_error("the values do not match the standard deviations");
  }
  const double divisor = PyFloat_Check(divisors.ptr()) && fits == 1 ? divisors.cast<double>() : 0;
  const DiagnosticInput input{
      floats(values, rows * k),
      rows,
      k,
      floats(lengths, rows),
      fits,
      bounds(row_bounds, fits, rows),
      floats(sdev, fits * k),
      PyFloat_Check(divisors.ptr()) && fits == 1 ? &divisor : doubles(divisors, fits)};
  const bool single = input.values.single;
  NewArray out = values.ndim() == 3 ? NewArray({values.shape(0), values.shape(1), k}, single)
                                    : NewArray({rows, k}, single);
  run(50.0 * values.size(),
      [&] { compute_diagnostic(static_cast<Diagnostic>(kind), input, out.cells, threads); });
  return out.frozen();
}

}  // namespace

void bind_projections(py::module_& module) {
  module.def("projector", projector);
  module.def("predict", predict);
  module.def("project", project);
  module.def("t2_and_spe", t2_and_spe);
  module.def("reconstruct", restore);
  module.def("diagnostic", diagnostic);
}

}  // namespace eigenpca::bindings
