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

// Whether the vectors are orthonormal, and hold so little of the dominant ones that their residuals
// are small: a residual is the vector's overlaps times the eigenvalues.
bool are_sound(const Standardized& z, const Vector& values, const MatrixView& vectors) {
  const Vector shares = (values.head(vectors.cols()) / values[0]).square();
  constexpr int kPlain = 3, kWeighted = 5;
  Matrix probes = random_signs(vectors.cols(), kPlain + kWeighted);
  probes.rightCols(kWeighted).array().colwise() *= shares;
  const Matrix errors = overlaps_times(Standardized::plain(vectors, z.threads), probes).cwiseAbs();
  const double overlap = errors.leftCols(kPlain).rowwise().mean().maxCoeff();
  const Vector residuals = errors.rightCols(kWeighted).rowwise().maxCoeff();
  return z.single ? overlap <= 7e-6 && (residuals <= 5e-7 + 5e-5 * shares).all()
                  : overlap <= 2e-11 && (residuals <= 5e-14 + 5e-10 * shares).all();
}

// Takes out of the columns from `first` on their trace of the dominant axes. Often that is all they
// need, and it costs far less than a QR.
void remove_traces(const Vector& values, Index first, MatrixSpan vectors, int threads) {
  const Index dominant = (values >= 0.1 * values[0]).count();
  const Standardized head = Standardized::plain(vectors.leftCols(dominant), threads);
  auto tail = vectors.rightCols(vectors.cols() - first);
  tail -= multiply(head, multiply(head.transposed(), tail));
}

}  // namespace

Matrix other_side(const Standardized& z, const Axes& axes, Index count, Index possible,
                  Matrix& extremes) {
  const auto values = axes.values.head(std::min(count, possible));
  const Index real = (values > Problem::kUnresolved * axes.values[0]).count();
  const double span = z.single ? 5 * kSingleSpan : 10 * kSpan;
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
  const bool final = count >= 16 && (large == real || mild) && (last_axis || real == count);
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
  const auto check = [&] { return are_sound(z, axes.values, vectors.leftCols(made)); };
  bool sound = real == 0 || (large == real && !z.single) || (mild && check());
  if (!sound) extremes.resize(0, 0);
  if (!sound && mild && large < real) {
    remove_traces(values, large, vectors.leftCols(made), z.threads);
    sound = check();
  }
  if (!sound && z.single) return {};
  const Index good = sound ? made : large;
  if (good < count) {
    Noise(count).fill(vectors.rightCols(count - made));
    orthonormalize(Standardized::plain(vectors.leftCols(good), z.threads),
                   vectors.rightCols(count - good));
  }
  return vectors;
}

}  // namespace eigenpca
