#include "core/model/scaling.hpp"

namespace eigenpca {

void Scaling::apply(Moments& moments, bool with_scatter, Statistic scale,
                    const double* column_weights, double divisor, double epsilon) {
  ColumnMap& map = moments.map;
  const Index p = map.gain.size();
  columns.resize(kColumnRows, p);
  Vector& sd = map.factor;  // borrowed until the factors are known
  sd = (moments.squares * (1 / divisor)).sqrt();
  for (Index j = 0; j < p; ++j) {
    const auto [center, remainder] = two_sum(map.shift[j], map.remainder[j]);
    const double mean = std::abs(center + moments.drift[j]), back = 1 / map.gain[j];
    const double variance = moments.squares[j] / moments.weight - square(moments.drift[j]);
    const double rms = mean > 1e150 || mean < 1e-150
                           ? mean + std::sqrt(std::max(variance, 0.0))
                           : std::sqrt(mean * mean + std::max(variance, 0.0));
    if (scale.estimated && sd[j] <= 4 * epsilon * rms) throw Fault(Fault::constant, 0, j);

    const double divide = scale.estimated ? sd[j] * back : scale.given ? scale.given[j] : 1;
    const double stretch = column_weights ? std::sqrt(column_weights[j]) : 1;
    const double to_model = (scale.estimated ? 1 / sd[j] : back / divide) * stretch;
    columns(kCenter, j) = center * back;
    columns(kRemainder, j) = remainder * back;
    columns(kScale, j) = divide / stretch;
    columns(kSpread, j) = scale.estimated ? stretch : sd[j] * to_model;
    columns(kRounding, j) = epsilon * rms * to_model;
    if (!std::isfinite(columns(kSpread, j) * p + columns(kRounding, j)) ||
        !std::isfinite(columns(kScale, j))) {
      throw Fault(Fault::overflow, 0, j);
    }
  }
  const double to_units = normalizer(columns.row(kSpread).maxCoeff());
  unit = 1 / to_units;
  spread = columns.row(kSpread).transpose() * to_units;
  noise = null_noise(spread, columns.row(kRounding).transpose().array() * to_units).min(1e100);
  map.factor = (sd > 0).select(spread / (sd * std::sqrt(divisor)), 0);
  map.seal(moments.single);
  if (with_scatter) moments.scatter.rescale(map.factor);
}

}  // namespace eigenpca
