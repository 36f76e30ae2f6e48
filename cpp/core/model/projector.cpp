#include "core/model/projector.hpp"

#include "core/data/scan.hpp"

namespace eigenpca {

void Projector::prepare(const MatrixView& columns, const MatrixView& rotation, const double* sdev,
                        double divisor, bool single) {
  const Index p = rotation.rows(), k = rotation.cols();
  const auto row = [&](ColumnRow which) { return columns.row(which).transpose().array(); };
  const auto moderate = [](double value, double limit) {
    return value == 0 || (std::abs(value) < limit && std::abs(value) * limit > 1);
  };
  map_.gain.resize(p);
  single_ = single_arithmetic_ = single;
  for (Index j = 0; j < p; ++j) {
    const double scale = columns(kScale, j);
    map_.gain[j] = moderate(scale, 1e150) ? 1 : normalizer(std::abs(scale));
    single_arithmetic_ = single_arithmetic_ && moderate(scale, 1e15) &&
                         moderate(columns(kSpread, j), 1e15) &&
                         std::abs(columns(kCenter, j)) < 1e30;
  }
  map_.shift = row(kCenter) * map_.gain;
  map_.remainder = row(kRemainder) * map_.gain;
  map_.factor = (row(kScale) * map_.gain).inverse();
  map_.seal(single_arithmetic_);
  rounding_ = row(kSpread);
  map_.find_heavy(rounding_);
  rounding_ = row(kRounding);
  least_square_ = std::max(rounding_.square().sum(), single ? 1e-30 : 1e-280);

  doubles_.assign(rotation, false);
  if (single_arithmetic_) floats_.assign(rotation, true);
  sdev_ = Eigen::Map<const Vector>(sdev, k);
  real_ = (sdev_ != 0).count();
  cutoff_.resize(k);
  for (Index i = real_; i < k; ++i) {
    const auto noise = null_noise(row(kSpread), row(kRounding));
    cutoff_[i] = (rotation.col(i).array().abs() * noise).sum() * std::sqrt(std::max(divisor, 1.0));
  }
}

void Projector::prepare(Model& model, bool single) {
  if (single) model.rotation = model.rotation.cast<float>().cast<double>();
  prepare(model.columns, model.rotation, model.sdev.data(), model.divisor, single);
}

void Projector::prepare_residuals(const MatrixView& rotation) { axes_ = rotation.transpose(); }

// For a row whose square is out of range, or which may lie at the centre.
double Projector::careful_distance(const Standardized& z, Index row) const {
  Matrix cells(1, z.cols());
  z.read({row, row + 1}, cells);
  const Vector sizes = cells.transpose().cwiseAbs();
  const double unit = normalizer(sizes.maxCoeff());
  return (sizes <= rounding_).all() ? 0 : std::sqrt((sizes * unit).square().sum()) / unit;
}

void Projector::measure_residuals(const Standardized& z, const ProductBlock& block,
                                  const Projection& out) const {
  thread_local Buffer<double> buffer;
  const Index p = z.cols(), height = std::clamp<Index>(4096 / p, 1, block.rows.size());
  Eigen::Map<Matrix> cells(buffer.reserve(height * p), height, p);
  for (Index i = block.rows.begin; i < block.rows.end; ++i) {
    const Index at = (i - block.rows.begin) % height;
    if (at == 0) z.read({i, std::min(i + height, block.rows.end)}, cells);
    double t2 = 0, spe = 0, *residual = cells.row(at).data();
    for (Index axis = 0; axis < real_; ++axis) {
      const double score = block.row(i)[axis], *loadings = axes_.row(axis).data();
      t2 += square(score / sdev_[axis]);
      for (Index j = 0; j < p; ++j) residual[j] -= score * loadings[j];
    }
    for (Index j = 0; j < p; ++j) spe += residual[j] * residual[j];
    out.t2[i] = t2, out.spe[i] = spe;
  }
}

void Projector::finish(const Standardized& z, const ProductBlock& block,
                       const Projection& out) const {
  const Index k = components(), rows = block.rows.size();
  // A NaN or infinity anywhere in a row spoils every one of its scores. x - x is 0 for any other x.
  auto spoilt = broadcast(0.0);
  for (Index i = 0; i < rows; ++i) {
    const auto scores = load(block.values + i * block.stride);
    spoilt = simd::por(spoilt, simd::psub(scores, scores));
  }
  if (simd::pfirst(spoilt) != 0) throw Fault(Fault::overflow, block.rows.begin);

  for (Index axis = real_; axis < k; ++axis) {
    for (Index i = 0; i < rows; ++i) {
      double& score = block.values[i * block.stride + axis];
      if (out.training || std::abs(score) <= cutoff_[axis]) score = 0;
    }
  }
  const Output scores = out.scores.from(block.rows.begin * k);
  if (scores && scores.data != block.values)
    scores.write_rows(0, block.values, rows, k, block.stride);
  if (out.dist) {
    Eigen::Map<Vector> lengths(block.squares, rows);
    const double most = single_ ? 1e76 : 1e300;
    if (lengths.minCoeff() > least_square_ && lengths.maxCoeff() < most) {
      lengths = lengths.sqrt();
    } else {
      for (Index i = 0; i < rows; ++i) {
        const bool plain = lengths[i] > least_square_ && lengths[i] < most;
        lengths[i] = plain ? std::sqrt(lengths[i]) : careful_distance(z, block.rows.begin + i);
        if (!std::isfinite(single_ ? static_cast<float>(lengths[i]) : lengths[i])) {
          throw Fault(Fault::overflow, block.rows.begin + i);
        }
      }
    }
    out.dist.write(block.rows.begin, block.squares, rows);
  }
  if (out.t2) measure_residuals(z, block, out);
}

void Projector::project(const Table& table, const Projection& out, int threads) const {
  const bool single = single_arithmetic_ && table.single() && !table.sparse() && !out.t2;
  const Standardized z{table, &map_, nullptr, single, false, threads};
  // Training scores go to a new array, which cannot overlap the table.
  auto* home = static_cast<double*>(out.training && !out.scores.single ? out.scores.data : nullptr);
  try {
    multiply_blocks(
        z, single ? floats_ : doubles_, static_cast<bool>(out.dist),
        [&](const ProductBlock& block) { finish(z, block, out); }, {0, table.rows()}, home);
  } catch (const Fault&) {
    require_finite(table);
    throw;
  }
}

}  // namespace eigenpca
