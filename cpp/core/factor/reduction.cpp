#include "core/factor/reduction.hpp"

#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

constexpr int kSide = kLanes<double>;

double dot(const double* a, const double* b, Index padded) {
  auto sum = broadcast(0.0);
  for (Index j = 0; j < padded; j += kSide) sum = simd::pmadd(load(a + j), load(b + j), sum);
  return simd::predux(sum);
}

// One sweep over the leading `size` rows does both A -= v w' + w v' and y = A u. The squares on
// the diagonal are kept whole, so no packet is ragged; the vectors are zero beyond `size`.
void update_and_multiply(const Symmetric& a, Index size, const double* v, const double* w,
                         const double* u, double* y) {
  const Index stride = a.stride();
  for (Index top = 0; top < size; top += kSide) {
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

// Each sweep finishes one reflection and takes the dot products for the next.
template <int Packets>
void reflect_strip(const Symmetric& a, const Vector& tau, double* strip) {
  Packet<double> pending[Packets], dots[Packets];
  for (auto& packet : pending) packet = broadcast(0.0);
  const Index n = a.size();
  for (Index r = 1; r <= n; ++r) {
    const double *before = a.row(r - 1), *u = a.row(std::min(r, n - 1));
    double* row = strip;
    for (auto& packet : dots) packet = broadcast(0.0);
    for (Index i = 0; i < r - 1; ++i, row += Packets * kSide) {
      const auto old_entry = broadcast(before[i]), new_entry = broadcast(u[i]);
      for (int j = 0; j < Packets; ++j) {
        const auto fresh = simd::pnmadd(old_entry, pending[j], load(row + j * kSide));
        store(row + j * kSide, fresh);
        dots[j] = simd::pmadd(new_entry, fresh, dots[j]);
      }
    }
    // The last entry of every u is 1.
    for (int j = 0; j < Packets; ++j) {
      pending[j] = simd::pmul(simd::padd(dots[j], load(row + j * kSide)), broadcast(tau[r - 1]));
    }
  }
}

}  // namespace

void reduce(const Symmetric& a, Tridiagonal& t, Vector& tau, Buffer<double>& scratch) {
  const Index n = a.size(), padded = round_up(n, kSide);
  double* v = scratch.reserve(4 * padded);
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
    const double tail = dot(u, u, span);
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

    update_and_multiply(a, r, v, w, u, y);
    // H A H = A - u w' - w u', for w = tau y - (tau^2 u'y / 2) u.
    const auto along = broadcast(weight * weight * dot(u, y, span) / 2);
    for (Index j = 0; j < span; j += kSide) {
      store(w + j, simd::pnmadd(along, load(u + j), simd::pmul(broadcast(weight), load(y + j))));
    }
    std::swap(u, v);
    if (r % 64 == 0) poll_interrupt();
  }
}

void apply_reflectors(const Symmetric& a, const Vector& tau, const MatrixView& vectors,
                      MatrixSpan out, int threads) {
  constexpr Index kStrip = 4 * kSide;
  const Index n = a.size(), k = out.cols();
  for_runs(Runs(k, kStrip, 4.0 * n * n * k), threads, [&](Index begin, Index end) {
    thread_local Buffer<double> buffer;
    for (Index left = begin; left < end; left += kStrip) {
      const Index count = std::min(kStrip, end - left);
      with_count<4>(ceil_div(count, kSide), [&](auto packets) {
        constexpr int kWidth = decltype(packets)::value * kSide;
        using Strip = Eigen::Matrix<double, Eigen::Dynamic, kWidth, Eigen::RowMajor>;
        Eigen::Map<Strip> strip(buffer.reserve(n * kWidth), n, kWidth);
        strip = vectors.middleCols<kWidth>(left);
        reflect_strip<kWidth / kSide>(a, tau, strip.data());
        out.middleCols(left, count) = strip.leftCols(count);
      });
    }
  });
}

}  // namespace eigenpca
