#include "core/products/sparse.hpp"

#include <numeric>

#include "core/base/threads.hpp"
#include "core/data/sparse_reader.hpp"

namespace eigenpca {
namespace {

// Runs whose work dwarfs the clearing and adding of their own p sums.
Runs summing_runs(const Standardized& z, double flops_per_entry) {
  const double entries = z.table.stored() + z.rows();
  const Index least = static_cast<Index>(16.0 * z.cols() * z.rows() / entries) + 1;
  return Runs(z.rows(), least, entries * flops_per_entry);
}

// sums = row * B, for the first Packets packets of each row of B.
template <int Packets>
EIGEN_ALWAYS_INLINE void gather(const SparseRow& row, const double* b, Index stride,
                                Packet<double> (&sums)[Packets]) {
  Packet<double> odd[Packets];
  for (int j = 0; j < Packets; ++j) sums[j] = odd[j] = broadcast(0.0);
  const auto add = [&](Index e, Packet<double>(&to)[Packets]) INLINE_LAMBDA {
    const double* from = b + row.columns[e] * stride;
    for (int j = 0; j < Packets; ++j) {
      to[j] = simd::pmadd(broadcast(row.values[e]), load(from + j * kLanes<double>), to[j]);
    }
  };
  Index e = 0;
  for (; e + 2 <= row.size; e += 2) add(e, sums), add(e + 1, odd);
  if (e < row.size) add(e, sums);
  for (int j = 0; j < Packets; ++j) sums[j] = simd::padd(sums[j], odd[j]);
}

// Some rows of Y, with each column's entries listed too.
struct IndexedRows {
  struct Entry {
    Index row_start, position;
  };

  void read(SparseReader& reader, Range rows, Index cols) {
    columns.clear(), values.clear(), row_starts.assign(1, 0);
    for (Index i = rows.begin; i < rows.end; ++i) {
      const SparseRow row = reader.shifted(i);
      columns.insert(columns.end(), row.columns, row.columns + row.size);
      values.insert(values.end(), row.values, row.values + row.size);
      row_starts.push_back(static_cast<Index>(columns.size()));
    }
    column_starts.assign(cols + 2, 0);
    for (const auto j : columns) ++column_starts[j + 2];
    std::partial_sum(column_starts.begin(), column_starts.end(), column_starts.begin());
    entries.resize(columns.size());
    for (Index i = 0; i < rows.size(); ++i) {
      for (Index e = row_starts[i]; e < row_starts[i + 1]; ++e) {
        entries[column_starts[columns[e] + 1]++] = {row_starts[i], e};
      }
    }
  }

  // Adds row j of the lower triangle of Y'Y to `out`, and returns the sum of column j.
  double add_cross_row(Index j, double* __restrict out) const {
    double sum = 0;
    for (Index at = column_starts[j]; at < column_starts[j + 1]; ++at) {
      const auto [start, position] = entries[at];
      const double value = values[position];
      sum += value;
      for (Index e = start; e <= position; ++e) out[columns[e]] += value * values[e];
    }
    return sum;
  }

  std::vector<std::int32_t> columns;
  std::vector<double> values;
  std::vector<Index> row_starts, column_starts;
  std::vector<Entry> entries;
};

}  // namespace

void sparse_column_sums(const Standardized& z, ColumnSums& out) {
  enum { kSum, kSquares, kNonzero, kCount };
  const ColumnMap& map = *z.map;
  Matrix totals;
  reduce_runs(
      summing_runs(z, 100), z.threads, totals,
      [&](Index begin, Index end, Matrix& part) {
        part.setZero(z.cols(), 4);
        SparseReader reader(z);
        for (Index i = begin; i < end; ++i) {
          const SparseRow row = reader.stored(i);
          for (Index e = 0; e < row.size; ++e) {
            const Index j = row.columns[e];
            const double value = row.values[e] * map.gain[j] - map.shift[j];
            part.row(j).head<4>() += Eigen::RowVector4d(value, value * value, std::abs(value), 1);
          }
        }
      },
      [](Matrix& total, const Matrix& part) { total += part; });
  const Vector zeros = static_cast<double>(z.rows()) - totals.col(kCount).array();
  out.sums = totals.col(kSum).array() - zeros * map.shift;
  out.squares = totals.col(kSquares).array() + zeros * map.shift * map.shift;
  out.nonzero = totals.col(kNonzero).array() + zeros * map.shift.abs();
}

void sparse_cross_product(const Standardized& z, Symmetric& out) {
  const Index n = z.rows(), p = z.cols();
  const double per_row = z.table.stored() / n + 1;
  const Index height = std::clamp<Index>(static_cast<Index>(4e5 / per_row), 64, 4096);
  out.set_zero(p);
  Vector sums = Vector::Zero(p);
  SparseReader reader(z);
  IndexedRows block;
  for (Index top = 0; top < n; top += height) {
    block.read(reader, {top, std::min(top + height, n)}, p);
    const Runs runs(p, 1, 12 * per_row * block.values.size());
    for_runs(runs, z.threads, [&](Index begin, Index end) {
      Vector own(p);
      for (Index j = p - begin - 1; j >= p - end; --j) {  // longest rows first
        // A well-filled column sums its block apart, so that rounding errors do not pile up.
        const bool apart = block.column_starts[j + 1] - block.column_starts[j] >= 32;
        if (apart) own.head(j + 1).setZero();
        sums[j] += block.add_cross_row(j, apart ? own.data() : out.row(j));
        if (apart) out.lower(j) += own.head(j + 1);
      }
    });
    poll_interrupt();
  }
  // Y'Y - s m' - m s' + n m m', where s holds the sums of Y.
  const Vector center = implicit_center(*z.map), excess = sums - n * center;
  for (Index i = 0; i < p; ++i) {
    out.lower(i) -= sums[i] * center.head(i + 1) + center[i] * excess.head(i + 1);
  }
  out.rescale(z.map->factor);
}

void sparse_multiply(const Standardized& z, const Packed& b, Callback<const ProductBlock&> use,
                     Range all) {
  constexpr Index kHeight = 64;
  const Panels<double> right = b.panels<double>();
  const Index p = z.cols(), stride = round_up(b.cols(), kLanes<double>);
  const auto times_b = [&](const SparseRow& row, const double* offset, double* out) {
    for (Index j = 0; j < stride; j += right.width) {
      with_count<3>(std::min(right.width, stride - j) / kLanes<double>, [&](auto count) {
        Packet<double> sums[decltype(count)::value];
        gather(row, right.panel(j / right.width), right.width, sums);
        for (Index q = 0, at = j; q < count; ++q, at += kLanes<double>) {
          store(out + at, simd::psub(sums[q], load(offset + at)));
        }
      });
    }
  };
  const Vector center = implicit_center(*z.map) * z.map->factor;
  const double center_squares = center.square().sum();
  std::vector<std::int32_t> every_column(p);
  std::iota(every_column.begin(), every_column.end(), 0);
  Vector offset = Vector::Zero(stride);
  times_b({every_column.data(), center.data(), p}, offset.data(), offset.data());

  const double work = (z.table.entries(all).size() + all.size()) * (8.0 * stride + 50);
  for_runs(Runs(all.size(), kHeight, work), z.threads, [&](Index begin, Index end) {
    SparseReader reader(z);
    Buffer<double> scaled;
    Vector values(kHeight * stride), squares(kHeight);
    for (Index top = all.begin + begin; top < all.begin + end; top += kHeight) {
      const ProductBlock block{
          {top, std::min(top + kHeight, all.begin + end)}, values.data(), stride, squares.data()};
      for (Index i = top; i < block.rows.end; ++i) {
        const SparseRow row = reader.shifted(i);
        double *entries = scaled.reserve(row.size), length = center_squares;
        for (Index e = 0; e < row.size; ++e) {
          entries[e] = row.values[e] * z.map->factor[row.columns[e]];
          length += entries[e] * (entries[e] - 2 * center[row.columns[e]]);
        }
        // Zero marks a length lost to cancellation: the caller then measures that row itself.
        squares[i - top] = length > 1e-4 * center_squares ? length : 0;
        times_b({row.columns, entries, row.size}, offset.data(), block.row(i));
      }
      use(block);
    }
  });
}

Matrix sparse_normal_product(const Standardized& z, const MatrixView& v) {
  constexpr int kWidth = 8, kPackets = kWidth / kLanes<double>;  // one cache line for each column
  using Narrow = Eigen::Matrix<double, Eigen::Dynamic, kWidth, Eigen::RowMajor>;
  struct Sums {  // Y't, then a last row with the sum of t
    Buffer<double> cells;
  };
  const Index p = z.cols();
  const Eigen::VectorXd center = implicit_center(*z.map);
  const auto factors = z.map->factor.matrix().asDiagonal();
  Buffer<double> buffer;
  Eigen::Map<Narrow> scaled(buffer.reserve(p * kWidth), p, kWidth);
  const auto view = [&](Sums& sums) {
    return Eigen::Map<Narrow>(sums.cells.reserve((p + 1) * kWidth), p + 1, kWidth);
  };

  Matrix out(p, v.cols());
  for (Index left = 0; left < v.cols(); left += kWidth) {
    const Index count = std::min<Index>(kWidth, v.cols() - left);
    scaled.setZero();
    scaled.leftCols(count) = factors * v.middleCols(left, count);
    const Eigen::Matrix<double, 1, kWidth> offset = center.transpose().lazyProduct(scaled);
    Sums total;
    reduce_runs(
        summing_runs(z, 100), z.threads, total,
        [&](Index begin, Index end, Sums& part) {
          double* const sums = view(part).setZero().data();
          SparseReader reader(z);
          for (Index i = begin; i < end; ++i) {
            const SparseRow row = reader.shifted(i);
            Packet<double> t[kPackets];
            gather(row, scaled.data(), kWidth, t);
            const auto scatter = [&](Index column, double value) INLINE_LAMBDA {
              for (int j = 0; j < kPackets; ++j) {
                double* to = sums + column * kWidth + j * kLanes<double>;
                store(to, simd::pmadd(broadcast(value), t[j], load(to)));
              }
            };
            for (int j = 0; j < kPackets; ++j) {
              t[j] = simd::psub(t[j], load(offset.data() + j * kLanes<double>));
            }
            for (Index e = 0; e < row.size; ++e) scatter(row.columns[e], row.values[e]);
            scatter(p, 1);
          }
        },
        [&](Sums& sum, Sums& part) { view(sum) += view(part); });
    scaled = view(total).topRows(p) - center.lazyProduct(view(total).row(p));
    out.middleCols(left, count) = factors * scaled.leftCols(count);
  }
  return out;
}

}  // namespace eigenpca
