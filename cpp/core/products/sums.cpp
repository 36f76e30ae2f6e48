// Column sums without a cross-product, for the routes that never form Z'Z. One read of the table.
#include "core/products/sums.hpp"

#include "core/base/threads.hpp"
#include "core/products/sparse.hpp"

namespace eigenpca {
namespace {

// Blocks fit the first-level cache, and follow the lines so that memory is read in long stretches.
template <class Scalar>
void sum_region(const Standardized& z, Range rows, Range cols, ColumnSums& out) {
  constexpr Index kCells = 16384 / sizeof(Scalar);
  const bool by_rows = z.table.by_rows();
  const Index wanted = by_rows ? kCells / round_up(cols.size(), 16) : round_up(rows.size(), 16);
  const Index height = std::clamp<Index>(wanted / 16 * 16, std::max(8, kLanes<Scalar>), 256);
  const Index width = std::min(kCells / height / kLanes<Scalar> * kLanes<Scalar>,
                               round_up(cols.size(), kLanes<Scalar>));
  alignas(64) Scalar cells[kCells];
  const Panels<Scalar> block{cells, width, 0};
  const Index down = ceil_div(rows.size(), height), across = ceil_div(cols.size(), width);
  for (Index step = 0; step < down * across; ++step) {
    const Index top = rows.begin + height * (by_rows ? step / across : step % down);
    const Index left = cols.begin + width * (by_rows ? step % across : step / down);
    const Range some_rows{top, std::min(top + height, rows.end)};
    const Range some_cols{left, std::min(left + width, cols.end)};
    z.load(some_rows, some_cols, block);
    add_block_sums(z, block, some_rows, some_cols, out);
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
