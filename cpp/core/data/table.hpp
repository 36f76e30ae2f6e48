// A view of the caller's own memory, in any layout and type: the only reader of strides and dtypes.
// A table is a set of lines, which are its rows or its columns, whichever lie closer in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/types.hpp"

namespace eigenpca {

enum class Type : std::uint8_t { f64, f32, f16, i8, i16, i32, i64, u8, u16, u32, u64, boolean };

// Evenly spaced numbers of one type.
struct Line {
  const char* data = nullptr;
  Index stride = 0;  // bytes
  Type type = Type::f64;

  // Points at `count` numbers from `first`: in place if possible, else converted into `scratch`.
  template <class Scalar>
  const Scalar* read(Index first, Index count, Scalar* scratch) const {
    const char* start = data + first * stride;
    if (holds<Scalar>()) return reinterpret_cast<const Scalar*>(start);
    Line{start, stride, type}.convert(count, scratch);
    return scratch;
  }

  template <class Scalar>
  bool holds() const {
    constexpr Type wanted = std::is_same_v<Scalar, double>  ? Type::f64
                            : std::is_same_v<Scalar, float> ? Type::f32
                                                            : Type::i32;
    return type == wanted && stride == sizeof(Scalar) &&
           reinterpret_cast<std::uintptr_t>(data) % alignof(Scalar) == 0;
  }

  Index integer(Index i) const {
    return type == Type::i32 ? reinterpret_cast<const std::int32_t*>(data)[i]
                             : reinterpret_cast<const std::int64_t*>(data)[i];
  }

  template <class Scalar>
  void convert(Index count, Scalar* out) const;
};

// Compressed sparse rows, sorted and without duplicates.
struct SparseRows {
  Line values, columns, starts;
};

// A half-open range of rows or columns.
struct Range {
  Index begin, end;
  Index size() const { return end - begin; }
};

class Table {
 public:
  Table() = default;
  Table(const void* data, Type type, Index rows, Index cols, Index row_stride, Index col_stride);
  Table(const Line* columns, Index rows, Index cols);
  Table(const SparseRows* sparse, Index rows, Index cols);
  explicit Table(const MatrixView& matrix);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool by_rows() const { return by_rows_; }
  bool single() const { return single_; }  // every cell is float32 or float16
  const SparseRows* sparse() const { return sparse_; }
  double stored() const;  // cells held in memory

  Table slice(Range rows) const;

  // The stored entries of some rows of a sparse table.
  Range entries(Range rows) const {
    return {sparse_->starts.integer(first_row_ + rows.begin),
            sparse_->starts.integer(first_row_ + rows.end)};
  }

  // Part of a line: in place if possible, else converted into `scratch`.
  template <class Scalar>
  const Scalar* read(Index index, Range part, Scalar* scratch) const {
    if (sparse_) return densify(index, part, scratch);
    return line(index).read(part.begin, part.size(), scratch);
  }

  // The start of a line, if it can be read in place.
  template <class Scalar>
  const Scalar* in_place(Index index) const {
    if (sparse_ || !line(index).holds<Scalar>()) return nullptr;
    return reinterpret_cast<const Scalar*>(line(index).data);
  }

  // The distance between lines, in cells, if all can be read in place and are evenly spaced; else
  // 0.
  template <class Scalar>
  Index spacing() const {
    const bool even =
        first_.data && first_.holds<Scalar>() && line_stride_ % Index{sizeof(Scalar)} == 0;
    return even ? line_stride_ / Index{sizeof(Scalar)} : 0;
  }

  // Lists the cache lines that hold a block, and returns how many: at most `most`.
  Index addresses(Range rows, Range cols, const char** out, Index most) const;

 private:
  Line line(Index index) const {
    if (!columns_) return {first_.data + index * line_stride_, first_.stride, first_.type};
    const Line& column = columns_[index];
    return {column.data + first_row_ * column.stride, column.stride, column.type};
  }

  template <class Scalar>
  const Scalar* densify(Index row, Range part, Scalar* out) const;

  Index rows_ = 0, cols_ = 0;
  bool by_rows_ = true, single_ = false;
  Line first_;
  Index line_stride_ = 0, first_row_ = 0;
  const Line* columns_ = nullptr;
  const SparseRows* sparse_ = nullptr;
};

}  // namespace eigenpca
