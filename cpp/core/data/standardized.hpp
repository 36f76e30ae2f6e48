// The matrix Z that the solvers see, made one cache-sized block at a time and never stored:
//
//   Z(i, j) = root_weight(i) * (X(i, j) * gain(j) - shift(j) - remainder(j)) * factor(j)
//
// The gain is a power of two that keeps squares in range. The mean is held as a shift plus a
// remainder, and the shift goes first, so a large offset costs no digits.
#pragma once

#include <vector>

#include "core/base/memory.hpp"
#include "core/base/packets.hpp"
#include "core/data/table.hpp"

namespace eigenpca {

class ColumnMap {
 public:
  Vector gain, shift, remainder, factor;

  // Columns of a sparse table whose centre outweighs their spread, so are more than half full.
  // Products centre these entry by entry, and the others after multiplying.
  std::vector<std::int32_t> heavy;

  void set_identity(Index cols);

  // Call after changing the vectors. `single` prepares float32 arithmetic as well.
  void seal(bool single);

  // Finds the heavy columns, given each one's root mean square in Z.
  void find_heavy(const Vector& spread);

  // Four rows of `stride()` numbers, zero beyond the last column: z = (x * [0] + [1]) * [2] + [3].
  template <class Scalar>
  const Scalar* coefficients() const {
    if constexpr (std::is_same_v<Scalar, double>) {
      return doubles_.data();
    } else {
      return floats_.data();
    }
  }
  Index stride() const { return gain.size() + kLanes<float>; }

 private:
  Buffer<double> doubles_;
  Buffer<float> floats_;
};

// Where a block goes: panels of `width` columns side by side, each in row-major order. The loader
// writes whole packets, so `width` and the rows in `size` must be multiples of the lane count.
template <class Scalar>
struct Panels {
  Scalar* data;
  Index width, size;

  Scalar* panel(Index index) const { return data + index * size; }
};

// For each column of a block: its sum, its sum of squares, and all its cells or-ed together, which
// tells whether any is not zero. Each is padded to whole packets.
template <class Scalar>
struct Tally {
  static constexpr Index size(Index cols) { return 3 * round_up(cols, kLanes<Scalar>); }

  Tally(Scalar* room = nullptr, Index cols = 0)
      : sums(room), squares(sums + size(cols) / 3), bits(squares + size(cols) / 3) {}

  Scalar *sums, *squares, *bits;
};

struct Standardized {
  Table table;
  const ColumnMap* map = nullptr;        // null: the table as it is
  const double* root_weights = nullptr;  // null: all ones
  bool single = false;                   // multiply in float32
  bool flipped = false;                  // this is Z', not Z
  int threads = 1;

  static Standardized plain(const MatrixView& matrix, int threads) {
    return {Table(matrix), nullptr, nullptr, false, false, threads};
  }

  Index rows() const { return flipped ? table.cols() : table.rows(); }
  Index cols() const { return flipped ? table.rows() : table.cols(); }

  // Whether products should walk the stored entries instead of dense blocks.
  bool sparse() const { return table.sparse() && map && !flipped && !root_weights; }

  Standardized transposed() const { return {table, map, root_weights, single, !flipped, threads}; }
  Standardized in_double() const { return {table, map, root_weights, false, flipped, threads}; }

  // Some rows of an unflipped Z.
  Standardized slice(Range rows, int with_threads) const {
    const double* weights = root_weights ? root_weights + rows.begin : nullptr;
    return {table.slice(rows), map, weights, single, false, with_threads};
  }

  template <class Scalar>
  void load(Range rows, Range cols, const Panels<Scalar>& out) const;

  // Tallies the table's columns in a block of a mapped and unweighted Z. Given `out`, it loads the
  // block too, and unless Z is flipped leaves the squares to the cross-product.
  template <class Scalar>
  void tally(Range rows, Range cols, const Tally<Scalar>& totals,
             const Panels<Scalar>& out = {}) const;

  // Whole rows, for the routes that need them as an ordinary matrix.
  void read(Range rows, MatrixSpan out) const;

  // Calls use(Scalar{}) with the type that products work in.
  template <class F>
  void with_scalar(const F& use) const {
    single ? use(float{}) : use(double{});
  }
};

}  // namespace eigenpca
