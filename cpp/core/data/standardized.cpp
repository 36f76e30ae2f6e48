#include "core/data/standardized.hpp"

namespace eigenpca {
namespace {

template <class Scalar>
void fill_coefficients(const ColumnMap& map, Buffer<Scalar>& buffer) {
  const Index cols = map.gain.size(), stride = map.stride();
  Scalar* out = buffer.reserve(4 * stride);
  for (int row = 0; row < 4; ++row)
    std::fill_n(out + row * stride + cols, kLanes<float>, Scalar(0));
  const auto row = [&](int i) { return Eigen::Map<Eigen::ArrayX<Scalar>>(out + i * stride, cols); };
  row(0) = map.gain.cast<Scalar>();
  row(1) = -map.shift.cast<Scalar>();
  row(2) = map.factor.cast<Scalar>();
  // Whatever rounding takes from the shift goes to the remainder.
  const auto remainder = (map.shift + row(1).template cast<double>()) + map.remainder;
  row(3) = (-remainder * map.factor).template cast<Scalar>();
}

enum class Use { copy, tally, both };

// Adds the first `rows` packets, whose lanes are the columns from `column` on.
template <bool Squares, class Scalar>
EIGEN_ALWAYS_INLINE void add_square(Square<Scalar>& cells, Index rows, const Tally<Scalar>& tally,
                                    Index column) {
  if (rows < kLanes<Scalar>) {
    for (int i = 1; i < kLanes<Scalar>; ++i)
      cells.packet[i] = i < rows ? cells.packet[i] : broadcast(Scalar(0));
  }
  auto sum = cells.packet[0], bits = sum, squares = simd::pmul(sum, sum);
  for (int i = 1; i < kLanes<Scalar>; ++i) {
    const auto cell = cells.packet[i];
    sum = simd::padd(sum, cell), bits = simd::por(bits, cell),
    squares = simd::pmadd(cell, cell, squares);
  }
  store(tally.sums + column, simd::padd(sum, load(tally.sums + column)));
  store(tally.bits + column, simd::por(bits, load(tally.bits + column)));
  if (Squares) store(tally.squares + column, simd::padd(squares, load(tally.squares + column)));
}

// Lines are read a square of packets at a time. ByRows: lines are rows of the table, so columns
// run along a packet. Turn: lines become columns of the block, so each square is transposed.
template <class Scalar, bool ByRows, bool Turn, bool Mapped, Use Purpose = Use::copy>
void load_squares(const Standardized& z, Range lines, Range part, const Panels<Scalar> out,
                  const Tally<Scalar> tally) {
  constexpr int kSide = kLanes<Scalar>;
  thread_local Buffer<Scalar> buffer;
  const Index length = part.size();
  const Index spacing = z.table.spacing<Scalar>();
  const Scalar* const origin = spacing ? z.table.in_place<Scalar>(0) + part.begin : nullptr;
  Scalar* const scratch = spacing ? nullptr : buffer.reserve(kSide * length);
  const Scalar* const coefficients = Mapped ? z.map->template coefficients<Scalar>() : nullptr;
  const Index stride = Mapped ? z.map->stride() : 0;

  Scalar* panel = out.data;
  Index within = 0;
  const auto next_square_across = [&] {
    if ((within += kSide) == out.width) panel += out.size, within = 0;
  };

  for (Index line = lines.begin; line < lines.end; line += kSide) {
    const Scalar* source[kSide];
    // Past the last line, repeat one: those cells fall in the block's padding.
    if (origin) {
      for (int i = 0; i < kSide; ++i)
        source[i] = origin + std::min(line + i, lines.end - 1) * spacing;
    } else {
      const Scalar* read[kSide];
      for (int i = 0; i < kSide; ++i) {
        const bool real = i == 0 || line + i < lines.end;
        read[i] = real ? z.table.read(line + i, part, scratch + i * length) : read[0];
      }
      for (int i = 0; i < kSide; ++i) source[i] = read[i];
    }
    if (!Turn) panel = out.data, within = 0;

    const auto finish = [&](Square<Scalar>& cells, Index along) INLINE_LAMBDA {
      if (Turn && !ByRows) simd::ptranspose(cells);
      if constexpr (Mapped) {
        const Scalar* c = coefficients + (ByRows ? part.begin + along : line);
        for (int i = 0; i < kSide; ++i) {
          const auto term = [&](int row) INLINE_LAMBDA {
            return ByRows || Turn ? load(c + row * stride) : broadcast(c[row * stride + i]);
          };
          const auto shifted = simd::pmadd(cells.packet[i], term(0), term(1));
          cells.packet[i] = simd::pmadd(shifted, term(2), term(3));
        }
      }
      if constexpr (Purpose != Use::copy) {
        Square<Scalar> rows = cells;
        if (!Turn && !ByRows) simd::ptranspose(rows);
        constexpr bool kSquares = Purpose == Use::tally || Turn == ByRows;
        add_square<kSquares>(rows, ByRows ? lines.end - line : length - along, tally,
                             ByRows ? along : line - lines.begin);
        if (Purpose == Use::tally) return;
      }
      if (Turn && ByRows) simd::ptranspose(cells);
      Scalar* to = panel + within + (Turn ? along : line - lines.begin) * out.width;
      for (int i = 0; i < kSide; ++i) store(to + i * out.width, cells.packet[i]);
      if (!Turn) next_square_across();
    };

    Square<Scalar> cells;
    Index along = 0;
    for (; along + kSide <= length; along += kSide) {
      for (int i = 0; i < kSide; ++i) cells.packet[i] = load(source[i] + along);
      finish(cells, along);
    }
    if (along < length) {
      for (int i = 0; i < kSide; ++i) {
        cells.packet[i] = load_first(source[i] + along, length - along);
      }
      finish(cells, along);
    }
    if (Turn) next_square_across();
  }
}

template <class Scalar>
void apply_weights(const Standardized& z, Range rows, Range cols, const Panels<Scalar>& out) {
  for (Index first = 0; first < cols.size(); first += out.width) {
    const Index width = std::min(out.width, cols.size() - first);
    for (Index i = 0; i < rows.size(); ++i) {
      Scalar* row = out.panel(first / out.width) + i * out.width;
      if (z.flipped) {
        const double* weights = z.root_weights + cols.begin + first;
        for (Index j = 0; j < width; ++j) row[j] *= static_cast<Scalar>(weights[j]);
      } else {
        const auto weight = broadcast(static_cast<Scalar>(z.root_weights[rows.begin + i]));
        for (Index j = 0; j < width; j += kLanes<Scalar>) {
          store(row + j, simd::pmul(load(row + j), weight));
        }
      }
    }
  }
}

}  // namespace

void ColumnMap::set_identity(Index cols) {
  gain.setOnes(cols);
  shift.setZero(cols);
  remainder.setZero(cols);
  factor.setOnes(cols);
}

void ColumnMap::seal(bool single) {
  fill_coefficients(*this, doubles_);
  if (single) fill_coefficients(*this, floats_);
}

void ColumnMap::find_heavy(const Vector& spread) {
  heavy.clear();
  for (Index j = 0; j < gain.size(); ++j) {
    if (std::abs(shift[j] * factor[j]) > spread[j]) heavy.push_back(static_cast<std::int32_t>(j));
  }
}

template <class Scalar>
void Standardized::load(Range rows, Range cols, const Panels<Scalar>& out) const {
  const bool by_rows = table.by_rows(), turn = by_rows == flipped;
  const auto loader = !map      ? (turn ? load_squares<Scalar, true, true, false>
                                        : load_squares<Scalar, true, false, false>)
                      : by_rows ? (turn ? load_squares<Scalar, true, true, true>
                                        : load_squares<Scalar, true, false, true>)
                                : (turn ? load_squares<Scalar, false, true, true>
                                        : load_squares<Scalar, false, false, true>);
  loader(*this, turn ? cols : rows, turn ? rows : cols, out, {});
  if (root_weights) apply_weights(*this, rows, cols, out);
}

template void Standardized::load(Range, Range, const Panels<double>&) const;
template void Standardized::load(Range, Range, const Panels<float>&) const;

template <class Scalar>
void Standardized::tally(Range rows, Range cols, const Tally<Scalar>& totals,
                         const Panels<Scalar>& out) const {
  const bool by_rows = table.by_rows(), turn = by_rows == flipped;
  const auto loader = !out.data ? (by_rows ? load_squares<Scalar, true, false, true, Use::tally>
                                           : load_squares<Scalar, false, true, true, Use::tally>)
                      : by_rows ? (turn ? load_squares<Scalar, true, true, true, Use::both>
                                        : load_squares<Scalar, true, false, true, Use::both>)
                                : (turn ? load_squares<Scalar, false, true, true, Use::both>
                                        : load_squares<Scalar, false, false, true, Use::both>);
  std::fill_n(totals.sums, Tally<Scalar>::size((flipped ? rows : cols).size()), Scalar(0));
  loader(*this, turn ? cols : rows, turn ? rows : cols, out, totals);
}

template void Standardized::tally(Range, Range, const Tally<double>&, const Panels<double>&) const;
template void Standardized::tally(Range, Range, const Tally<float>&, const Panels<float>&) const;

void Standardized::read(Range rows, MatrixSpan out) const {
  constexpr Index kRows = 64, kCols = 256;
  thread_local Buffer<double> buffer;
  const Index width = round_up(std::min(cols(), kCols), kLanes<double>);
  const Panels<double> block{buffer.reserve(kRows * width), width, kRows * width};
  for (Index i = rows.begin; i < rows.end; i += kRows) {
    for (Index j = 0; j < cols(); j += kCols) {
      const Range down{i, std::min(i + kRows, rows.end)}, across{j, std::min(j + kCols, cols())};
      load(down, across, block);
      out.block(i - rows.begin, j, down.size(), across.size()) =
          Eigen::Map<const Matrix>(block.data, down.size(), width).leftCols(across.size());
    }
  }
}

}  // namespace eigenpca
