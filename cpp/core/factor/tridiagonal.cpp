#include "core/factor/tridiagonal.hpp"

#include <atomic>
#include <functional>

#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

// One QL sweep from `last` up to `first`, on the diagonal and the squares of the entries below it.
// Each rotation is written in the trailing minors of T - shift I and the running norm of those,
// whose recurrences have no division to wait for:  cos^2 = minor^2 / next norm.
void sweep(double* diagonal, double* squares, Index first, Index last) {
  const double half_gap = (diagonal[first + 1] - diagonal[first]) / 2;
  const double root = std::copysign(std::sqrt(half_gap * half_gap + squares[first]), half_gap);
  const double shift = diagonal[first] + half_gap - root;
  double minor = diagonal[last] - shift, previous = 1, norm = 1, inverse = 1;
  double gamma = minor, sine2 = 0;
  for (Index i = last - 1; i >= first; --i) {
    const double carried = squares[i] * norm, next_norm = minor * minor + carried;
    const double next_minor = (diagonal[i] - shift) * minor - squares[i] * previous;
    squares[i + 1] = sine2 * (next_norm * inverse);
    inverse = 1 / next_norm;
    const double next_gamma = minor * next_minor * inverse;
    diagonal[i + 1] = gamma + (diagonal[i] - next_gamma);
    gamma = next_gamma, sine2 = carried * inverse;
    previous = minor, minor = next_minor, norm = next_norm;
    if (norm < 1e-150 || norm > 1e150) {
      const double factor = norm < 1 ? 0x1p250 : 0x1p-250;
      previous *= factor, minor *= factor, norm *= factor * factor, inverse /= factor * factor;
    }
  }
  squares[first] = sine2 * (minor * minor * inverse);
  diagonal[first] = shift + gamma;
}

}  // namespace

bool tridiagonal_values(const Tridiagonal& t, Vector& values, Buffer<double>& scratch) {
  const Index n = t.diagonal.size();
  const double norm = std::max(t.diagonal.abs().maxCoeff(), t.below.abs().maxCoeff());
  const double unit = normalizer(norm), negligible = square(kEpsilon / 4);
  Eigen::Map<Vector> squares(scratch.reserve(n), n);
  values = t.diagonal * unit;
  squares = (t.below * unit).square();
  Index sweeps_left = 30 * n;
  for (Index first = 0; first < n - 1;) {
    Index last = first;
    while (last < n - 1 && squares[last] > negligible) ++last;
    if (last == first) {
      ++first;
    } else if (last == first + 1) {
      const double middle = (values[first] + values[last]) / 2;
      const double radius = std::sqrt(square(values[first] - middle) + squares[first]);
      values[first] = middle + radius, values[last] = middle - radius;
      first += 2;
    } else if (sweeps_left-- > 0) {
      sweep(values.data(), squares.data(), first, last);
    } else {
      return false;
    }
  }
  values *= 1 / unit;
  if (!std::isfinite(values.sum())) return false;
  std::sort(values.data(), values.data() + n, std::greater<>());
  return true;
}

namespace {

bool find_vectors(const Tridiagonal& t, const Vector& values, Range wanted, int rounds,
                  Matrix& out) {
  thread_local Buffer<double> scratch;
  using namespace simd;
  constexpr int kWidth = kLanes<double>;
  const Index n = t.diagonal.size();
  const double norm = std::max(std::abs(values[0]), std::abs(values[n - 1]));
  const auto zero = broadcast(0.0), one = broadcast(1.0), tiny = broadcast(1e-60 * norm);
  const auto at = [](double* array, Index i) { return array + i * kWidth; };
  // Pivots and multipliers of T - lambda I, eliminated from the top down and from the bottom up.
  double* const down_pivot = scratch.reserve(4 * n * kWidth);
  double *const up_pivot = at(down_pivot, n), *const down = at(up_pivot, n),
                *const up = at(down, n);
  auto lambda = zero;
  for (Index round = 0; round < rounds * ceil_div(wanted.size(), kWidth); ++round) {
    const Index first = wanted.begin + round / rounds * kWidth;
    const Index lanes = std::min<Index>(kWidth, wanted.end - first);
    if (round % rounds == 0) lambda = load_first(values.data() + first, lanes);
    const auto shifted = [&](Index i) { return psub(broadcast(t.diagonal[i]), lambda); };
    const auto eliminate = [&](Packet<double>& pivot, double coupling, Index next) INLINE_LAMBDA {
      const auto ratio =
          pdiv(broadcast(coupling), pselect(pcmp_lt(pabs(pivot), tiny), tiny, pivot));
      pivot = pnmadd(ratio, broadcast(coupling), shifted(next));
      return pnegate(ratio);
    };
    auto top = shifted(0), bottom = shifted(n - 1);
    for (Index i = 0, j = n - 1;; ++i, --j) {
      store(at(down_pivot, i), top), store(at(up_pivot, j), bottom);
      store(at(down, i), j ? eliminate(top, t.below[i], i + 1) : zero);
      store(at(up, j), j ? eliminate(bottom, t.below[j - 1], j - 1) : zero);
      if (j == 0) break;
    }

    // The two halves meet at the twist, where their mismatch (the residual) is least.
    auto residual = broadcast(std::numeric_limits<double>::infinity()), twist = zero;
    for (Index i = 0; i < n; ++i) {
      const auto gap = psub(padd(load(at(down_pivot, i)), load(at(up_pivot, i))), shifted(i));
      const auto better = pcmp_lt(pabs(gap), pabs(residual));
      residual = pselect(better, gap, residual);
      twist = pselect(better, broadcast(static_cast<double>(i)), twist);
    }

    // Each half of the vector is zero until the twist, 1 there, and a running product beyond.
    auto rising = zero, falling = zero, squares = broadcast(-1.0);
    const auto extend = [&](Packet<double>& entry, double* ratios, Index i) INLINE_LAMBDA {
      const auto product = pmul(entry, load(at(ratios, i)));
      entry = pselect(pcmp_eq(twist, broadcast(static_cast<double>(i))), one, product);
      // Subnormal numbers are slow.
      if (i % 8 == 0) entry = pand(entry, pcmp_le(broadcast(1e-100), pabs(entry)));
      store(at(ratios, i), entry);
      return pmul(entry, entry);
    };
    for (Index i = 0; i < n; ++i) {
      squares = padd(squares, padd(extend(rising, down, n - 1 - i), extend(falling, up, i)));
    }
    if ((round + 1) % rounds != 0) {
      lambda = padd(lambda, pdiv(residual, squares));  // the Rayleigh quotient
      continue;
    }
    const auto inverse_length = pdiv(one, psqrt(squares));
    double errors[kWidth], lengths[kWidth];
    store(errors, pmul(pabs(residual), inverse_length)), store(lengths, squares);
    for (Index lane = 0; lane < lanes; ++lane) {
      if (!(errors[lane] <= 3e-14 * norm && lengths[lane] < 1e100)) return false;
    }
    for (Index i = 0; i < n; ++i) {
      const auto above = pcmp_lt(broadcast(static_cast<double>(i)), twist);
      store(&out(i, first),
            pmul(pselect(above, load(at(down, i)), load(at(up, i))), inverse_length));
    }
  }
  return true;
}

}  // namespace

bool tridiagonal_vectors(const Tridiagonal& t, const Vector& values, Index count, int rounds,
                         Matrix& out, int threads) {
  const Index n = t.diagonal.size();
  out.resize(n, round_up(count, kLanes<double>));
  std::atomic<bool> found = true;
  for_runs(Runs(count, kCacheLine / sizeof(double), 150.0 * rounds * n * count), threads,
           [&](Index begin, Index end) {
             if (found && !find_vectors(t, values, {begin, end}, rounds, out)) found = false;
           });
  return found;
}

}  // namespace eigenpca
