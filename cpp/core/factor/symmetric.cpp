#include "core/factor/symmetric.hpp"

#include <Eigen/Eigenvalues>

#include "core/base/costs.hpp"
#include "core/base/random.hpp"
#include "core/factor/lapack.hpp"
#include "core/factor/triangular.hpp"
#include "core/factor/tridiagonal.hpp"

namespace eigenpca {

namespace {

// Checks one random mixture of the equations T v = lambda v, and of V'V = I.
bool solves(const Tridiagonal& t, const Vector& values, const Eigen::MatrixXd& vectors) {
  const Index n = values.size();
  const Vector mixture = random_signs(n, 1), below = t.below.head(n - 1);
  const Vector mixed = vectors * mixture.matrix(), scaled = vectors * (values * mixture).matrix();
  Vector residual = t.diagonal * mixed - scaled;
  residual.head(n - 1) += below * mixed.tail(n - 1),
      residual.tail(n - 1) += below * mixed.head(n - 1);
  const double norm = std::max(t.diagonal.abs().maxCoeff(), below.abs().maxCoeff());
  const Vector unmixed = vectors.transpose() * mixed.matrix();
  return (residual.abs() <= 1e-12 * norm).all() && ((unmixed - mixture).abs() <= 1e-11).all();
}

}  // namespace

const Vector& SymmetricEigen::values(const Symmetric& a, int threads) {
  const Index n = a.size();
  a_ = &a, threads_ = threads, solved_in_full_ = false;
  tridiagonal_.diagonal.resize(n);
  tridiagonal_.below.setZero(n);
  tau_.setZero(n);

  const Lapack* lapack = n >= costs::kLapackReduction ? lapack_for(n, n) : nullptr;
  const int size = static_cast<int>(n), stride = static_cast<int>(a.stride());
  if (!lapack || !with_workspace([&](double* work, const int* length, int* info) {
        lapack->dsytrd("U", &size, a.row(0), &stride, tridiagonal_.diagonal.data(),
                       tridiagonal_.below.data(), tau_.data(), work, length, info);
      })) {
    reduce(a, tridiagonal_, tau_, scratch_, threads);
  }
  if (!tridiagonal_values(tridiagonal_, values_, scratch_)) solve_tridiagonal_in_full();
  return values_;
}

void SymmetricEigen::vectors(MatrixSpan out) {
  if (!solved_in_full_ && !twisted_vectors(out.cols())) solve_tridiagonal_in_full();
  apply_reflectors(*a_, tau_, inner_, out, scratch_, threads_);
}

bool SymmetricEigen::twisted_vectors(Index count) {
  const Index n = values_.size();
  const double norm = std::max(std::abs(values_[0]), std::abs(values_[n - 1]));
  Index close = count;  // the first vector with a near neighbour
  for (Index i = count - 2; i >= 0; --i) {
    const double gap = values_[i] - values_[i + 1];
    if (gap <= 1e-9 * norm) return false;
    if (gap <= 1e-3 * norm) close = i;
  }
  // With many crowded vectors, it is cheaper to avoid their overlaps than to remove them.
  const bool many = count - close > 32;
  if (!tridiagonal_vectors(tridiagonal_, values_, count, many ? 2 : 1, inner_, threads_))
    return false;
  if (close == count) return true;

  // One Newton-Schulz step, V (3I - V'V) / 2, squares what is left of the overlaps.
  auto crowded = inner_.middleCols(close, count - close);
  const Standardized vectors = Standardized::plain(crowded, threads_);
  if (many && orthonormality_error(vectors) <= 2e-11) return true;
  cross_product(vectors, overlaps_);
  const Index size = crowded.cols();
  Eigen::Map<Matrix> step(scratch_.reserve(size * size), size, size);
  step = overlaps_.view().selfadjointView<Eigen::Lower>();
  step.diagonal().array() -= 1;
  if (step.cwiseAbs().maxCoeff() > 1e-6) return false;
  step *= -0.5;
  step.diagonal().array() += 1;
  multiply(vectors, step, crowded);  // in place: a block is read before it is written
  return true;
}

// Slower, but untroubled by repeated eigenvalues.
void SymmetricEigen::solve_tridiagonal_in_full() {
  const Index n = a_->size();
  const auto keep = [&](const auto& ascending, const Eigen::MatrixXd& vectors) {
    values_ = ascending.reverse();
    allocate(inner_, n, round_up(n, kLanes<double>));
    inner_.rightCols(inner_.cols() - n).setZero();
    const Table columns(vectors.data() + (n - 1) * n, Type::f64, n, n, 8, -8 * n);
    Standardized{columns}.read({0, n}, inner_.leftCols(n));
    solved_in_full_ = true;
  };
  if (const Lapack* lapack = n >= costs::kLapackClusters ? lapack_for(n, n) : nullptr) {
    Tridiagonal copy = tridiagonal_;
    Eigen::MatrixXd vectors(n, n);
    prefer_huge_pages(vectors.data(), n * n * sizeof(double));
    const int size = static_cast<int>(n), integers = 3 + 5 * size;
    std::vector<int> integer_work(integers);
    if (with_workspace([&](double* work, const int* length, int* info) {
          lapack->dstedc("I", &size, copy.diagonal.data(), copy.below.data(), vectors.data(), &size,
                         work, length, integer_work.data(), &integers, info);
        }) &&
        solves(tridiagonal_, copy.diagonal, vectors)) {
      return keep(copy.diagonal, vectors);
    }
  }
  const double unit = normalizer(
      std::max(tridiagonal_.diagonal.abs().maxCoeff(), tridiagonal_.below.abs().maxCoeff()));
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(tridiagonal_.diagonal.matrix() * unit,
                                tridiagonal_.below.head(n - 1).matrix() * unit);
  if (solver.info() != Eigen::Success) throw std::runtime_error("the eigensolver did not converge");
  keep(solver.eigenvalues().array() / unit, solver.eigenvectors());
}

}  // namespace eigenpca
