// NumPy arrays as the core's views, and the core's results as NumPy arrays.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <optional>
#include <vector>

#include "core/data/table.hpp"

namespace eigenpca::bindings {

namespace py = pybind11;

// The element type of an array that the core can read.
std::optional<Type> type_of(const py::array& array);

// A table over `cells`: a 2-D array (1-D is one row), a list of columns, or a CSR tuple.
class TableArgument {
 public:
  explicit TableArgument(py::handle cells);
  TableArgument(const TableArgument&) = delete;

  const Table& operator*() const { return table_; }
  const Table* operator->() const { return &table_; }

 private:
  Table table_;
  std::vector<Line> columns_;
  SparseRows sparse_;
  py::object keep_alive_;
};

// A C-ordered float array of exactly `size` cells; null for None.
Output floats(py::handle array, Index size);
const double* doubles(py::handle array, Index size);
const std::int64_t* bounds(py::handle array, Index fits, Index rows);

// A float64 copy of a 2-D array.
Matrix to_matrix(py::handle array);

// A fresh, C-ordered array, with its cells as the core sees them.
struct NewArray {
  NewArray(std::initializer_list<Index> shape, bool single);

  py::object writable() { return std::move(array); }
  py::object frozen();

  py::array array;
  Output cells;
};

py::object frozen_copy(const double* values, Index count, bool single);

// Hands over a large float64 matrix's own memory, and copies any other.
py::object frozen_matrix(Matrix& matrix, bool single, int threads = 1);

}  // namespace eigenpca::bindings
