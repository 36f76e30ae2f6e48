// Column sums without a cross-product, for the routes that never form Z'Z. One read of the table.
#include "core/products/sums.hpp"

#include "core/base/threads.hpp"
#include "core/products/sparse.hpp"

namespace eigenpca {
namespace {

// Blocks follow the lines, so that memory is read in long stretches. Weighted ones must be loaded,
// so they are kept small enough for the first-level cache.
template <class Scalar>
void sum_region(const Standardized& z, Range rows, Range cols, ColumnSums& out) {
  constexpr Index kTallest = 256, kWidest = 1024;  // the first bounds a float32 sum
  const bool by_rows = z.table.by_rows();
  const Index height = by_rows && z.root_weights ? 16 : kTallest;
  const Index width = !by_rows ? kLanes<Scalar> : z.root_weights ? kWidest / 4 : kWidest;
  alignas(kCacheLine) Scalar room[4 * kWidest];
  const Index down = ceil_div(rows.size(), height), across = ceil_div(cols.size(), width);
  for (Index step = 0; step < down * across; ++step) {
    const Index top = rows.begin + height * (by_rows ? step / across : step % down);
    const Index left = cols.begin + width * (by_rows ? step % across : step / down);
    const Range some_rows{top, std::min(top + height, rows.end)};
    const Range some_cols{left, std::min(left + width, cols.end)};
    if (z.root_weights) {
      const Panels<Scalar> block{room, round_up(some_cols.size(), kLanes<Scalar>), 0};
      z.load(some_rows, some_cols, block);
      add_block_sums(z, block, some_rows, some_cols, out);
    } else {
      const Tally<Scalar> tally(room, some_cols.size());
      z.tally(some_rows, some_cols, tally);
      out.add(some_cols, tally);
    }
  }
}

}  // namespace

void column_sums(const Standardized& z, ColumnSums& out) {
  if (z.sparse()) return sparse_column_sums(z, out);
  const Index n = z.rows(), p = z.cols();
  const double work = z.table.stored() * kFlopsPerCell;
  const auto add = z.single ? sum_region<float> : sum_region<double>;
  const bool by_rows = z.table.by_rows();
  if (by_rows ? p > 4 * n : p >= 256) {
    out.set_zero(p);
    for_runs(Runs(p, by_rows ? 1024 : 16, work), z.threads,
             [&](Index begin, Index end) { add(z, {0, n}, {begin, end}, out); });
    return;
  }
  reduce_runs(
      Runs(n, 64, work), z.threads, out,
      [&](Index begin, Index end, ColumnSums& part) {
        part.set_zero(p);
        add(z, {begin, end}, {0, p}, part);
      },
      [](ColumnSums& total, const ColumnSums& part) { total.add(part); });
}

}  // namespace eigenpca
