#include "core/factor/triangular.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>

#include "core/base/random.hpp"
#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

using Columns = Eigen::MatrixXd;

constexpr double kLeastScaledEigenvalue = 1e-4;
constexpr double kCrossError = 1e-15;  // of an entry, relative to its two diagonal entries

// Factors D^-1 (cross + boost * slack^2) D^-1 - margin * I in place, with D the root diagonal.
bool scaled_cholesky(const Symmetric& cross, const Vector* slack, double boost, double margin,
                     Columns& upper, Vector& lengths) {
  lengths = cross.view().diagonal();
  if (slack) lengths += boost * slack->square();
  lengths = lengths.max(0).sqrt();
  const Vector inverse = (lengths > 0).select(lengths.inverse(), 0);
  upper.setZero(cross.size(), cross.size());
  for (Index j = 0; j < cross.size(); ++j) {
    upper.col(j).head(j + 1) = cross.lower(j) * inverse[j] * inverse.head(j + 1);
  }
  upper.diagonal().setConstant(1 - margin);
  return Eigen::LLT<Eigen::Ref<Columns>, Eigen::Upper>(upper).info() == Eigen::Success;
}

Matrix upper_part(const Eigen::Ref<const Columns>& factored) {
  return factored.topRows(std::min(factored.rows(), factored.cols()))
      .triangularView<Eigen::Upper>();
}

// Reflections leave an absolute error in the top rows, which would swamp a row in tiny units.
// Returns the row that each top row was swapped with.
std::vector<Index> lift_largest_rows(Columns& work) {
  std::vector<Index> swaps(work.cols());
  for (Index j = 0; j < work.cols(); ++j) {
    work.col(j).tail(work.rows() - j).cwiseAbs().maxCoeff(&swaps[j]);
    work.row(j).swap(work.row(swaps[j] += j));
  }
  return swaps;
}

}  // namespace

bool is_safe(const Symmetric& cross, const Vector* slack) {
  Columns upper;
  Vector lengths;
  return scaled_cholesky(cross, slack, kLeastScaledEigenvalue / kCrossError, kLeastScaledEigenvalue,
                         upper, lengths);
}

bool is_safe_in_single(const Symmetric& cross) {
  Columns upper;
  Vector lengths;
  return scaled_cholesky(cross, nullptr, 0, 0.01, upper, lengths);
}

Matrix cholesky_factor(const Symmetric& cross, const Vector* slack) {
  Columns upper;
  Vector lengths;
  if (!scaled_cholesky(cross, slack, 4, 0, upper, lengths)) {
    throw std::runtime_error("the cross-product is not positive definite");
  }
  return upper * lengths.matrix().asDiagonal();
}

Matrix qr_factor(const MatrixView& rows) {
  Columns work = rows;
  const Eigen::HouseholderQR<Eigen::Ref<Columns>> in_place(work);
  return upper_part(work);
}

Matrix qr_factor(const Standardized& z) {
  const Index p = z.cols(), height = std::max<Index>(4 * p, 16384 / p);
  Matrix total;
  reduce_runs(
      Runs(z.rows(), height, 8.0 * z.rows() * p * (p + 8)), z.threads, total,
      [&](Index begin, Index end, Matrix& factor) {
        factor.resize(0, p);
        for (Index top = begin; top < end; top += height) {
          const Range rows{top, std::min(top + height, end)};
          factor.conservativeResize(factor.rows() + rows.size(), p);
          z.read(rows, factor.bottomRows(rows.size()));
          factor = qr_factor(factor);
        }
      },
      [](Matrix& factor, const Matrix& more) {
        factor.conservativeResize(factor.rows() + more.rows(), Eigen::NoChange);
        factor.bottomRows(more.rows()) = more;
        factor = qr_factor(factor);
      });
  return total;
}

Matrix overlaps_times(const Standardized& vectors, const Matrix& probes) {
  if (vectors.cols() > 32) return normal_product(vectors, probes) - probes;
  Symmetric cross;
  cross_product(vectors, cross);
  return cross.view().selfadjointView<Eigen::Lower>() * probes - probes;
}

double orthonormality_error(const Standardized& vectors) {
  return overlaps_times(vectors, random_signs(vectors.cols(), 1)).cwiseAbs().maxCoeff();
}

Orthonormalized orthonormalize(const Standardized& basis, MatrixSpan block) {
  const Index n = block.rows(), k = block.cols();
  Orthonormalized result{Matrix::Zero(basis.cols(), k), Matrix::Identity(k, k)};
  std::optional<Noise> noise;
  // A round that cancels little leaves an accurate answer; one that cancels much needs another.
  for (int round = 0; round < 20; ++round) {
    const Vector before = block.colwise().norm();
    if (basis.cols() > 0) {
      const Matrix along = multiply(basis.transposed(), block);
      block -= multiply(basis, along);
      result.along += multiply(Standardized::plain(along, 1), result.within);
    }
    Columns work = block;
    const auto swaps = lift_largest_rows(work);
    const Eigen::HouseholderQR<Eigen::Ref<Columns>> qr(work);
    const Vector signs = (work.diagonal().array() < 0).select(-1, Vector::Ones(k));
    const Matrix within = signs.matrix().asDiagonal() * upper_part(work);
    Columns q = Columns::Zero(n, k);
    q.diagonal() = signs;
    q.applyOnTheLeft(qr.householderQ());
    block = q;
    for (Index j = k - 1; j >= 0; --j) block.row(j).swap(block.row(swaps[j]));
    result.within = multiply(Standardized::plain(within, 1), result.within);

    const Vector left = within.diagonal();
    if ((left > 0.7 * before).all()) return result;
    for (Index j = 0; round > 0 && j < k; ++j) {
      if (left[j] > 1e-8) continue;
      if (!noise) noise.emplace(n + basis.cols());
      noise->fill(block.col(j));
      block.col(j).normalize();
      result.within.row(j).setZero();
    }
  }
  throw std::runtime_error("could not complete an orthonormal basis");
}

}  // namespace eigenpca
