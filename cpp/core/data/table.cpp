#include "core/data/table.hpp"

#include <cstring>

#include "core/base/memory.hpp"

namespace eigenpca {
namespace {

bool is_single(Type type) { return type == Type::f32 || type == Type::f16; }

// NumPy treats any non-zero byte as true.
struct Flag {
  std::uint8_t byte;
  explicit operator float() const { return byte != 0; }
};

template <class Source, class Scalar>
void convert_from(const char* data, Index stride, Index count, Scalar* out) {
  const auto value = [&](Index offset) {
    Source source;
    std::memcpy(static_cast<void*>(&source), data + offset, sizeof source);
    using Via = std::conditional_t<std::is_arithmetic_v<Source>, Source, float>;
    return static_cast<Scalar>(static_cast<Via>(source));
  };
  if (stride != sizeof(Source)) {
    for (Index i = 0; i < count; ++i) out[i] = value(i * stride);
    return;
  }
  if constexpr (std::is_same_v<Source, Eigen::half> && std::is_floating_point_v<Scalar>) {
    // Compilers do not vectorise this conversion; Eigen does.
    if (reinterpret_cast<std::uintptr_t>(data) % alignof(Source) == 0) {
      const Eigen::Map<const Eigen::ArrayX<Source>> halves(reinterpret_cast<const Source*>(data),
                                                           count);
      Eigen::Map<Eigen::ArrayX<Scalar>>(out, count) =
          halves.template cast<float>().template cast<Scalar>();
      return;
    }
  }
  for (Index i = 0; i < count; ++i) out[i] = value(i * sizeof(Source));
}

}  // namespace

template <class Scalar>
void Line::convert(Index count, Scalar* out) const {
  // In the order of Type.
  static constexpr void (*kConverters[])(const char*, Index, Index, Scalar*) = {
      convert_from<double>,        convert_from<float>,         convert_from<Eigen::half>,
      convert_from<std::int8_t>,   convert_from<std::int16_t>,  convert_from<std::int32_t>,
      convert_from<std::int64_t>,  convert_from<std::uint8_t>,  convert_from<std::uint16_t>,
      convert_from<std::uint32_t>, convert_from<std::uint64_t>, convert_from<Flag>};
  kConverters[static_cast<int>(type)](data, stride, count, out);
}

template void Line::convert(Index, double*) const;
template void Line::convert(Index, float*) const;
template void Line::convert(Index, std::int32_t*) const;

Table::Table(const void* data, Type type, Index rows, Index cols, Index row_stride,
             Index col_stride)
    : rows_(rows),
      cols_(cols),
      by_rows_(rows == 1 || (cols > 1 && std::abs(col_stride) <= std::abs(row_stride))),
      single_(is_single(type)),
      first_{static_cast<const char*>(data), by_rows_ ? col_stride : row_stride, type},
      line_stride_(by_rows_ ? row_stride : col_stride) {}

Table::Table(const Line* columns, Index rows, Index cols)
    : rows_(rows),
      cols_(cols),
      by_rows_(false),
      single_(std::all_of(columns, columns + cols, [](auto& c) { return is_single(c.type); })),
      columns_(columns) {}

Table::Table(const SparseRows* sparse, Index rows, Index cols)
    : rows_(rows), cols_(cols), single_(is_single(sparse->values.type)), sparse_(sparse) {}

Table::Table(const MatrixView& matrix)
    : Table(matrix.data(), Type::f64, matrix.rows(), matrix.cols(),
            matrix.outerStride() * sizeof(double), sizeof(double)) {}

double Table::stored() const {
  return sparse_ ? entries({0, rows_}).size() : static_cast<double>(rows_) * cols_;
}

Table Table::slice(Range rows) const {
  Table part = *this;
  part.rows_ = rows.size();
  part.first_row_ += rows.begin;
  if (first_.data) part.first_.data += rows.begin * (by_rows_ ? line_stride_ : first_.stride);
  return part;
}

Index Table::addresses(Range rows, Range cols, const char** out, Index most) const {
  if (sparse_) return 0;
  Range lines = by_rows_ ? rows : cols, part = by_rows_ ? cols : rows;
  if (!columns_ && part.size() * first_.stride == line_stride_) {
    part.end = part.begin + part.size() * lines.size();
    lines.end = lines.begin + 1;
  }
  Index count = 0;
  for (Index index = lines.begin; index < lines.end; ++index) {
    const Line source = line(index);
    if (source.stride <= 0 || source.stride > kCacheLine) continue;
    const char* start = source.data + part.begin * source.stride;
    const Index skew = reinterpret_cast<std::uintptr_t>(start) % kCacheLine;
    const Index run =
        std::min(most - count, ceil_div(skew + part.size() * source.stride, kCacheLine));
    for (Index i = 0; i < run; ++i) out[count + i] = start + i * kCacheLine;
    count += run;
  }
  return count;
}

template <class Scalar>
const Scalar* Table::densify(Index row, Range part, Scalar* out) const {
  std::fill_n(out, part.size(), Scalar(0));
  const Range all = entries({row, row + 1});
  Index entry = all.begin;
  for (Index end = all.end; entry < end;) {
    const Index middle = entry + (end - entry) / 2;
    sparse_->columns.integer(middle) < part.begin ? entry = middle + 1 : end = middle;
  }
  for (Scalar value; entry < all.end; ++entry) {
    const Index column = sparse_->columns.integer(entry);
    if (column >= part.end) break;
    out[column - part.begin] = *sparse_->values.read(entry, 1, &value);
  }
  return out;
}

template const double* Table::densify(Index, Range, double*) const;
template const float* Table::densify(Index, Range, float*) const;

}  // namespace eigenpca
