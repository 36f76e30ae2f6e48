// A sparse Z, split as (Y - 1 m') F. Y is as sparse as the table but for its heavy columns, which
// are shifted entry by entry. What is left of each centre, m, is no larger than the column's
// spread, so products can subtract it afterwards without cancellation. F holds the factors.
#pragma once

#include "core/data/standardized.hpp"

namespace eigenpca {

struct SparseRow {
  const std::int32_t* columns;
  const double* values;
  Index size;
};

inline Vector implicit_center(const ColumnMap& map) {
  Vector center = map.shift + map.remainder;
  for (const auto j : map.heavy) center[j] = map.remainder[j];
  return center;
}

// Yields rows, each valid until the next call. One reader serves one thread.
class SparseReader {
 public:
  explicit SparseReader(const Standardized& z)
      : z_(z), as_stored_(z.map->heavy.empty() && (z.map->gain == 1).all()) {}

  // A row of the table itself.
  SparseRow stored(Index row) {
    const Range entries = z_.table.entries({row, row + 1});
    const SparseRows& rows = *z_.table.sparse();
    const Index size = entries.size();
    return {rows.columns.read(entries.begin, size, columns_[0].reserve(size)),
            rows.values.read(entries.begin, size, values_[0].reserve(size)), size};
  }

  // A row of Y.
  SparseRow shifted(Index row) {
    const SparseRow in = stored(row);
    if (as_stored_) return in;
    const ColumnMap& map = *z_.map;
    const Index most = in.size + static_cast<Index>(map.heavy.size());
    std::int32_t* columns = columns_[1].reserve(most);
    double* values = values_[1].reserve(most);
    Index size = 0, e = 0;
    const auto copy_before = [&](Index column) {
      for (; e < in.size && in.columns[e] < column; ++e, ++size) {
        columns[size] = in.columns[e];
        values[size] = in.values[e] * map.gain[in.columns[e]];
      }
    };
    for (const auto j : map.heavy) {
      copy_before(j);
      const double value = e < in.size && in.columns[e] == j ? in.values[e++] : 0;
      columns[size] = j;
      values[size++] = value * map.gain[j] - map.shift[j];
    }
    copy_before(z_.cols());
    return {columns, values, size};
  }

 private:
  const Standardized& z_;
  const bool as_stored_;
  Buffer<std::int32_t> columns_[2];
  Buffer<double> values_[2];
};

}  // namespace eigenpca
