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

// Rows in a block: two panels of them fit the first-level cache. Also bounds a float32 sum.
constexpr Index kCrossDepth = 128;
constexpr Index kPanelsPerTask = 8;      // this many panels stay in the second-level cache
constexpr Index kSharedBytes = 3 << 20;  // panels shared by all threads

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
  const Index depth = p * sizeof(Scalar) > 128 ? kCrossDepth : 2 * kCrossDepth;
  const Index steps = depth * ceil_div(p, 4) * (panels.end + 1) / 2;

  // Runs of a flipped Z have their own columns of the table, so they can share the sums.
  const bool shared = sums && z.flipped;
  const Index tallied = z.flipped ? depth : p;
  if (shared) sums->set_zero(n);

  const auto run = [&](Index begin, Index end, Symmetric& cross, ColumnSums* totals) {
    thread_local Buffer<Scalar> buffer;
    const Index size = round_up(std::min(depth, n), kLanes<Scalar>) * kWidth;
    const Panels<Scalar> block{buffer.reserve(panels.end * size + Tally<Scalar>::size(tallied)),
                               kWidth, size};
    cross.set_zero(p);
    if (totals && !shared) totals->set_zero(p);
    for (Index first = begin; first < end; first += depth) {
      const Range rows{first, std::min(first + depth, end)};
      if (totals && !z.root_weights) {
        const Range columns = z.flipped ? rows : cols;
        const Tally<Scalar> tally(block.panel(panels.end), columns.size());
        z.tally(rows, cols, tally, block);
        totals->add(columns, tally);
      } else {
        z.load(rows, cols, block);
        if (totals) add_block_sums(z, block, rows, cols, *totals);
      }
      Lookahead ahead(z, {rows.end, std::min(rows.end + depth, end)}, cols, steps);
      add_tiles(block, rows.size(), panels, panels, cross, ahead);
    }
  };

  // A run must be long enough to repay clearing and adding its own sum.
  const Runs runs(n, depth, static_cast<double>(n) * (p + 4) * (p + kFlopsPerCell),
                  std::max<Index>(4, n / (8 * p)));
  if (runs.count() == 1) return run(0, n, out, sums);
  CrossSums total;
  reduce_runs(
      runs, z.threads, total,
      [&](Index begin, Index end, CrossSums& part) {
        run(begin, end, part.cross, sums && !shared ? &part.sums : sums);
      },
      [&](CrossSums& sum, const CrossSums& part) {
        sum.cross.add(part.cross);
        if (sums && !shared) sum.sums.add(part.sums);
      });
  out = std::move(total.cross);
  if (sums && !shared) *sums = std::move(total.sums);
}

// Some blocks of rows, which all threads load together and then multiply together.
template <class Scalar>
class SharedBlocks {
  static constexpr Index kWidth = kPanelWidth<Scalar>, kSize = kCrossDepth * kWidth;
  static constexpr Index kRowsPerLoad = 32;

 public:
  explicit SharedBlocks(const Standardized& z)
      : z_(z), panels_(ceil_div(z.cols(), kWidth)), groups_(ceil_div(panels_, kPanelsPerTask)) {}

  // Takes as many rows as fit, from `first`; returns where it stopped.
  Index assign(Index first) {
    const Index most = std::max<Index>(1, kSharedBytes / (panels_ * kSize * sizeof(Scalar)));
    rows_ = {first, std::min(first + most * kCrossDepth, z_.rows())};
    buffer_.reserve(blocks() * panels_ * kSize);
    return rows_.end;
  }

  // Each loading task reads long stretches of memory: whole rows, or a few whole columns.
  Index loads() const {
    return rows_are_lines() ? ceil_div(rows_.size(), kRowsPerLoad) : blocks() > 0 ? panels_ : 0;
  }

  void load(Index task) const {
    if (rows_are_lines()) {
      const Index skip = task * kRowsPerLoad, top = rows_.begin + skip;
      Panels<Scalar> part = block(skip / kCrossDepth);
      part.data += skip % kCrossDepth * kWidth;
      return z_.load({top, std::min(top + kRowsPerLoad, rows_.end)}, {0, z_.cols()}, part);
    }
    for (Index b = 0; b < blocks(); ++b) z_.load(rows(b), cols({task, task + 1}), block(b, task));
  }

  Index products() const { return blocks() > 0 ? groups_ * (groups_ + 1) / 2 : 0; }

  // The half-sized tasks on the diagonal come last, to even out the end.
  void multiply(Index task, const Symmetric& out, ColumnSums* sums) const {
    const Index below = products() - groups_;
    Index i = task - below, j = i;
    if (task < below) {
      for (i = 1, j = task; j >= i; ++i) j -= i;
    }
    Lookahead none;
    for (Index b = 0; b < blocks(); ++b) {
      add_tiles(block(b), rows(b).size(), group(i), group(j), out, none);
      if (sums && i == j)
        add_block_sums(z_, block(b, group(i).begin), rows(b), cols(group(i)), *sums);
    }
  }

 private:
  bool rows_are_lines() const { return z_.table.by_rows() != z_.flipped; }
  Index blocks() const { return ceil_div(rows_.size(), kCrossDepth); }
  Range group(Index g) const {
    return {g * kPanelsPerTask, std::min((g + 1) * kPanelsPerTask, panels_)};
  }
  Range cols(Range panels) const {
    return {panels.begin * kWidth, std::min(panels.end * kWidth, z_.cols())};
  }
  Range rows(Index b) const {
    return {rows_.begin + b * kCrossDepth,
            std::min(rows_.begin + (b + 1) * kCrossDepth, rows_.end)};
  }
  Panels<Scalar> block(Index b, Index panel = 0) const {
    return {buffer_.data() + (b * panels_ + panel) * kSize, kWidth, kSize};
  }

  const Standardized& z_;
  const Index panels_, groups_;
  Range rows_{0, 0};
  Buffer<Scalar> buffer_;
};

// Threads that run out of tiles go on to load the next rows.
template <class Scalar>
void cross_by_tiles(const Standardized& z, Symmetric& out, ColumnSums* sums) {
  out.set_zero(z.cols());
  if (sums) sums->set_zero(z.cols());
  SharedBlocks<Scalar> first(z), second(z), *ready = &first, *next = &second;
  for (Index row = 0; row < z.rows() || ready->products() > 0; std::swap(ready, next)) {
    row = next->assign(row);
    const Index products = ready->products();
    parallel_for(products + next->loads(), z.threads, [&](Index task) {
      task < products ? ready->multiply(task, out, sums) : next->load(task - products);
    });
  }
}

}  // namespace

bool is_narrow(Index rows, Index cols) { return cols <= 128 || (cols <= 256 && rows >= 16 * cols); }

void cross_product(const Standardized& z, Symmetric& out, ColumnSums* sums) {
  if (z.sparse() && !sums) return sparse_cross_product(z, out);
  const bool narrow = is_narrow(z.rows(), z.cols());
  z.with_scalar([&](auto scalar) {
    using Scalar = decltype(scalar);
    narrow ? cross_by_rows<Scalar>(z, out, sums) : cross_by_tiles<Scalar>(z, out, sums);
  });
  if (sums && !z.flipped) sums->squares = out.view().diagonal();
}

}  // namespace eigenpca
