#include "core/data/scan.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

// Calls visit(row, column, value) for each stored cell of the stretches of lines that are wanted.
template <class Wanted, class Visit>
void scan(const Table& table, const Wanted& wanted, const Visit& visit) {
  constexpr Index kStripe = 4096;
  Vector scratch(kStripe);
  const SparseRows* sparse = table.sparse();
  const bool by_rows = table.by_rows();
  for (Index line = 0; line < (by_rows ? table.rows() : table.cols()); ++line) {
    const Range all =
        sparse ? table.entries({line, line + 1}) : Range{0, by_rows ? table.cols() : table.rows()};
    for (Index first = all.begin; first < all.end; first += kStripe) {
      const Range part{first, std::min(first + kStripe, all.end)};
      const double* cells = sparse ? sparse->values.read(first, part.size(), scratch.data())
                                   : table.read(line, part, scratch.data());
      if (!by_rows || line % 256 == 0) poll_interrupt();
      if (!wanted(Eigen::Map<const Vector>(cells, part.size()))) continue;
      for (Index i = first; i < part.end; ++i) {
        const Index along = sparse ? sparse->columns.integer(i) : i;
        visit(by_rows ? line : along, by_rows ? along : line, cells[i - first]);
      }
    }
  }
}

}  // namespace

void require_finite(const Table& table) {
  Fault fault(Fault::nonfinite, table.rows());
  scan(
      table, [](const auto& cells) { return !std::isfinite(cells.sum()); },
      [&](Index row, Index column, double value) {
        if (std::isfinite(value)) return;
        ++fault.count;
        if (std::pair(row, column) < std::pair(fault.row, fault.column)) {
          fault.row = row, fault.column = column;
        }
      });
  if (fault.count > 0) throw fault;
}

Vector largest_magnitudes(const Table& table) {
  Vector largest = Vector::Zero(table.cols());
  scan(
      table, [](const auto&) { return true; },
      [&](Index, Index column, double value) {
        largest[column] = std::max(largest[column], std::abs(value));
      });
  return largest;
}

}  // namespace eigenpca
