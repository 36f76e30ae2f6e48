#include "core/solvers/other_side.hpp"

#include <mutex>

#include "core/base/random.hpp"
#include "core/factor/triangular.hpp"
#include "core/solvers/signs.hpp"

namespace eigenpca {
namespace {

// The one axis that centring makes null, at no extra pass: the part of a unit vector e that lies
// outside the others is e - Z c, for c = V sigma^-2 V' Z' e. Finds an e that keeps most of its
// length, sets the last column of `weights` to -c, normalised, and returns e's place and weight.
std::optional<std::pair<Index, double>> plan_last_axis(const Standardized& z, Matrix& weights) {
  const Index last = weights.cols() - 1, tried = std::min<Index>(z.rows(), 8);
  const Standardized known = Standardized::plain(weights.leftCols(last), 1);
  Matrix rows(tried, z.cols());
  z.read({0, tried}, rows);
  const Matrix inside = multiply(Standardized::plain(rows, 1), weights.leftCols(last));
  Index best;
  const double outside = 1 - inside.rowwise().squaredNorm().minCoeff(&best);
  if (outside < 0.5) return std::nullopt;
  const double weight = 1 / std::sqrt(outside);
  weights.col(last) = multiply(known, Matrix(-weight * inside.row(best).transpose()));
  return std::pair{best, weight};
}

// Takes out of the columns from `first` on their trace of the dominant axes, which is what would
// show in a residual. True if that is all they need: checking costs far less than a QR.
bool mend_cheaply(const Standardized& z, const Vector& values, Index first, MatrixSpan vectors) {
  const Index dominant = (values >= 0.1 * values[0]).count();
  const Standardized head = Standardized::plain(vectors.leftCols(dominant), z.threads);
  auto tail = vectors.rightCols(vectors.cols() - first);
  tail -= multiply(head, multiply(head.transposed(), tail));
  return orthonormality_error(Standardized::plain(vectors, z.threads)) <= (z.single ? 8e-6 : 2e-11);
}

}  // namespace

Matrix other_side(const Standardized& z, const Axes& axes, Index count, Index possible,
                  Matrix& extremes) {
  const auto values = axes.values.head(std::min(count, possible));
  const Index real = (values > Problem::kUnresolved * axes.values[0]).count();
  // Rounding the weights to float32 leaves in a small axis a trace of each dominant one. It is
  // less where they are a small share of all.
  const double crowd = (values.head(real) / axes.values[0]).square().square().sum() / z.cols();
  const double span = z.single ? std::min(crowd / 32, 5e-3) : 10 * kSpan;
  const Index large = (values.head(real).square() >= span * square(axes.values[0])).count();
  Matrix weights = Matrix::Zero(z.cols(), count);
  weights.leftCols(real) =
      axes.vectors.leftCols(real) * values.head(real).inverse().matrix().asDiagonal();

  const bool one_left = real > 0 && real == possible && count == real + 1;
  const bool mild = real > 0 && square(values[real - 1]) >= kSpan / 10 * square(values[0]);
  const auto last_axis = one_left && mild ? plan_last_axis(z, weights) : std::nullopt;
  Matrix vectors;
  allocate(vectors, z.rows(), count);
  Packed packed;
  packed.assign(weights, z.single);
  const bool final = count >= 16 && large == real && (last_axis || real == count);
  extremes.setZero(2, final ? count : 0);
  std::mutex mutex;
  const auto keep = [&](const ProductBlock& block) {
    const auto [begin, end] = block.rows;
    if (last_axis && begin == 0) block.row(last_axis->first)[real] += last_axis->second;
    double* home = &vectors(begin, 0);
    if (block.values != home)
      copy_rows(block.values, block.stride, home, count, end - begin, count);
    if (!final) return;
    Matrix own = Matrix::Zero(2, count);
    for (Index i = begin; i < end; i += 8) {
      const Eigen::Map<const Matrix> rows(block.row(i), std::min<Index>(8, end - i), block.stride);
      widen(own, rows.leftCols(count));
    }
    const std::lock_guard lock(mutex);
    widen(extremes, own);
  };
  multiply_blocks(z, packed, false, keep, {0, z.rows()}, vectors.data());

  const Index made = last_axis ? count : real;
  const bool sound =
      large == real || (mild && mend_cheaply(z, values, large, vectors.leftCols(made)));
  const Index good = sound ? made : large;
  if (good < count) {
    Noise(count).fill(vectors.rightCols(count - made));
    orthonormalize(Standardized::plain(vectors.leftCols(good), z.threads),
                   vectors.rightCols(count - good));
  }
  return vectors;
}

}  // namespace eigenpca
