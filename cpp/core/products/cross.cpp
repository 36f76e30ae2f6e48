// Z'Z. A block of rows is standardised into panels in cache, and each pair of panels gives a tile
// of the lower triangle. Few columns: threads take runs of rows, each with its own p x p sum.
// Many columns: they share the panels and take tiles of the one output.
#include "core/base/threads.hpp"
#include "core/products/kernel.hpp"
#include "core/products/products.hpp"
#include "core/products/sparse.hpp"
#include "core/products/sums.hpp"

namespace eigenpca {
namespace {

constexpr Index kCrossDepth = 256;       // rows in a block; also bounds a float32 sum
constexpr Index kPanelsPerTask = 8;      // this many panels stay in the second-level cache
constexpr Index kSharedBytes = 1 << 23;  // panels shared by all threads

// Adds the tiles of the panels `down` against the panels `across`.
template <class Scalar>
void add_tiles(const Panels<Scalar>& block, Index depth, Range down, Range across,
               const Symmetric& out, Lookahead& ahead) {
  constexpr Index kWidth = kPanelWidth<Scalar>;
  for (Index j = across.begin; j < across.end; ++j) {
    for (Index i = std::max(j, down.begin); i < down.end; ++i) {
      const Index rows = std::min(kWidth, out.size() - i * kWidth);
      const auto run = [&](Index first, Index count, Index cols) {
        double* c = out.row(i * kWidth + first) + j * kWidth;
        multiply_panel<Scalar>({block.panel(i) + first, 1, kWidth, block.panel(j), kWidth, c,
                                out.stride(), depth, false},
                               count, cols, ahead);
      };
      if (i > j) {
        run(0, rows, kWidth);
        continue;
      }
      constexpr Index kStrip = std::max(4, kLanes<Scalar>);
      for (Index first = 0; first < rows; first += kStrip) {
        run(first, std::min(kStrip, rows - first), std::min(first + kStrip, rows));
      }
    }
  }
}

template <class Scalar>
void cross_by_rows(const Standardized& z, Symmetric& out, ColumnSums* sums) {
  constexpr Index kWidth = kPanelWidth<Scalar>;
  const Index n = z.rows(), p = z.cols();
  const Range cols{0, p}, panels{0, ceil_div(p, kWidth)};
  const Index depth = p * sizeof(Scalar) > 128 ? kCrossDepth / 2 : kCrossDepth;
  const Index steps = depth * ceil_div(p, 4) * (panels.end + 1) / 2;

  const auto run = [&](Index begin, Index end, Symmetric& cross, ColumnSums* totals) {
    thread_local Buffer<Scalar> buffer;
    const Index size = round_up(std::min(depth, n), kLanes<Scalar>) * kWidth;
    const Index padded = panels.end * kWidth;
    const Panels<Scalar> block{buffer.reserve(panels.end * size + 2 * padded), kWidth, size};
    const Tally<Scalar> tally{block.panel(panels.end), block.panel(panels.end) + padded};
    cross.set_zero(p);
    if (totals) totals->set_zero(p);
    for (Index first = begin; first < end; first += depth) {
      const Range rows{first, std::min(first + depth, end)};
      if (totals && !z.root_weights && rows.size() % kLanes<Scalar> == 0) {
        std::fill_n(tally.sums, 2 * padded, Scalar(0));
        z.load_and_sum(rows, block, tally);
        for (Index j = 0; j < p; ++j) {
          totals->sums[j] += tally.sums[j], totals->nonzero[j] += tally.bits[j] != 0;
        }
      } else {
        z.load(rows, cols, block);
        if (totals) add_block_sums(z, block, rows, cols, *totals);
      }
      Lookahead ahead(z, {rows.end, std::min(rows.end + depth, end)}, cols, steps);
      add_tiles(block, rows.size(), panels, panels, cross, ahead);
    }
  };

  const Runs runs(n, depth, static_cast<double>(n) * (p + 4) * (p + kFlopsPerCell));
  if (runs.count() == 1) return run(0, n, out, sums);
  CrossSums total;
  reduce_runs(
      runs, z.threads, total,
      [&](Index begin, Index end, CrossSums& part) {
        run(begin, end, part.cross, sums ? &part.sums : nullptr);
      },
      [&](CrossSums& sum, const CrossSums& part) {
        sum.cross.add(part.cross);
        if (sums) sum.sums.add(part.sums);
      });
  out = std::move(total.cross);
  if (sums) *sums = std::move(total.sums);
}

template <class Scalar>
void cross_by_tiles(const Standardized& z, Symmetric& out, ColumnSums* sums) {
  constexpr Index kWidth = kPanelWidth<Scalar>, kSize = kCrossDepth * kWidth;
  const Index n = z.rows(), p = z.cols();
  const Index panels = ceil_div(p, kWidth), groups = ceil_div(panels, kPanelsPerTask);
  const Index blocks = std::clamp<Index>(kSharedBytes / (panels * kSize * sizeof(Scalar)), 1,
                                         ceil_div(n, kCrossDepth));
  Buffer<Scalar> buffer;
  buffer.reserve(blocks * panels * kSize);
  out.set_zero(p);
  if (sums) sums->set_zero(p);

  const auto group = [&](Index g) {
    return Range{g * kPanelsPerTask, std::min((g + 1) * kPanelsPerTask, panels)};
  };
  for (Index first = 0; first < n; first += blocks * kCrossDepth) {
    const Index count = std::min(blocks, ceil_div(n - first, kCrossDepth));
    const auto rows = [&](Index b) {
      return Range{first + b * kCrossDepth, std::min(first + (b + 1) * kCrossDepth, n)};
    };
    const auto block = [&](Index b, Index panel = 0) {
      return Panels<Scalar>{buffer.data() + (b * panels + panel) * kSize, kWidth, kSize};
    };
    // Each loading task reads long stretches of memory: whole rows, or a few whole columns.
    if (z.table.by_rows() != z.flipped) {
      constexpr Index kRows = 64, kParts = kCrossDepth / kRows;
      parallel_for(count * kParts, z.threads, [&](Index task) {
        const Index b = task / kParts, skip = task % kParts * kRows, top = rows(b).begin + skip;
        z.load({top, std::min(top + kRows, n)}, {0, p},
               Panels<Scalar>{block(b).data + skip * kWidth, kWidth, kSize});
      });
    } else {
      parallel_for(panels, z.threads, [&](Index j) {
        const Range cols{j * kWidth, std::min((j + 1) * kWidth, p)};
        for (Index b = 0; b < count; ++b) z.load(rows(b), cols, block(b, j));
      });
    }
    // Tasks below the diagonal come first: the half-sized ones on it then even out the end.
    const Index below = groups * (groups - 1) / 2;
    parallel_for(below + groups, z.threads, [&](Index task) {
      Index i = task - below, j = i;
      if (task < below) {
        for (i = 1, j = task; j >= i; ++i) j -= i;
      }
      Lookahead none;
      for (Index b = 0; b < count; ++b) {
        add_tiles(block(b), rows(b).size(), group(i), group(j), out, none);
        if (!sums || i != j) continue;
        const Range cols{group(i).begin * kWidth, std::min(group(i).end * kWidth, p)};
        add_block_sums(z, block(b, group(i).begin), rows(b), cols, *sums);
      }
    });
  }
}

}  // namespace

void cross_product(const Standardized& z, Symmetric& out, ColumnSums* sums) {
  if (z.sparse() && !sums) return sparse_cross_product(z, out);
  const bool narrow = z.cols() <= 128 || (z.cols() <= 256 && z.rows() >= 16 * z.cols());
  z.with_scalar([&](auto scalar) {
    using Scalar = decltype(scalar);
    narrow ? cross_by_rows<Scalar>(z, out, sums) : cross_by_tiles<Scalar>(z, out, sums);
  });
  if (sums) sums->squares = out.view().diagonal();
}

}  // namespace eigenpca
