#include "core/solvers/precision.hpp"

#include "core/base/random.hpp"

namespace eigenpca {
namespace {

// The axes' own errors, as a share of those allowed. With V the axes and D the allowed errors of
// their eigenvalues, this is D^-1/2 V'E V D^-1/2 times random signs: an entry is about as large as
// the length of its row, which bounds that eigenvalue's error.
double measured_misfit(const Standardized& z, const Axes& axes, Index count) {
  const auto sdev = axes.values.head(count);
  const Eigen::VectorXd weights = (2 * sdev * (1e-4 * sdev + 1e-6 * sdev[0])).rsqrt();
  const Standardized vectors = Standardized::plain(axes.vectors.leftCols(count), z.threads);
  const Matrix probes = weights.asDiagonal() * random_signs(count, 4);
  const Matrix images =
      multiply(vectors.transposed(), normal_product(z.in_double(), multiply(vectors, probes)));
  const Matrix errors = images - sdev.square().matrix().asDiagonal() * probes;
  return (weights.asDiagonal() * errors).cwiseAbs().maxCoeff();
}

}  // namespace

bool rounds_one_way(const Standardized& z) {
  constexpr Index kSample = 16;
  Matrix sample(kSample, z.cols());
  Vector repeats = Vector::Zero(z.cols());
  for (Index i = 0; i < kSample; ++i) {
    const Index row = i * z.rows() / kSample;
    z.in_double().read({row, row + 1}, sample.middleRows(i, 1));
    const auto sizes = sample.row(i).array().abs();
    for (Index before = 0; before < i; ++before) {
      repeats += ((sample.row(before).array().abs() - sizes).abs() <= 1e-4 * sizes).cast<double>();
    }
  }
  return repeats.maxCoeff() >= kSample / 2;
}

bool single_is_enough(const Standardized& z, const Symmetric& cross, const Axes& axes, Index count,
                      Index real) {
  if (count == 0) return true;
  const Vector variances = cross.view().diagonal(), values = axes.values.square();
  Vector drawn = Vector::Zero(count);
  for (Index j = 0; j < cross.size(); ++j) {
    drawn += variances[j] * axes.vectors.row(j).head(count).array().square().transpose();
  }
  const double least = (values.head(count) / drawn).minCoeff();
  const bool narrow = values[count - 1] >= kSingleSpan / 10 * values[0];
  // Errors that add up are ten times larger, and show in the eigenvalues beyond the cut too.
  const double beyond = count < real ? std::max(variances.maxCoeff(), values[count] / 2) : 0;
  if (narrow && least >= 0.1 && beyond <= 0.1 * values[0]) return true;
  if (rounds_one_way(z)) return false;
  if (narrow && least >= 0.01) return true;
  return !z.flipped && measured_misfit(z, axes, count) <= 0.5;
}

}  // namespace eigenpca
