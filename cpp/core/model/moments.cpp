#include "core/model/moments.hpp"

#include "core/base/threads.hpp"
#include "core/data/scan.hpp"

namespace eigenpca {

// About sqrt(n) rows, in short runs spread over the table: then not even a lone outlier among them
// puts the shift far from the mean. Differences from one row keep a constant column exact.
void Moments::shift_by_sample(const Standardized& z) {
  constexpr Index kRun = 8;
  const Table& table = z.table;
  const Index n = table.rows(), p = table.cols();
  const Index runs = std::max<Index>(n > 2 * kRun ? 2 : 1, std::sqrt(n) / kRun);
  const Index length = runs == 1 ? n : kRun, spacing = n / runs;
  line_.resize(std::max(p, 4 * kRun));
  const double* roots = z.root_weights;
  const Index anchor = roots ? std::max_element(roots, roots + n) - roots : 0;
  const auto weight_of = [&](Index row) { return roots ? square(roots[row]) : 1; };
  const auto for_sample = [&](const auto& use) {
    for (Index run = 0; run < runs; ++run) use(Range{run * spacing, run * spacing + length});
  };
  double sampled = roots ? weight_of(anchor) : 0;
  for_sample([&](Range rows) {
    for (Index row = rows.begin; row < rows.end; ++row) sampled += weight_of(row);
  });

  Vector& total = map.remainder;
  if (table.by_rows()) {
    const auto gained = [&](Index row) {
      return Eigen::Map<const Vector>(table.read(row, {0, p}, line_.data()), p) * map.gain;
    };
    map.shift = gained(anchor);
    for_sample([&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row)
        total += weight_of(row) * (gained(row) - map.shift);
    });
  } else {
    for (Index j = 0; j < p; ++j) {
      const double gain = map.gain[j];
      const double shift = map.shift[j] = *table.read(j, {anchor, anchor + 1}, line_.data()) * gain;
      for_sample([&](Range rows) {
        const double* cells = table.read(j, rows, line_.data());
        double sum = 0;
        for (Index i = 0; i < length; ++i)
          sum += weight_of(rows.begin + i) * (cells[i] * gain - shift);
        total[j] += sum;
      });
    }
  }
  map.shift += total * (1 / sampled);
  total.setZero();
}

// Whether no square overflowed, and none that matters underflowed.
bool Moments::in_range(bool in_single) const {
  const double low = (in_single ? 1e-24 : 1e-200) * weight, high = in_single ? 1e36 : 1e250;
  for (Index j = 0; j < sums_.squares.size(); ++j) {
    const double value = sums_.squares[j];
    if (!(value < high) || (value < low && sums_.nonzero[j] != 0)) return false;
  }
  return true;
}

void Moments::rescale_columns(const Standardized& z, Statistic center) {
  require_finite(z.table);
  const Vector largest = largest_magnitudes(z.table);
  for (Index j = 0; j < largest.size(); ++j) {
    const double magnitude = std::max(largest[j], center.given ? std::abs(center.given[j]) : 0);
    map.gain[j] = magnitude > 0 ? normalizer(magnitude) : 1;
  }
}

void Moments::remove_drift(bool from_scatter) {
  squares = (squares - drift * sums_.sums).max(0);
  if (from_scatter) scatter.add_outer(-weight, drift);
  map.remainder += drift;
  drift.setZero();
}

// False if that cancels too much: of the whole, or of a row that lies near the centre.
bool Moments::center_rows() const {
  auto cells = scatter.view();
  const auto lengths = cells.diagonal();
  const double before = lengths.sum(), longest = lengths.maxCoeff();
  scatter.center();
  return 1.5 * lengths.sum() >= before && lengths.minCoeff() >= 1e-6 * longest;
}

void Moments::take_sums(const Standardized& z, bool with_scatter) {
  if (z.single) map.factor.setConstant(kIrregular);
  map.seal(z.single);
  poll_interrupt();
  with_scatter ? cross_product(z, scatter, &sums_) : column_sums(z, sums_);
  if (!z.single) return;
  map.factor.setConstant(1 / kIrregular);
  sums_.sums *= map.factor, sums_.squares *= map.factor.square();
  if (with_scatter) scatter.rescale(map.factor);
  map.factor.setOnes();
}

bool Moments::extend(const Moments& core, const CrossSums& before, const CrossSums& after,
                     Index count, Statistic center) {
  weight = core.weight + count;
  sums_.sums = core.drift * core.weight + before.sums.sums + after.sums.sums;
  sums_.squares = core.squares + before.sums.squares + after.sums.squares;
  sums_.nonzero = core.squares + before.sums.nonzero + after.sums.nonzero;
  if (!in_range(false)) return false;
  map.gain = core.map.gain, map.shift = core.map.shift, map.remainder = core.map.remainder;
  scatter.assign(core.scatter.view());
  scatter.add(before.cross), scatter.add(after.cross);
  single = of_rows = false;
  squares = sums_.squares;
  drift = sums_.sums * (1 / weight);
  if (center.estimated) remove_drift(true);
  return true;
}

void Moments::measure(Standardized z, Statistic center, bool with_scatter) {
  of_rows = std::exchange(z.flipped, false);
  const Index p = z.cols();
  weight =
      z.root_weights ? Eigen::Map<const Vector>(z.root_weights, z.rows()).square().sum() : z.rows();
  map.set_identity(p);
  z.map = &map;
  const bool fused = with_scatter && !z.sparse() && !of_rows;
  // Without a scatter matrix to spoil, one row of a short table is a close enough shift.
  const bool short_and_plain =
      !fused && !of_rows && !z.root_weights && z.rows() <= (z.single ? 16 : 1000);
  const auto start = [&] {
    if (center.given) map.shift = Eigen::Map<const Vector>(center.given, p) * map.gain;
    if (!center.estimated || z.sparse()) return;
    if (!short_and_plain) return shift_by_sample(z);
    Standardized{z.table}.read({0, 1}, Eigen::Map<Matrix>(map.shift.data(), 1, p));
    map.shift *= map.gain;
  };
  start();

  bool rescaled = false;
  for (int attempt = 0;; ++attempt) {
    if (z.single && center.estimated) map.shift = map.shift.cast<float>().cast<double>();
    poll_interrupt();
    take_sums(of_rows ? z.transposed() : z, fused || of_rows);
    if (!in_range(z.single) && !rescaled) {
      rescale_columns(z, center);
      z.single = of_rows = false, rescaled = true;
      start();
      continue;
    }
    drift = sums_.sums * (1 / weight);
    // A shift far from the mean would cancel digits: go again from the mean just found.
    const double allowed = short_and_plain && !z.sparse() ? 1 : z.single ? 0.5 : 0.9;
    if (!center.estimated || attempt > 4 || (drift * sums_.sums <= allowed * sums_.squares).all()) {
      break;
    }
    map.shift += drift;
  }
  if (!sums_.squares.allFinite()) throw Fault(Fault::overflow);

  poll_interrupt();
  single = z.single;
  squares = sums_.squares;
  if (center.estimated && of_rows) of_rows = center_rows();
  if (center.estimated) remove_drift(fused);
  if (center.estimated && !fused) {
    // Later passes subtract the shift first, so move it as near the mean as it can be.
    line_ = map.shift + map.remainder;
    map.remainder -= line_ - map.shift;
    map.shift.swap(line_);
  }
  if (z.sparse()) {
    map.find_heavy((squares / weight).sqrt());
    if (with_scatter) cross_product(z, scatter);
  }
}

}  // namespace eigenpca
