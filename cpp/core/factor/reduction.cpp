#include "core/factor/reduction.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

constexpr int kSide = kLanes<double>;
constexpr Index kRowsPerPair = 256, kMostParts = 8;

// One sweep over some rows of the triangle does both A -= v w' + w v' and their part of y = A u.
// The squares on the diagonal are kept whole, so no packet is ragged; the vectors are zero beyond
// the active rows.
void update_and_multiply(const Symmetric& a, Range range, const double* v, const double* w,
                         const double* u, double* y) {
  const Index stride = a.stride();
  std::fill_n(y, range.begin, 0.0);
  for (Index top = range.begin; top < range.end; top += kSide) {
    double* const rows = a.row(top);
    Square<double> dots;
    Packet<double> own_v[kSide], own_w[kSide], own_u[kSide];
    for (int i = 0; i < kSide; ++i) {
      dots.packet[i] = broadcast(0.0);
      own_v[i] = broadcast(v[top + i]), own_w[i] = broadcast(w[top + i]);
      own_u[i] = broadcast(u[top + i]);
    }
    const auto update = [&](Index j) INLINE_LAMBDA {
      const auto vs = load(v + j), ws = load(w + j), us = load(u + j);
      auto column_sums = broadcast(0.0);
      for (int i = 0; i < kSide; ++i) {
        double* cells = rows + i * stride + j;
        const auto fresh = simd::pnmadd(own_w[i], vs, simd::pnmadd(own_v[i], ws, load(cells)));
        store(cells, fresh);
        dots.packet[i] = simd::pmadd(fresh, us, dots.packet[i]);
        column_sums = simd::pmadd(fresh, own_u[i], column_sums);
      }
      return column_sums;
    };
    for (Index j = 0; j < top; j += kSide) store(y + j, simd::padd(load(y + j), update(j)));
    update(top);
    store(y + top, sum_each<double>(dots));
  }
}

// The same for the leading `size` rows, in parts of equal area. `spare` has room for their sums.
void sweep_in_parts(const Symmetric& a, Index size, const double* v, const double* w,
                    const double* u, double* y, double* spare, int threads) {
  const Index parts = std::min(kMostParts, size / kRowsPerPair * 2);
  if (parts == 0) return update_and_multiply(a, {0, size}, v, w, u, y);
  const auto bound = [&](Index part) {
    return round_up(static_cast<Index>(size * std::sqrt(1.0 * part / parts)), kSide);
  };
  parallel_for(parts, threads, [&](Index part) {
    double* sums = part + 1 == parts ? y : spare + part * a.stride();
    update_and_multiply(a, {bound(part), bound(part + 1)}, v, w, u, sums);
  });
  for (Index part = 0; part + 1 < parts; ++part) {
    const Index length = bound(part + 1);
    Eigen::Map<Vector>(y, length) += Eigen::Map<Vector>(spare + part * a.stride(), length);
  }
}

}  // namespace

void reduce(const Symmetric& a, Tridiagonal& t, Vector& tau, Buffer<double>& scratch, int threads) {
  const Index n = a.size(), padded = round_up(n, kSide);
  double* v = scratch.reserve(4 * padded + kMostParts * a.stride());
  if (threads == 0 && n >= kRowsPerPair) threads = default_threads();
  std::fill_n(v, 4 * padded, 0.0);
  double *w = v + padded, *u = w + padded, *y = u + padded;
  for (Index i = 0; i < n; ++i) {
    for (Index j = i / kSide * kSide; j < i; ++j) a.row(j)[i] = a.row(i)[j];
  }
  const auto positions = simd::plset<Packet<double>>(0);
  const auto below = [&](Index limit, Index j) {
    return simd::pcmp_lt(positions, broadcast(static_cast<double>(limit - j)));
  };

  for (Index r = n - 1; r >= 0; --r) {
    // Bring row r up to date, and make from it the reflector u that clears all but its end.
    double* row = a.row(r);
    const double v_r = v[r], w_r = w[r];
    t.diagonal[r] = row[r] - 2 * v_r * w_r;
    if (r == 0) break;
    const Index span = round_up(r, kSide);
    const double end = row[r - 1] - v_r * w[r - 1] - w_r * v[r - 1];
    for (Index j = 0; j < span; j += kSide) {
      const auto fresh = simd::pnmadd(broadcast(w_r), load(v + j),
                                      simd::pnmadd(broadcast(v_r), load(w + j), load(row + j)));
      store(u + j, simd::pand(fresh, below(r - 1, j)));
    }
    const double tail = padded_dot(u, u, span);
    const bool needed = tail > 1e-280;
    const double length = needed ? -std::copysign(std::sqrt(end * end + tail), end) : end;
    const double weight = needed ? (length - end) / length : 0;
    const auto shrink = broadcast(needed ? 1 / (end - length) : 0);
    t.below[r - 1] = length, tau[r - 1] = weight;
    for (Index j = 0; j < span; j += kSide) {
      const auto last = simd::pand(broadcast(1.0), simd::pandnot(below(r, j), below(r - 1, j)));
      store(u + j, simd::pmadd(load(u + j), shrink, last));
      store(row + j, load(u + j));
      store(v + j, simd::pand(load(v + j), below(r, j)));
      store(w + j, simd::pand(load(w + j), below(r, j)));
    }

    sweep_in_parts(a, r, v, w, u, y, y + padded, threads);
    // H A H = A - u w' - w u', for w = tau y - (tau^2 u'y / 2) u.
    const auto along = broadcast(weight * weight * padded_dot(u, y, span) / 2);
    for (Index j = 0; j < span; j += kSide) {
      store(w + j, simd::pnmadd(along, load(u + j), simd::pmul(broadcast(weight), load(y + j))));
    }
    std::swap(u, v);
    if (r % 64 == 0) poll_interrupt();
  }
}

}  // namespace eigenpca
