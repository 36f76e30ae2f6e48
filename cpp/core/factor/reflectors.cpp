// Q times some vectors, a block of reflectors at a time. For the block U (one reflector to a row),
// H(last) ... H(first) Z = Z - U'C, where row i of C is tau(i) (U Z - (U U')(i, < i) C)(i).
#include "core/base/threads.hpp"
#include "core/factor/reduction.hpp"
#include "core/products/kernel.hpp"

namespace eigenpca {
namespace {

constexpr Index kStrip = kPanelWidth<double>;  // columns reflected together

Range block_rows(Index block, Index height, Index n) {
  return {1 + block * height, std::min(1 + (block + 1) * height, n)};
}

// Clears what lies right of each reflector in its block, and takes their products with each other.
void prepare_block(const Symmetric& a, Range rows, Index height, double* overlaps) {
  for (Index r = rows.begin; r < rows.end; ++r) {
    a.row(r)[r - 1] = 1;  // LAPACK leaves this implied
    std::fill(a.row(r) + r, a.row(r) + round_up(rows.end - 1, kLanes<double>), 0.0);
    for (Index before = rows.begin; before < r; ++before) {
      overlaps[r * height + before - rows.begin] = padded_dot(a.row(r), a.row(before), before);
    }
  }
}

// One reflector at a time, for a matrix too small to repay blocks.
template <class Strip>
void reflect_singly(const Symmetric& a, const Vector& tau, Strip& strip) {
  for (Index r = 2; r < a.size(); ++r) {
    const double* u = a.row(r);
    auto c = strip.row(r - 1).eval();
    for (Index i = 0; i < r - 1; ++i) c += u[i] * strip.row(i);
    c *= tau[r - 1];
    for (Index i = 0; i < r; ++i) strip.row(i) -= u[i] * c;
  }
}

template <int Packets>
void reflect_block(const Symmetric& a, const Vector& tau, Range rows, Index height,
                   const double* overlaps, double* strip, double* c) {
  constexpr Index kWidth = Packets * kLanes<double>;
  const Index length = rows.end - 1;
  const double* u = a.row(rows.begin);
  Lookahead none;
  multiply_panel<double>({u, a.stride(), 1, strip, kWidth, c, kWidth, length, true}, rows.size(),
                         kWidth, none);
  using Row = Eigen::Array<double, kWidth, 1>;
  for (Index i = 0, r = rows.begin; r < rows.end; ++i, ++r) {
    Row sum = Eigen::Map<Row>(c + i * kWidth);
    for (Index j = 0; j < i; ++j) sum += overlaps[r * height + j] * Eigen::Map<Row>(c + j * kWidth);
    Eigen::Map<Row>(c + i * kWidth) = -tau[r - 1] * sum;
  }
  multiply_panel<double>({u, 1, a.stride(), c, kWidth, strip, kWidth, rows.size(), false}, length,
                         kWidth, none);
}

}  // namespace

void apply_reflectors(const Symmetric& a, const Vector& tau, const MatrixView& vectors,
                      MatrixSpan out, Buffer<double>& scratch, int threads) {
  const Index n = a.size(), k = out.cols();
  const Index height = n < 256 || k < 32 ? 8 : 32, blocks = n < 48 ? 0 : ceil_div(n - 1, height);
  double* const overlaps = scratch.reserve(n * height);
  for_runs(Runs(blocks, 1, 4.0 * n * n * height), threads, [&](Index begin, Index end) {
    for (Index b = begin; b < end; ++b)
      prepare_block(a, block_rows(b, height, n), height, overlaps);
  });
  for_runs(Runs(k, kStrip, 2.0 * n * n * k), threads, [&](Index begin, Index end) {
    thread_local Buffer<double> buffer;
    for (Index left = begin; left < end; left += kStrip) {
      const Index count = std::min(kStrip, end - left);
      with_count<3>(ceil_div(count, kLanes<double>), [&](auto packets) {
        constexpr int kPackets = packets, kWidth = kPackets * kLanes<double>;
        using Strip = Eigen::Matrix<double, Eigen::Dynamic, kWidth, Eigen::RowMajor>;
        Eigen::Map<Strip> strip(buffer.reserve((n + height) * kWidth), n, kWidth);
        strip = vectors.middleCols<kWidth>(left);
        if (blocks == 0) reflect_singly(a, tau, strip);
        for (Index b = 0; b < blocks; ++b) {
          reflect_block<kPackets>(a, tau, block_rows(b, height, n), height, overlaps, strip.data(),
                                  strip.data() + strip.size());
        }
        out.middleCols(left, count) = strip.leftCols(count);
      });
    }
  });
}

}  // namespace eigenpca
