#include "core/jobs/summary.hpp"

#include "core/factor/triangular.hpp"
#include "core/solvers/precision.hpp"
#include "core/solvers/refine.hpp"

namespace eigenpca {
namespace {

auto row(const Summary& summary, Summary::Row which) {
  return summary.columns.row(which).transpose().array();
}

Symmetric scatter_of(const Summary& summary, int threads) {
  Symmetric scatter;
  if (summary.form == Summary::factor) {
    cross_product(Standardized::plain(summary.matrix, threads), scatter);
  } else {
    scatter.assign(summary.matrix);
  }
  return scatter;
}

Matrix factor_of(const Summary& summary, int threads) {
  if (summary.form == Summary::factor) return summary.matrix;
  return any_factor(scatter_of(summary, threads), threads);
}

// Keeps `scatter` if that loses nothing. In float64 it is always exact enough for float32 data.
bool keep_scatter(const Symmetric& scatter, Summary& summary) {
  if (!summary.single && !is_safe(scatter)) return false;
  summary.form =
      summary.single && is_safe_in_single(scatter) ? Summary::mild_scatter : Summary::scatter;
  summary.matrix = scatter.view().triangularView<Eigen::Lower>();
  return true;
}

// `factor_of_b` is called only if the sum of the scatters is unsafe.
template <class F>
Summary combine(const Summary& a, const Summary& b, Symmetric scatter, const F& factor_of_b,
                int threads) {
  const Index p = a.columns.cols();
  Summary sum{a.weight + b.weight, a.rows + b.rows,           a.single || b.single,
              Summary::factor,     Matrix(Summary::kRows, p), {}};
  const Vector gain = row(a, Summary::kGain).min(row(b, Summary::kGain));
  const Vector to_a = gain / row(a, Summary::kGain), to_b = gain / row(b, Summary::kGain);
  const Vector shift = row(a, Summary::kShift) * to_a;
  const Vector remainder = row(a, Summary::kMeanRemainder) * to_a;
  const Vector other_shift = row(b, Summary::kShift) * to_b;
  const Vector other_remainder = row(b, Summary::kMeanRemainder) * to_b;
  const Vector apart = (other_shift - shift) + (other_remainder - remainder);
  // Moving from the heavier mean keeps the step, and so its rounding error, small.
  const bool from_a = a.weight >= b.weight;
  const Vector& start = from_a ? shift : other_shift;
  const Vector step = (from_a ? remainder : other_remainder) +
                      apart * ((from_a ? b.weight : -a.weight) / sum.weight);
  for (Index j = 0; j < p; ++j) {
    const auto [rounded, lost] = two_sum(start[j], step[j]);
    sum.columns.col(j) << gain[j], rounded, lost;
  }

  const double link = a.weight / sum.weight * b.weight;
  const Symmetric first = scatter_of(a, threads);
  first.rescale(to_a), scatter.rescale(to_b);
  scatter.add(first), scatter.add_outer(link, apart);
  if (keep_scatter(scatter, sum)) return sum;

  const Matrix top = factor_of(a, threads), middle = factor_of_b();
  Matrix stacked(top.rows() + middle.rows() + 1, p);
  stacked << top * to_a.matrix().asDiagonal(), middle * to_b.matrix().asDiagonal(),
      std::sqrt(link) * apart.matrix().transpose();
  sum.matrix = qr_factor(stacked);
  return sum;
}

Summary absorb_in(const Summary* before, Standardized z) {
  const Index p = z.cols();
  Moments moments;
  moments.measure(z, {true, nullptr}, true);
  ColumnMap& map = moments.map;
  const Index rows =
      z.root_weights ? (Eigen::Map<const Vector>(z.root_weights, z.rows()) > 0).count() : z.rows();
  Summary chunk{
      moments.weight, rows, z.table.single(), Summary::factor, Matrix(Summary::kRows, p), {}};
  // Bring every column near 1, so that no later merge can overflow.
  for (Index j = 0; j < p; ++j) {
    const double size =
        std::abs(map.shift[j] + map.remainder[j]) + std::sqrt(moments.squares[j] / moments.weight);
    const double gain = normalizer(size / map.gain[j]), change = size > 0 ? gain / map.gain[j] : 0;
    chunk.columns.col(j) << gain, map.shift[j] * change, map.remainder[j] * change;
    map.factor[j] = change;
  }
  moments.scatter.rescale(map.factor);
  const auto factor = [&] {
    map.seal(false);
    z.map = &map;
    return accurate_factor(z.in_double(), moments.scatter);
  };
  if (!before) {
    if (!keep_scatter(moments.scatter, chunk)) chunk.matrix = factor();
    return chunk;
  }
  Symmetric copy;
  copy.assign(moments.scatter.view());
  return combine(*before, chunk, std::move(copy), factor, z.threads);
}

}  // namespace

Summary absorb(const Summary* before, const Table& table, const double* root_weights, int threads) {
  const bool single = before && before->form == Summary::mild_scatter && table.single() &&
                      !table.sparse() && table.rows() >= 1024 && !rounds_one_way({table});
  const Standardized z{table, nullptr, root_weights, single, false, threads};
  Summary sum = absorb_in(before, z);
  return !single || sum.form == Summary::mild_scatter ? sum : absorb_in(before, z.in_double());
}

Summary merge(const Summary& a, const Summary& b, int threads) {
  return combine(a, b, scatter_of(b, threads), [&] { return factor_of(b, threads); }, threads);
}

void fit_summary(const Summary& summary, const Options& options, Model& model) {
  if (summary.weight <= options.ddof) throw Fault(Fault::too_few_rows, 0, 0, summary.rows);
  const Index p = summary.columns.cols();
  Fitter fitter;
  Moments& moments = fitter.moments;
  ColumnMap& map = moments.map;
  map.set_identity(p);
  map.gain = row(summary, Summary::kGain);
  if (options.center.given) {
    const Eigen::Map<const Vector> given(options.center.given, p);
    map.gain = map.gain.min(given.abs().unaryExpr(&normalizer));
    map.shift = given * map.gain;
  }
  const Vector change = map.gain / row(summary, Summary::kGain);
  moments.drift = (row(summary, Summary::kShift) * change - map.shift) +
                  row(summary, Summary::kMeanRemainder) * change;
  if (options.center.estimated) {
    map.shift = row(summary, Summary::kShift),
    map.remainder = row(summary, Summary::kMeanRemainder);
    moments.drift.setZero();
  }

  // The factor stands in for the table, with one more row for the mean's distance from the centre.
  const Matrix known = factor_of(summary, options.threads);
  Matrix factor = Matrix::Zero(std::max(known.rows(), p) + 1, p);
  factor.topRows(known.rows()) = known * change.matrix().asDiagonal();
  factor.bottomRows(1) = std::sqrt(summary.weight) * moments.drift.matrix().transpose();
  moments.weight = summary.weight;
  moments.squares = factor.colwise().squaredNorm();
  const double rows = std::clamp<double>(std::ceil(summary.weight - 1e-9), summary.rows, 1e15);
  fitter.fit_factor(Table(factor), static_cast<Index>(rows), summary.single, options, model);
}

}  // namespace eigenpca
