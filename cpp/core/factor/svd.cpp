#include "core/factor/svd.hpp"

#include <Eigen/QR>
#include <numeric>

#include "core/base/costs.hpp"
#include "core/base/random.hpp"
#include "core/base/threads.hpp"
#include "core/factor/lapack.hpp"
#include "core/factor/triangular.hpp"

namespace eigenpca {
namespace {

constexpr double kVanishing = 1e-290;  // a squared length too near underflow to trust
constexpr int kFineSweeps = 12;

// One-sided Jacobi: rotates pairs of rows until all are orthogonal. Returns their squared lengths.
Vector rotate_rows_apart(Matrix& rows) {
  const double tolerance = kEpsilon * std::sqrt(static_cast<double>(rows.cols()) + 4);
  for (int sweep = 0; sweep < 60; ++sweep) {
    Vector squares = rows.rowwise().squaredNorm();
    bool moved = false;
    for (Index i = 0; i < rows.rows(); ++i) {
      for (Index j = i + 1; j < rows.rows(); ++j) {
        if (std::min(squares[i], squares[j]) < kVanishing) continue;
        const double overlap = rows.row(i).dot(rows.row(j));
        if (std::abs(overlap) <= tolerance * std::sqrt(squares[i]) * std::sqrt(squares[j])) {
          // Even that trace of a far larger axis would swamp a small one's scores. So for some
          // sweeps, go on until the overlap is rounding in its own terms.
          const auto [small, large] = std::minmax(squares[i], squares[j]);
          if (sweep >= kFineSweeps || small > 1e-10 * large) continue;
          const double terms = rows.row(i).cwiseAbs().dot(rows.row(j).cwiseAbs());
          if (std::abs(overlap) <= tolerance * terms) continue;
        }
        const double ratio = (squares[j] - squares[i]) / (2 * overlap), size = std::abs(ratio);
        const double root = size < 1e100 ? std::sqrt(1 + size * size) : size;
        const double tangent = std::copysign(1 / (size + root), ratio);
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        rows.applyOnTheLeft(i, j, Eigen::JacobiRotation<double>(cosine, -cosine * tangent));
        for (const auto& [row, change] :
             {std::pair{i, -tangent * overlap}, {j, tangent * overlap}}) {
          const bool cancels = change < -0.5 * squares[row];
          squares[row] = cancels ? rows.row(row).squaredNorm() : squares[row] + change;
        }
        moved = true;
      }
      poll_interrupt();
    }
    if (!moved) return squares;
  }
  throw std::runtime_error("the SVD did not converge");
}

// Drmac and Veselic's order: QR with column pivoting first, so that few sweeps are needed.
Axes jacobi_axes(const MatrixView& a, int threads) {
  const Index p = a.cols(), count = std::min(a.rows(), p);
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(a);
  Matrix rows = qr.matrixQR().topRows(count).triangularView<Eigen::Upper>();
  const Vector squares = rotate_rows_apart(rows);

  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index i, Index j) { return squares[i] > squares[j]; });
  const Index rank = (squares >= kVanishing).count();
  Axes axes{Vector::Zero(count), Matrix::Zero(p, count)};
  for (Index i = 0; i < rank; ++i) {
    axes.values[i] = std::sqrt(squares[order[i]]);
    for (Index j = 0; j < p; ++j) {
      axes.vectors(qr.colsPermutation().indices()[j], i) = rows(order[i], j) / axes.values[i];
    }
  }
  if (rank < count) {
    Noise(p).fill(axes.vectors.rightCols(count - rank));
    orthonormalize(Standardized::plain(axes.vectors.leftCols(rank), threads),
                   axes.vectors.rightCols(count - rank));
  }
  return axes;
}

bool lapack_axes(const Lapack& lapack, const MatrixView& a, int threads, Axes& axes) {
  // Read by columns, the copy is A', whose left vectors are the ones we want.
  Matrix copy = a;
  const int p = static_cast<int>(a.cols()), n = static_cast<int>(a.rows()), count = std::min(n, p);
  Eigen::MatrixXd right(p, count), left(count, n);
  std::vector<int> integer_work(8 * count);
  axes.values.resize(count);
  if (!with_workspace([&](double* work, const int* length, int* info) {
        lapack.dgesdd("S", &p, &n, copy.data(), &p, axes.values.data(), right.data(), &p,
                      left.data(), &count, work, length, integer_work.data(), info);
      })) {
    return false;
  }
  axes.vectors = right;

  // Check one random mixture of the equations A v = sigma u, and of V'V = I.
  Matrix mixture(count, 1);
  Noise(count).fill(mixture);
  const Matrix image = multiply(Standardized::plain(a, threads),
                                multiply(Standardized::plain(axes.vectors, threads), mixture));
  const Eigen::VectorXd weights = axes.values * mixture.array();
  const double residual = (image - left.transpose() * weights).norm();
  return residual <= 1e-13 * axes.values[0] * mixture.norm() &&
         orthonormality_error(Standardized::plain(axes.vectors, threads)) <= 1e-11;
}

// Rounding would leak into the exactly null axes of columns of zeros, so they are set aside.
Axes axes_beside_zeros(const MatrixView& a, const Vector& lengths, int threads) {
  std::vector<Index> live, dead;
  for (Index j = 0; j < a.cols(); ++j) (lengths[j] > 0 ? live : dead).push_back(j);
  const Index count = std::min(a.rows(), a.cols());
  const Axes inner =
      live.empty() ? Axes{} : singular_axes(Matrix(a(Eigen::placeholders::all, live)), threads);
  const Index found = inner.values.size();
  Axes axes{Vector::Zero(count), Matrix::Zero(a.cols(), count)};
  axes.values.head(found) = inner.values;
  axes.vectors(live, Eigen::seqN(0, found)) = inner.vectors;
  for (Index i = found; i < count; ++i) axes.vectors(dead[i - found], i) = 1;
  return axes;
}

}  // namespace

Axes singular_axes(const MatrixView& a, int threads) {
  const bool large = std::min(a.rows(), a.cols()) >= costs::kLapackSvd;
  if (const Lapack* lapack = large ? lapack_for(a.rows(), a.cols()) : nullptr) {
    const Vector lengths = a.colwise().norm();
    if ((lengths == 0).any()) return axes_beside_zeros(a, lengths, threads);
    const bool graded = lengths.minCoeff() < 1e-2 * lengths.maxCoeff();
    Axes axes;
    if (lapack_axes(*lapack, a, threads, axes) &&
        !(graded && axes.values.minCoeff() < 1e-12 * axes.values[0])) {
      return axes;
    }
  }
  return jacobi_axes(a, threads);
}

}  // namespace eigenpca
