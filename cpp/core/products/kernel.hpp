// The inner loop behind the dense products:  C (+)= A B,  for a panel B of up to three
// packets. A tile of C stays in registers over the whole depth, then joins a float64 total.
// Each entry is one chain of multiply-adds, so its bits do not depend on the tile it falls in.
#pragma once

#include "core/data/standardized.hpp"

namespace eigenpca {

template <class Scalar>
constexpr Index kPanelWidth = 3 * kLanes<Scalar>;

// The addresses of the next block, fetched a few at a time while this one is multiplied, so that
// memory and arithmetic overlap.
struct Lookahead {
  const char* const* next = nullptr;
  const char* const* end = nullptr;
  Index burst = 0;  // addresses for every four steps of a tile

  Lookahead() = default;

  // `steps` is the summed depth of the tiles that will run meanwhile.
  Lookahead(const Standardized& z, Range rows, Range cols, Index steps) {
    constexpr Index kMost = 8192;
    if (rows.size() <= 0) return;
    thread_local Buffer<const char*> buffer;
    const char** list = buffer.reserve(kMost);
    const Index count = z.flipped ? z.table.addresses(cols, rows, list, kMost)
                                  : z.table.addresses(rows, cols, list, kMost);
    burst = std::max<Index>(1, ceil_div(4 * count, steps));
    next = list;
    end = list + count - std::min(count, burst - 1);
  }
};

template <class Scalar>
struct Product {
  const Scalar* a;  // A(i, k) = a[i * a_row + k * a_step]
  Index a_row, a_step;
  const Scalar* b;  // B(k, j) = b[k * b_step + j], readable to the end of its last packet
  Index b_step;
  double* c;  // C(i, j) = c[i * c_row + j], writable to the end of its last packet
  Index c_row;
  Index depth;
  bool overwrite;
};

// Runs tiles of Rows x Packets from `row` while whole ones fit, and returns the row it reached.
template <class Scalar, int Rows, int Packets>
EIGEN_DONT_INLINE Index multiply_tiles(const Product<Scalar>& product, Index row, Index rows,
                                       Lookahead& ahead) {
  constexpr int kWidth = kLanes<Scalar>;
  const Index a_row = product.a_row, a_step = product.a_step, b_step = product.b_step;
  const char* const* next = ahead.next;
  for (; row + Rows <= rows; row += Rows) {
    Packet<Scalar> sums[Rows][Packets];
    double* const c = product.c + row * product.c_row;
    const Index c_row = product.c_row;
    for (int i = 0; i < Rows; ++i) {
      for (int j = 0; j < Packets; ++j) sums[i][j] = broadcast(Scalar(0));
      for (int j = 0; j < Packets * kWidth; j += kCacheLine / sizeof(double))
        simd::prefetch(c + i * c_row + j);
    }
    const Scalar *a = product.a + row * a_row, *b = product.b;
    const auto step = [&]() INLINE_LAMBDA {
      Packet<Scalar> right[Packets];
      for (int j = 0; j < Packets; ++j) right[j] = load(b + j * kWidth);
      for (int i = 0; i < Rows; ++i) {
        const auto left = broadcast(a[i * a_row]);
        for (int j = 0; j < Packets; ++j) sums[i][j] = simd::pmadd(left, right[j], sums[i][j]);
      }
      a += a_step, b += b_step;
    };
    Index left = product.depth;
    for (; left >= 4 && next < ahead.end; left -= 4) {
      const char* const* stop = next + ahead.burst;
      do simd::prefetch(*next);
      while (++next != stop);

      step(), step(), step(), step();
    }
    for (; left > 0; --left) step();

    const auto flush = [&](bool overwrite) INLINE_LAMBDA {
      for (int i = 0; i < Rows; ++i) {
        for (int j = 0; j < Packets; ++j) {
          deposit<Scalar>(c + i * c_row + j * kWidth, sums[i][j], overwrite);
        }
      }
    };
    product.overwrite ? flush(true) : flush(false);
  }
  ahead.next = next;
  return row;
}

// The product for `rows` rows of A and the first `cols` columns of one panel of B.
template <class Scalar>
EIGEN_ALWAYS_INLINE void multiply_panel(const Product<Scalar>& product, Index rows, Index cols,
                                        Lookahead& ahead) {
  with_count<3>(ceil_div(cols, kLanes<Scalar>), [&](auto count) {
    constexpr int kPackets = count;
    Index row = 0;
    // A tile needs eight sums in flight to hide the latency of a multiply-add.
    if constexpr (kPackets == 1) {
      if (rows >= 8) row = multiply_tiles<Scalar, 8, 1>(product, row, rows, ahead);
    }
    if (rows - row >= 4) row = multiply_tiles<Scalar, 4, kPackets>(product, row, rows, ahead);
    if (row == rows) return;
    with_count<3>(rows - row, [&](auto rest) {
      multiply_tiles<Scalar, decltype(rest)::value, kPackets>(product, row, rows, ahead);
    });
  });
}

}  // namespace eigenpca
