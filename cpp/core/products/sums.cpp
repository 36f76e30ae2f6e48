// Column sums without a cross-product, for the routes that never form Z'Z. One read of the table.
#include "core/base/threads.hpp"
#include "core/products/products.hpp"
#include "core/products/sparse.hpp"

namespace eigenpca {
namespace {

constexpr Index kStripe = 1024;  // cells of a line taken at once

void sum_along_rows(const Standardized& z, Range rows, Range cols, ColumnSums& out) {
  constexpr int kWidth = kLanes<double>, kRows = 4;
  double scratch[kRows][kStripe];
  alignas(64) double sums[kStripe], squares[kStripe], bits[kStripe];
  const Index padded = round_up(cols.size(), kWidth);
  for (double* totals : {sums, squares, bits}) std::fill_n(totals, padded, 0.0);
  const double* gain = z.map->coefficients<double>() + cols.begin;
  const double* minus_shift = gain + z.map->stride();

  for (Index first = rows.begin; first < rows.end; first += kRows) {
    const double* source[kRows];
    Packet<double> weight[kRows];
    for (int i = 0; i < kRows; ++i) {
      const Index row = std::min(first + i, rows.end - 1);
      source[i] = z.table.read(row, cols, scratch[i]);
      weight[i] = broadcast(row < first + i ? 0 : z.root_weights ? z.root_weights[row] : 1.0);
    }
    const auto add = [&](Index j, const auto& fetch) INLINE_LAMBDA {
      auto sum = load(sums + j), sum_of_squares = load(squares + j), any = load(bits + j);
      for (int i = 0; i < kRows; ++i) {
        const auto shifted =
            simd::pmadd(fetch(source[i] + j), load(gain + j), load(minus_shift + j));
        const auto value = simd::pmul(shifted, weight[i]);
        sum = simd::pmadd(value, weight[i], sum);
        sum_of_squares = simd::pmadd(value, value, sum_of_squares);
        any = simd::por(any, value);
      }
      store(sums + j, sum), store(squares + j, sum_of_squares), store(bits + j, any);
    };
    Index j = 0;
    for (; j + kWidth <= cols.size(); j += kWidth)
      add(j, [](const double* at) { return load(at); });
    if (j < cols.size()) add(j, [&](const double* at) { return load_first(at, cols.size() - j); });
  }
  out.add(cols.begin, cols.size(), sums, bits);
  out.squares.segment(cols.begin, cols.size()) += Eigen::Map<Vector>(squares, cols.size());
}

void sum_down_columns(const Standardized& z, Range rows, Range cols, ColumnSums& out) {
  double scratch[kStripe];
  Eigen::Array<double, Eigen::Dynamic, 1, 0, kStripe> values;
  for (Index j = cols.begin; j < cols.end; ++j) {
    const Eigen::Map<const Vector> cells(z.table.read(j, rows, scratch), rows.size());
    values = cells * z.map->gain[j] - z.map->shift[j];
    if (z.root_weights) {
      const Eigen::Map<const Vector> weights(z.root_weights + rows.begin, rows.size());
      values *= weights;
      out.sums[j] += (values * weights).sum();
    } else {
      out.sums[j] += values.sum();
    }
    const double squares = values.square().sum();
    out.squares[j] += squares;
    out.nonzero[j] += squares != 0 || (values != 0).any();
  }
}

}  // namespace

void column_sums(const Standardized& z, ColumnSums& out) {
  if (z.sparse()) return sparse_column_sums(z, out);
  const Index n = z.rows(), p = z.cols();
  const double work = z.table.stored() * kFlopsPerCell;
  const bool by_rows = z.table.by_rows();
  const auto add = [&](Range rows, Range cols, ColumnSums& totals) {
    // Short sums keep rounding errors from piling up.
    const Index height = by_rows ? 256 : kStripe, width = by_rows ? kStripe : 1;
    for (Index j = cols.begin; j < cols.end; j += width) {
      for (Index i = rows.begin; i < rows.end; i += height) {
        (by_rows ? sum_along_rows : sum_down_columns)(z, {i, std::min(i + height, rows.end)},
                                                      {j, std::min(j + width, cols.end)}, totals);
      }
    }
  };
  if (by_rows ? p > 4 * n : p >= 64) {
    out.set_zero(p);
    for_runs(Runs(p, by_rows ? kStripe : 1, work), z.threads,
             [&](Index begin, Index end) { add({0, n}, {begin, end}, out); });
    return;
  }
  reduce_runs(
      Runs(n, 64, work), z.threads, out,
      [&](Index begin, Index end, ColumnSums& part) {
        part.set_zero(p);
        add({begin, end}, {0, p}, part);
      },
      [](ColumnSums& total, const ColumnSums& part) { total.add(part); });
}

}  // namespace eigenpca
