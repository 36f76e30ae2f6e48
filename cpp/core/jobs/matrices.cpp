#include "core/jobs/matrices.hpp"

#include "core/base/threads.hpp"
#include "core/data/scan.hpp"
#include "core/solvers/other_side.hpp"

namespace eigenpca {
namespace {

// A table, centred and perhaps scaled. Column j of Z times `units(j)` is in the caller's units.
struct Prepared {
  Prepared(const Table& table, const Options& options, bool with_scatter, Index first_column = 0)
      : z{table, nullptr, options.root_weights, false, false, options.threads} {
    z.single = with_scatter && table.single() && !table.sparse() && table.stored() > 1e5;
    Scaling scaling;
    try {
      moments.measure(z, options.center, with_scatter);
      divisor = moments.weight - options.ddof;
      scaling.apply(moments, false, options.scale, nullptr, std::max(divisor, 1.0),
                    table.single() ? kSingleEpsilon : kEpsilon);
    } catch (Fault& fault) {
      fault.column += first_column;
      throw;
    }
    units = (scaling.columns.row(kScale).transpose().array() * moments.map.gain).inverse();
    if (options.scale.estimated) units = (std::max(divisor, 1.0) / moments.squares).sqrt();
    moments.map.factor.setOnes();
    moments.map.seal(false);
    z.map = &moments.map, z.single = false;
  }

  Standardized z;
  Moments moments;
  Vector units;
  double divisor;
};

// Writes the covariances of one column with `others`, given their sums of products.
template <class Scalar>
void write_covariances(const double* sums, double factor, const double* others, Index count,
                       bool correlation, Scalar* out) {
  const double limit = correlation ? 1 : std::numeric_limits<double>::infinity();
  for (Index j = 0; j < count; ++j) {
    out[j] = static_cast<Scalar>(std::max(-limit, std::min(limit, sums[j] * factor * others[j])));
  }
}

}  // namespace

void covariance(const Table& x, const Options& options, Output out) {
  constexpr Index kTile = 16;
  const Prepared prepared(x, options, true);
  const Index p = x.cols();
  const bool correlation = options.scale.estimated;
  const Vector units = prepared.units / std::sqrt(prepared.divisor);
  out.visit([&](auto* cells) {
    for_runs(Runs(p, kTile, 2 * kFlopsPerCell * p * p), options.threads,
             [&](Index begin, Index end) {
               for (Index top = begin; top < end; top += kTile) {
                 const Index bottom = std::min(top + kTile, end);
                 for (Index i = top; i < bottom; ++i) {
                   write_covariances(prepared.moments.scatter.row(i), units[i], units.data(), i + 1,
                                     correlation, cells + i * p);
                   if (correlation) cells[i * p + i] = 1;
                 }
                 for (Index j = 0; j < bottom; ++j) {
                   for (Index i = std::max(top, j + 1); i < bottom; ++i)
                     cells[j * p + i] = cells[i * p + j];
                 }
               }
             });
  });
}

void covariance(const Table& x, const Table& y, const Options& options, Output out) {
  const Prepared left(x, options, false), right(y, options, false, x.cols());
  const Index n = x.rows(), p = x.cols(), q = y.cols();
  const Index height = std::max<Index>(256, 8192 / q);
  const bool large = p * q > 1 << 16;
  Matrix total;
  reduce_runs(
      Runs(n, height, n * (2.0 * p * q + kFlopsPerCell * (p + q))), large ? 1 : options.threads,
      total,
      [&](Index begin, Index end, Matrix& part) {
        part.setZero(p, q);
        Matrix block;
        for (Index top = begin; top < end; top += height) {
          const Range rows{top, std::min(top + height, end)};
          block.resize(rows.size(), q);
          right.z.read(rows, block);
          part += multiply(left.z.slice(rows, large ? options.threads : 1).transposed(), block);
        }
      },
      [](Matrix& sum, const Matrix& part) { sum += part; });
  out.visit([&](auto* cells) {
    for (Index i = 0; i < p; ++i) {
      write_covariances(&total(i, 0), left.units[i] / left.divisor, right.units.data(), q,
                        options.scale.estimated, cells + i * q);
    }
  });
}

void standardize(const Table& x, const Options& options, Output out) {
  Prepared prepared(x, options, false);
  prepared.moments.map.factor = prepared.units;
  prepared.moments.map.seal(false);
  const Index p = x.cols(), height = std::clamp<Index>(16384 / p, 8, 256);
  const Runs runs(x.rows(), height, 2 * kFlopsPerCell * x.rows() * p);
  for_runs(runs, options.threads, [&](Index begin, Index end) {
    Matrix block(std::min(height, end - begin), p);
    for (Index top = begin; top < end; top += height) {
      const Range rows{top, std::min(top + height, end)};
      prepared.z.read(rows, block);
      out.write(top * p, block.data(), rows.size() * p);
    }
  });
}

Axes symmetric_axes(const Table& s, SignRule rule, int threads) {
  const Index p = s.cols();
  require_memory(40.0 * p * p, "use a smaller matrix");
  Symmetric matrix;
  matrix.set_zero(p);
  auto cells = matrix.view();
  Standardized{s}.read({0, p}, cells);
  if (!std::isfinite(cells.sum())) require_finite(s);
  const double unit = normalizer(cells.cwiseAbs().maxCoeff());
  const double tolerance = s.single() ? 1e-5 : 1e-10;
  for (Index i = 0; i < p; ++i) {
    for (Index j = 0; j <= i; ++j) {
      const double lower = cells(i, j) * unit, upper = cells(j, i) * unit;
      if (std::abs(lower - upper) > tolerance) throw Fault(Fault::asymmetric, j, i);
      cells(i, j) = (lower + upper) / 2;
    }
  }
  SymmetricEigen eigen;
  Axes axes{eigen.values(matrix, threads) / unit, {}};
  allocate(axes.vectors, p, p);
  eigen.vectors(axes.vectors);
  Vector signs;
  find_signs(axes.vectors, rule, threads, signs);
  apply_signs(axes.vectors, signs, threads);
  return axes;
}

Matrix singular_decomposition(const Table& x, int threads, Axes& axes) {
  Options options;
  options.ddof = 0, options.threads = threads;
  Fitter fitter;
  Model model;
  fitter.fit(x, options, model);
  axes = {model.sdev * normalizer(model.columns.row(kSpread).maxCoeff()),
          std::move(model.rotation)};
  const Standardized z{x, &fitter.moments.map, nullptr, false, false, threads};
  Matrix extremes;
  Matrix left = other_side(z, axes, axes.values.size(), axes.values.size(), extremes);
  axes.values = model.sdev * std::sqrt(model.divisor);
  return left;
}

void reconstruct(const Table& scores, const MatrixView& rotation, const MatrixView& columns,
                 Output out, int threads) {
  const Index p = rotation.rows();
  const bool single = out.single && scores.single();
  Packed axes;
  axes.assign(Matrix(rotation.transpose()), single);
  const double *center = columns.row(kCenter).data(), *scale = columns.row(kScale).data();
  const double* remainder = columns.row(kRemainder).data();
  const auto restore = [&](const ProductBlock& block) {
    for (Index i = block.rows.begin; i < block.rows.end; ++i) {
      const double* __restrict row = block.row(i);
      if (!std::isfinite(row[0])) throw Fault(Fault::overflow, i);
      out.visit([&](auto* __restrict cells) {
        using Scalar = std::remove_reference_t<decltype(*cells)>;
        for (Index j = 0; j < p; ++j) {
          cells[i * p + j] = static_cast<Scalar>((row[j] * scale[j] + remainder[j]) + center[j]);
        }
      });
    }
  };
  try {
    multiply_blocks({scores, nullptr, nullptr, single, false, threads}, axes, false, restore,
                    {0, scores.rows()});
  } catch (const Fault&) {
    require_finite(scores);
    throw;
  }
}

}  // namespace eigenpca
