// Z B. Blocks of Z are row-major, B is packed in panels.
#include "core/base/threads.hpp"
#include "core/products/kernel.hpp"
#include "core/products/products.hpp"
#include "core/products/sparse.hpp"

namespace eigenpca {
namespace {

constexpr Index kSliceDepth = 256;  // columns of Z taken at once; also bounds a float32 sum

template <class Scalar>
void add_row_squares(const Panels<Scalar>& block, Index rows, Index cols, double* out, bool first) {
  constexpr int kSide = kLanes<Scalar>;
  for (Index i = 0; i < rows; i += kSide) {
    Square<Scalar> sums;
    for (auto& sum : sums.packet) sum = broadcast(Scalar(0));
    for (Index j = 0; j < cols; j += kSide) {
      for (int r = 0; r < kSide; ++r) {
        const auto value = load(block.data + (i + r) * block.width + j);
        sums.packet[r] = simd::pmadd(value, value, sums.packet[r]);
      }
    }
    deposit<Scalar>(out + i, sum_each<Scalar>(sums), first);
  }
}

// out (+)= block * B(cols, :)
template <class Scalar>
void multiply_slice(const Scalar* block, Index block_stride, Index rows, Range cols,
                    const Packed& b, double* out, Index out_stride, Lookahead& ahead) {
  const Panels<Scalar> right = b.panels<Scalar>();
  const Scalar* panel = right.data + cols.begin * right.width;
  for (Index j = 0; j < b.cols(); j += right.width, panel += right.size) {
    multiply_panel<Scalar>({block, block_stride, 1, panel, right.width, out + j, out_stride,
                            cols.size(), cols.begin == 0},
                           rows, std::min(right.width, b.cols() - j), ahead);
  }
}

template <class Scalar>
void multiply_dense(const Standardized& z, const Packed& b, bool squares,
                    Callback<const ProductBlock&> use, Range all, double* home) {
  const Index p = z.cols(), k = b.cols(), depth = std::min(p, kSliceDepth);
  const Index width = round_up(depth + (depth % 64 == 0), kLanes<Scalar>);
  const Index stride = round_up(k, kLanes<Scalar>);
  // A large B comes from further away, and wants more rows to share the trip.
  const Index height = p * k > 1 << 15 ? 96 : width + stride > 24 ? 64 : 128;
  const Index steps =
      height / 4 * depth * ceil_div(k, kPanelWidth<Scalar>) / (k > kLanes<Scalar> ? 1 : 2);
  const double work = all.size() * (2.0 * p * stride + kFlopsPerCell * (p + k));

  for_runs(Runs(all.size(), height, work), z.threads, [&](Index begin, Index end) {
    thread_local Buffer<Scalar> cells;
    thread_local Buffer<double> results;
    begin += all.begin, end += all.begin;
    const Panels<Scalar> block{cells.reserve(height * width), width, 0};
    double* values = results.reserve(height * (stride + 1));
    for (Index top = begin; top < end; top += height) {
      const ProductBlock done{{top, std::min(top + height, end)},
                              home && stride == k ? home + top * k : values,
                              stride,
                              values + height * stride};
      for (Index left = 0; left < p; left += depth) {
        const Range cols{left, std::min(left + depth, p)};
        z.load(done.rows, cols, block);
        Lookahead ahead =
            cols.end < p
                ? Lookahead(z, done.rows, {cols.end, std::min(cols.end + depth, p)}, steps)
                : Lookahead(z, {top + height, std::min(top + 2 * height, end)}, {0, depth}, steps);
        multiply_slice(block.data, width, done.rows.size(), cols, b, done.values, stride, ahead);
        if (squares) add_row_squares(block, done.rows.size(), cols.size(), done.squares, left == 0);
      }
      use(done);
    }
  });
}

}  // namespace

void Packed::assign(const MatrixView& matrix, bool single) {
  const Standardized source = Standardized::plain(matrix, 1);
  cols_ = matrix.cols();
  const auto pack = [&](auto& buffer, auto scalar) {
    using Scalar = decltype(scalar);
    // Two panels of two packets beat one of three and one of one.
    const Index packets = ceil_div(cols_, kLanes<Scalar>);
    width_ = (packets == 4 ? 2 : std::min<Index>(packets, 3)) * kLanes<Scalar>;
    size_ = round_up(matrix.rows(), kLanes<Scalar>) * width_;
    buffer.reserve(ceil_div(cols_, width_) * size_);
    source.load({0, matrix.rows()}, {0, cols_}, panels<Scalar>());
  };
  single ? pack(floats_, float{}) : pack(doubles_, double{});
}

void multiply_blocks(const Standardized& z, const Packed& b, bool squares,
                     Callback<const ProductBlock&> use, Range rows, double* home) {
  if (z.sparse()) return sparse_multiply(z, b, use, rows);
  z.with_scalar(
      [&](auto scalar) { multiply_dense<decltype(scalar)>(z, b, squares, use, rows, home); });
}

namespace {

// Rows of Z B, from the top of `out`.
void multiply_into(const Standardized& z, const Packed& b, Range rows, MatrixSpan out) {
  const auto copy = [&](const ProductBlock& block) {
    copy_rows(block.values, block.stride, &out(block.rows.begin - rows.begin, 0), out.outerStride(),
              block.rows.size(), b.cols());
  };
  multiply_blocks(z, b, false, copy, rows);
}

}  // namespace

void multiply(const Standardized& z, const MatrixView& b, MatrixSpan out) {
  if (out.size() == 0) return;
  thread_local Packed kept;
  Packed own;
  Packed& packed = z.rows() * b.size() <= 1 << 18 ? kept : own;
  packed.assign(b, z.single);
  multiply_into(z, packed, {0, z.rows()}, out);
}

Matrix multiply(const Standardized& z, const MatrixView& b) {
  Matrix out;
  allocate(out, z.rows(), b.cols());
  multiply(z, b, out);
  return out;
}

void cross_product_of(const Standardized& z, const MatrixView& b, Symmetric& out) {
  const Index height = std::min(z.rows(), std::max<Index>(1024, (1 << 19) / b.cols()));
  Packed packed;
  packed.assign(b, z.single);
  Matrix scores;
  allocate(scores, height, b.cols());
  Symmetric part;
  for (Index top = 0; top < z.rows(); top += height) {
    const Range rows{top, std::min(top + height, z.rows())};
    multiply_into(z, packed, rows, scores);
    cross_product(Standardized::plain(scores.topRows(rows.size()), z.threads), top ? part : out);
    if (top) out.add(part);
    poll_interrupt();
  }
}

}  // namespace eigenpca
