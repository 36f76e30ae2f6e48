// The vocabulary of the core: matrices, callbacks and faults in the user's data.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <type_traits>
#include <utility>

namespace eigenpca {

using Index = Eigen::Index;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixView = Eigen::Ref<const Matrix, 0, Eigen::OuterStride<>>;
using MatrixSpan = Eigen::Ref<Matrix, 0, Eigen::OuterStride<>>;
using Vector = Eigen::ArrayXd;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kSingleEpsilon = std::numeric_limits<float>::epsilon();

constexpr Index ceil_div(Index value, Index step) { return (value + step - 1) / step; }
constexpr Index round_up(Index value, Index step) { return ceil_div(value, step) * step; }
constexpr double square(double value) { return value * value; }

// The power of two that brings `magnitude` near 1. Multiplying by it never rounds.
inline double normalizer(double magnitude) {
  return std::ldexp(1.0, magnitude > 0 ? -std::clamp(std::ilogb(magnitude), -1020, 1020) : 1020);
}

// a + b rounded, and exactly what the rounding lost (Knuth).
inline std::pair<double, double> two_sum(double a, double b) {
  const double sum = a + b, moved = sum - a;
  return {sum, (a - (sum - moved)) + (b - moved)};
}

// Something in the data that stops the job. The caller adds labels and words.
struct Fault : std::exception {
  enum Kind { none, nonfinite, constant, overflow, too_few_rows, asymmetric };

  explicit Fault(Kind kind = none, Index row = 0, Index column = 0, Index count = 0)
      : kind(kind), row(row), column(column), count(count) {}

  Kind kind;
  Index row, column, count;
};

// A borrowed callable. Unlike std::function it never allocates.
template <class... Args>
class Callback {
 public:
  template <class F>
  Callback(const F& callable)
      : object_(&callable),
        call_([](const void* object, Args... args) { (*static_cast<const F*>(object))(args...); }) {
  }

  void operator()(Args... args) const { call_(object_, args...); }

 private:
  const void* object_;
  void (*call_)(const void*, Args...);
};

// Calls use(std::integral_constant<int, count>), for a count from 1 to Most.
template <int Most, class F>
EIGEN_ALWAYS_INLINE void with_count(Index count, const F& use) {
  if constexpr (Most > 1) {
    if (count < Most) return with_count<Most - 1>(count, use);
  }
  use(std::integral_constant<int, Most>{});
}

// Short rows get a loop of fixed length: a general one would cost more to enter than to run.
template <class Scalar>
void copy_rows(const double* __restrict from, Index from_stride, Scalar* __restrict to,
               Index to_stride, Index rows, Index cols) {
  const auto copy = [&](auto length, Index count) {
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < length; ++j)
        to[i * to_stride + j] = static_cast<Scalar>(from[i * from_stride + j]);
    }
  };
  if (from_stride == cols && to_stride == cols) return copy(rows * cols, 1);
  if (cols > 10) return copy(cols, rows);
  with_count<10>(cols, [&](auto length) { copy(length, rows); });
}

// A C-ordered array of float32 or float64 that the caller owns. Null when it is not wanted.
struct Output {
  void* data = nullptr;
  bool single = false;

  explicit operator bool() const { return data != nullptr; }

  template <class F>
  void visit(const F& use) const {
    single ? use(static_cast<float*>(data)) : use(static_cast<double*>(data));
  }

  Output from(Index offset) const {
    return {data ? static_cast<char*>(data) + offset * (single ? 4 : 8) : nullptr, single};
  }

  // Writes rows that lie `stride` apart one after another, from `offset`.
  void write_rows(Index offset, const double* values, Index rows, Index cols, Index stride) const {
    visit([&](auto* out) { copy_rows(values, stride, out + offset, cols, rows, cols); });
  }

  void write(Index offset, const double* values, Index count) const {
    write_rows(offset, values, 1, count, count);
  }
};

}  // namespace eigenpca
