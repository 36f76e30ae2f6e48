#include "bindings/arrays.hpp"

#include "core/base/memory.hpp"
#include "core/base/threads.hpp"
#include "core/data/standardized.hpp"

namespace eigenpca::bindings {
namespace {

using Api = py::detail::npy_api;

py::array as_array(py::handle object) {
  if (!py::isinstance<py::array>(object)) throw py::type_error("expected a NumPy array");
  return py::reinterpret_borrow<py::array>(object);
}

Type readable_type(const py::array& array) {
  if (const auto type = type_of(array)) return *type;
  throw py::type_error("expected an array of real numbers in native byte order");
}

Line as_line(py::handle object, Index size) {
  const py::array array = as_array(object);
  if (array.ndim() != 1 || array.shape(0) < size) throw py::value_error("a column is too short");
  return {static_cast<const char*>(array.data()), array.strides(0), readable_type(array)};
}

void* plain_cells(const py::array& array, Index size) {
  constexpr int kPlain = Api::NPY_ARRAY_C_CONTIGUOUS_ | Api::NPY_ARRAY_ALIGNED_;
  if ((array.flags() & kPlain) != kPlain || array.size() != size) {
    throw py::value_error("expected a C-ordered array of " + std::to_string(size) + " cells");
  }
  return const_cast<void*>(array.data());
}

void freeze(const py::array& array) {
  py::detail::array_proxy(array.ptr())->flags &= ~Api::NPY_ARRAY_WRITEABLE_;
}

// pybind11's own constructor allocates two vectors, which a one-row predict would feel.
py::array new_array(std::initializer_list<Index> shape, bool single) {
  double bytes = single ? 4 : 8;
  for (const Index extent : shape) bytes *= extent;
  require_memory(bytes, "work on fewer rows or columns at a time");
  const auto& api = Api::get();
  PyObject* array = api.PyArray_NewFromDescr_(
      api.PyArray_Type_, api.PyArray_DescrFromType_(single ? Api::NPY_FLOAT_ : Api::NPY_DOUBLE_),
      static_cast<int>(shape.size()), reinterpret_cast<const Py_intptr_t*>(shape.begin()), nullptr,
      nullptr, 0, nullptr);
  if (!array) throw py::error_already_set();
  return py::reinterpret_steal<py::array>(array);
}

}  // namespace

std::optional<Type> type_of(const py::array& array) {
  const py::dtype dtype = array.dtype();
  const auto size = dtype.itemsize();
  const char foreign = PY_LITTLE_ENDIAN ? '>' : '<';
  if (dtype.byteorder() == foreign || size > 8) return std::nullopt;
  const int width = size == 1 ? 0 : size == 2 ? 1 : size == 4 ? 2 : 3;
  switch (dtype.kind()) {
    case 'f':
      return size == 8 ? Type::f64 : size == 4 ? Type::f32 : Type::f16;
    case 'i':
      return static_cast<Type>(static_cast<int>(Type::i8) + width);
    case 'u':
      return static_cast<Type>(static_cast<int>(Type::u8) + width);
    case 'b':
      return Type::boolean;
    default:
      return std::nullopt;
  }
}

TableArgument::TableArgument(py::handle cells) {
  if (PyList_Check(cells.ptr())) {
    const py::tuple columns(py::reinterpret_borrow<py::list>(cells));
    const Index rows = py::len(columns[0]);
    for (const auto column : columns) columns_.push_back(as_line(column, rows));
    table_ = Table(columns_.data(), rows, columns.size());
    keep_alive_ = columns;
  } else if (PyTuple_Check(cells.ptr())) {
    const auto parts = py::reinterpret_borrow<py::tuple>(cells);
    const Index rows = py::len(parts[2]) - 1, cols = parts[3].cast<Index>();
    if (cols > std::numeric_limits<std::int32_t>::max()) {
      throw py::value_error("a sparse table may have at most 2,147,483,647 columns");
    }
    sparse_.starts = as_line(parts[2], 1);
    const Index entries = sparse_.starts.integer(rows);
    sparse_.values = as_line(parts[0], entries), sparse_.columns = as_line(parts[1], entries);
    table_ = Table(&sparse_, rows, cols);
  } else {
    const py::array array = as_array(cells);
    const auto last = array.ndim() - 1;
    if (last != 0 && last != 1) throw py::value_error("expected a 1-D or 2-D array");
    table_ = Table(array.data(), readable_type(array), last ? array.shape(0) : 1, array.shape(last),
                   last ? array.strides(0) : 0, array.strides(last));
  }
  if (table_.cols() < 1) throw py::value_error("a table needs at least one column");
}

Output floats(py::handle object, Index size) {
  if (object.is_none()) return {};
  const py::array array = as_array(object);
  const Type type = readable_type(array);
  if (type != Type::f64 && type != Type::f32) throw py::type_error("expected a float array");
  return {plain_cells(array, size), type == Type::f32};
}

const double* doubles(py::handle array, Index size) {
  const Output cells = floats(array, size);
  if (cells.single) throw py::type_error("expected a float64 array");
  return static_cast<const double*>(cells.data);
}

const std::int64_t* bounds(py::handle object, Index fits, Index rows) {
  if (object.is_none()) return nullptr;
  const py::array array = as_array(object);
  const auto* values = static_cast<const std::int64_t*>(plain_cells(array, fits + 1));
  if (type_of(array) != Type::i64 || values[0] != 0 || values[fits] != rows ||
      !std::is_sorted(values, values + fits + 1)) {
    throw py::value_error("expected int64 bounds that rise from 0 to the number of rows");
  }
  return values;
}

Matrix to_matrix(py::handle array) {
  const TableArgument table(array);
  Matrix matrix(table->rows(), table->cols());
  Standardized{*table}.read({0, table->rows()}, matrix);
  return matrix;
}

NewArray::NewArray(std::initializer_list<Index> shape, bool single)
    : array(new_array(shape, single)), cells{const_cast<void*>(array.data()), single} {}

py::object NewArray::frozen() {
  freeze(array);
  return std::move(array);
}

py::object frozen_copy(const double* values, Index count, bool single) {
  NewArray copy({count}, single);
  copy.cells.write(0, values, count);
  return copy.frozen();
}

py::object frozen_matrix(Matrix& matrix, bool single, int threads) {
  if (single || matrix.size() < 1 << 14) {
    NewArray copy({matrix.rows(), matrix.cols()}, single);
    for_runs(Runs(matrix.size(), 1024, kFlopsPerCell * matrix.size()), threads,
             [&](Index begin, Index end) {
               copy.cells.write(begin, matrix.data() + begin, end - begin);
             });
    return copy.frozen();
  }
  auto* owned = new Matrix(std::move(matrix));
  const py::capsule owner(owned, [](void* held) { delete static_cast<Matrix*>(held); });
  const py::array_t<double> array({owned->rows(), owned->cols()}, owned->data(), owner);
  freeze(array);
  return array;
}

}  // namespace eigenpca::bindings
