#include "core/model/scaling.hpp"

namespace eigenpca {
namespace {

template <class Flags>
void refuse_any(const Flags& flags, Fault::Kind kind) {
  if (!flags.any()) return;
  Index column = 0;
  while (!flags[column]) ++column;
  throw Fault(kind, 0, column);
}

}  // namespace

void Scaling::apply(Moments& moments, bool with_scatter, Statistic scale,
                    const double* column_weights, double divisor, double epsilon) {
  ColumnMap& map = moments.map;
  const Index p = map.gain.size();
  columns.resize(kColumnRows, p);
  const auto row = [&](ColumnRow which) { return Eigen::Map<Vector>(&columns(which, 0), p); };
  const auto given = [&](const double* values) { return Eigen::Map<const Vector>(values, p); };
  // Borrowed until their own values are known.
  Vector &sd = map.factor, &back = noise, &stretch = spread;
  auto rounding = row(kRounding);

  sd = (moments.squares * (1 / divisor)).sqrt();
  back = map.gain.inverse();
  for (Index j = 0; j < p; ++j) {
    const auto [center, remainder] = two_sum(map.shift[j], map.remainder[j]);
    columns(kCenter, j) = center * back[j], columns(kRemainder, j) = remainder * back[j];
  }
  // The uncentred root mean square, even where the mean's square is out of range.
  const auto mean = (map.shift + map.remainder + moments.drift).abs();
  const auto variance = (moments.squares * (1 / moments.weight) - moments.drift.square()).max(0);
  rounding = epsilon * mean.max((mean.min(1e150).square() + variance).sqrt());

  if (scale.estimated) {
    refuse_any(sd <= 4 * rounding, Fault::constant);
    row(kScale) = sd * back, row(kSpread).setOnes(), rounding /= sd;
  } else {
    row(kScale).setOnes();
    if (scale.given) row(kScale) = given(scale.given), back /= row(kScale);
    row(kSpread) = sd * back, rounding *= back;
  }
  if (column_weights) {
    stretch = given(column_weights).sqrt();
    row(kScale) /= stretch, row(kSpread) *= stretch, rounding *= stretch;
  }
  const auto doubt = (row(kSpread) * p + rounding) * 0 + row(kScale) * 0;  // NaN unless all finite
  if (doubt.sum() != 0) refuse_any(doubt != 0, Fault::overflow);

  const double to_units = normalizer(row(kSpread).maxCoeff()) * (moments.single ? kIrregular : 1);
  unit = 1 / to_units;
  spread = row(kSpread) * to_units;
  noise = null_noise(spread, rounding * to_units).min(1e100);
  map.factor = spread / (sd * std::sqrt(divisor)).max(std::numeric_limits<double>::min());
  map.seal(moments.single);
  if (moments.of_rows) {  // its columns are unscaled, so all have one factor
    moments.scatter.rescale(
        Vector::Constant(moments.scatter.size(), to_units / std::sqrt(divisor)));
  } else if (with_scatter) {
    moments.scatter.rescale(map.factor);
  }
}

}  // namespace eigenpca
