// The column sums of a block that has been loaded.
#pragma once

#include "core/products/products.hpp"

namespace eigenpca {

// Adds the sums of Z(rows, cols), which `block` holds from its first panel on.
template <class Scalar>
void add_block_sums(const Standardized& z, const Panels<Scalar>& block, Range rows, Range cols,
                    ColumnSums& out) {
  const Scalar* panel = block.data;
  for (Index left = cols.begin, within = 0; left < cols.end; left += kLanes<Scalar>) {
    const Scalar* cells = panel + within;
    auto sum = broadcast(Scalar(0)), squares = sum, bits = sum;
    for (Index i = rows.begin; i < rows.end; ++i, cells += block.width) {
      const auto value = load(cells);
      sum = simd::padd(
          sum, z.root_weights ? simd::pmul(value, broadcast<Scalar>(z.root_weights[i])) : value);
      squares = simd::pmadd(value, value, squares);
      bits = simd::por(bits, value);
    }
    const auto any = simd::pandnot(broadcast(Scalar(1)), simd::pcmp_eq(bits, broadcast(Scalar(0))));
    const auto add = [&](Vector& totals, const Packet<Scalar>& more) INLINE_LAMBDA {
      if (left + kLanes<Scalar> <= cols.end) return deposit<Scalar>(&totals[left], more, false);
      Scalar lanes[kLanes<Scalar>];
      store(lanes, more);
      for (Index j = left; j < cols.end; ++j) totals[j] += lanes[j - left];
    };
    add(out.sums, sum), add(out.squares, squares), add(out.nonzero, any);
    if ((within += kLanes<Scalar>) == block.width) panel += block.size, within = 0;
  }
}

}  // namespace eigenpca
