// Products of shifted lines with four vectors, straight from the caller's memory. So few vectors
// would not repay the copy into panels that the other products make.
#pragma once

#include "core/base/packets.hpp"

namespace eigenpca {

constexpr int kFew = 4;

// Equal stretches of some lines, each cell plus its entry of `minus_shift`: one for each position
// along a line if Along, else one for each line.
template <class Scalar, bool Along>
struct ShiftedLines {
  const Scalar* const* lines;
  Index count, length;
  const Scalar* minus_shift;

  template <bool Ragged>
  EIGEN_ALWAYS_INLINE Packet<Scalar> at(Index line, Index j) const {
    const auto cells =
        Ragged ? load_first(lines[line] + j, std::min<Index>(length - j, kLanes<Scalar>))
               : load(lines[line] + j);
    return simd::padd(cells, Along ? load(minus_shift + j) : broadcast(minus_shift[line]));
  }

  ShiftedLines some(Index first, Index size) const {
    return {lines + first, size, length, minus_shift + (Along ? 0 : first)};
  }
};

// out(line, c) += line . vectors(c, :), over positions `begin` to `end` of Lines lines. The vectors
// are zero beyond the lines' length.
template <int Lines, class Scalar, bool Along>
void dot_tile(const ShiftedLines<Scalar, Along> block, Index begin, Index end,
              const Scalar* vectors, Index stride, double* out) {
  Packet<Scalar> sums[Lines][kFew];
  for (int l = 0; l < Lines; ++l) {
    for (int c = 0; c < kFew; ++c) sums[l][c] = broadcast(Scalar(0));
  }
  const auto step = [&](Index j, auto ragged) INLINE_LAMBDA {
    Packet<Scalar> cells[Lines];
    for (int l = 0; l < Lines; ++l) cells[l] = block.template at<decltype(ragged)::value>(l, j);
    for (int c = 0; c < kFew; ++c) {
      const auto weights = load(vectors + c * stride + j);
      for (int l = 0; l < Lines; ++l) sums[l][c] = simd::pmadd(cells[l], weights, sums[l][c]);
    }
  };
  Index j = begin;
  for (; j + kLanes<Scalar> <= end; j += kLanes<Scalar>) step(j, std::false_type{});
  if (j < end) step(j, std::true_type{});
  for (int l = 0; l < Lines; ++l) {
    for (int c = 0; c < kFew; ++c) out[l * kFew + c] += simd::predux(sums[l][c]);
  }
}

template <class Scalar, bool Along>
void add_dots(const ShiftedLines<Scalar, Along>& block, const Scalar* vectors, Index stride,
              double* out) {
  constexpr Index kStretch = 256 * kLanes<Scalar>;  // bounds a float32 sum
  for (Index begin = 0; begin < block.length; begin += kStretch) {
    for (Index l = 0; l < block.count; l += 3) {
      with_count<3>(block.count - l, [&](auto lines) {
        dot_tile<decltype(lines)::value>(block.some(l, lines), begin,
                                         std::min(begin + kStretch, block.length), vectors, stride,
                                         out + l * kFew);
      });
    }
  }
}

// out(c, :) += the sum of weights(line, c) * line. Meanwhile fetches the `ahead` lines that follow
// the block's own in its list.
template <class Scalar, bool Along>
void add_combinations(const ShiftedLines<Scalar, Along> block, const Scalar* weights, Index ahead,
                      double* out, Index stride) {
  constexpr int kWidth = kLanes<Scalar>;
  const auto tile = [&](Index j, auto packets) INLINE_LAMBDA {
    constexpr int kPackets = packets;
    Packet<Scalar> sums[kFew][kPackets];
    for (int c = 0; c < kFew; ++c) {
      for (int q = 0; q < kPackets; ++q) sums[c][q] = broadcast(Scalar(0));
    }
    for (Index l = 0; l < block.count; ++l) {
      if (l < ahead) simd::prefetch(block.lines[block.count + l] + j);
      Packet<Scalar> cells[kPackets];
      for (int q = 0; q < kPackets; ++q)
        cells[q] = block.template at<kPackets == 1>(l, j + q * kWidth);
      for (int c = 0; c < kFew; ++c) {
        const auto weight = broadcast(weights[l * kFew + c]);
        for (int q = 0; q < kPackets; ++q) sums[c][q] = simd::pmadd(weight, cells[q], sums[c][q]);
      }
    }
    for (int c = 0; c < kFew; ++c) {
      for (int q = 0; q < kPackets; ++q) {
        deposit<Scalar>(out + c * stride + j + q * kWidth, sums[c][q], false);
      }
    }
  };
  Index j = 0;
  for (; j + 2 * kWidth <= block.length; j += 2 * kWidth) tile(j, std::integral_constant<int, 2>{});
  for (; j < block.length; j += kWidth) tile(j, std::integral_constant<int, 1>{});
}

}  // namespace eigenpca
