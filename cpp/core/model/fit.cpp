#include "core/model/fit.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {

void Fitter::fit(const Table& table, const Options& options, Model& model) {
  if (table.rows() <= options.ddof) throw Fault(Fault::too_few_rows, 0, 0, table.rows());
  const Route route =
      choose_route(table, options.method, options.cut, options.scale.estimated, options.scores);
  const bool plain = !options.scale.estimated && !options.scale.given && !options.column_weights &&
                     !options.root_weights;
  const bool gram = plain && route.wants_gram(table);
  const Standardized z{table, nullptr, options.root_weights, route.single, gram, options.threads};
  moments.measure(z, options.center, route.wants_cross(table));
  fit_measured(table, route, options, model);
}

void Fitter::fit_measured(const Table& table, const Options& options, Model& model) {
  fit_measured(table, {Method::eigen, false, false}, options, model);
}

void Fitter::fit_measured(const Table& table, const Route& route, const Options& options,
                          Model& model) {
  const bool with_scatter = route.wants_cross(table);
  poll_interrupt();
  standardize(with_scatter, table.single(), options);
  poll_interrupt();
  const Standardized z{table,          &moments.map, options.root_weights,
                       moments.single, false,        options.threads};
  solve(z, route, table.rows(), with_scatter || moments.of_rows ? &moments.scatter : nullptr,
        options, model);
}

void Fitter::fit_factor(const Table& factor, Index rows, bool single, const Options& options,
                        Model& model) {
  standardize(false, single, options);
  ColumnMap map;
  map.set_identity(factor.cols());
  map.factor = moments.map.factor;
  map.seal(false);
  const Route route = choose_route(factor, Method::eigen, options.cut, false, false);
  solve({factor, &map, nullptr, false, false, options.threads}, route, rows, nullptr, options,
        model);
}

void Fitter::standardize(bool with_scatter, bool single, const Options& options) {
  largest_ = single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  scaling_.apply(moments, with_scatter, options.scale, options.column_weights,
                 moments.weight - options.ddof, single ? kSingleEpsilon : kEpsilon);
}

void Fitter::solve(const Standardized& z, const Route& route, Index rows, const Symmetric* cross,
                   const Options& options, Model& model) {
  const Index p = z.cols(), components = std::min(rows, p);
  const Index possible = std::min(rows - options.center.estimated, p);
  // A small table's printed spectrum shows seven digits of even its least component.
  const bool small = static_cast<double>(rows) * p * components <= 2e5;
  Cut cut = options.cut;
  cut.rank = std::min(cut.rank, components);
  const Problem problem{z, scaling_.spread, scaling_.noise, components, possible, cut, small};
  model.method = solver_.solve(problem, route, cross, axes_);

  find_signs(axes_.vectors, options.signs, options.threads, signs_, axes_.extremes);
  apply_signs(axes_.vectors, signs_, options.threads);
  model.divisor = moments.weight - options.ddof;
  if (options.scores && solver_.known_scores(problem, axes_, model.scores, model.dist)) {
    const double length = std::sqrt(model.divisor) * scaling_.unit;
    model.scores *= length, model.dist *= length;
    apply_signs(model.scores, signs_, options.threads);
  } else {
    model.scores.resize(0, 0);
  }
  model.rotation.swap(axes_.vectors);
  model.columns.swap(scaling_.columns);
  model.sdev = axes_.values * scaling_.unit;
  if (model.sdev[0] > largest_) throw Fault(Fault::overflow);
  model.total_sdev = std::sqrt(problem.total()) * scaling_.unit;
}

}  // namespace eigenpca
