// Eigen's SIMD packets, under short names, with the few operations it lacks.
#pragma once

#include "core/base/types.hpp"

// For lambdas whose packets must stay in registers.
#ifdef __GNUC__
#define INLINE_LAMBDA __attribute__((always_inline))
#else
#define INLINE_LAMBDA
#endif

namespace eigenpca {

namespace simd = Eigen::internal;

template <class Scalar>
using Packet = typename simd::packet_traits<Scalar>::type;

template <class Scalar>
constexpr int kLanes = simd::packet_traits<Scalar>::size;

// A square of numbers, one packet a row.
template <class Scalar>
using Square = simd::PacketBlock<Packet<Scalar>, kLanes<Scalar>>;

template <class Scalar>
EIGEN_ALWAYS_INLINE Packet<Scalar> load(const Scalar* from) {
  return simd::ploadu<Packet<Scalar>>(from);
}

template <class Scalar>
EIGEN_ALWAYS_INLINE void store(Scalar* to, const Packet<Scalar>& packet) {
  simd::pstoreu(to, packet);
}

template <class Scalar>
EIGEN_ALWAYS_INLINE Packet<Scalar> broadcast(Scalar value) {
  return simd::pset1<Packet<Scalar>>(value);
}

// The first `count` lanes, then zeros. Reads nothing beyond them.
template <class Scalar>
EIGEN_ALWAYS_INLINE Packet<Scalar> load_first(const Scalar* from, Index count) {
#if defined(EIGEN_VECTORIZE_AVX512)
  if constexpr (std::is_same_v<Scalar, double>) {
    return _mm512_maskz_loadu_pd(static_cast<__mmask8>((1u << count) - 1), from);
  } else {
    return _mm512_maskz_loadu_ps(static_cast<__mmask16>((1u << count) - 1), from);
  }
#elif defined(EIGEN_VECTORIZE_AVX2)
  const __m256i words = _mm256_set1_epi32(static_cast<int>(count * sizeof(Scalar) / 4));
  const __m256i mask = _mm256_cmpgt_epi32(words, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  if constexpr (std::is_same_v<Scalar, double>) {
    return _mm256_maskload_pd(from, mask);
  } else {
    return _mm256_maskload_ps(from, mask);
  }
#else
  Scalar lanes[kLanes<Scalar>];
  for (int i = 0; i < kLanes<Scalar>; ++i) lanes[i] = i < count ? from[i] : Scalar(0);
  return load(lanes);
#endif
}

// The lanes of a packet in float64, of which a float32 one has two parts.
EIGEN_ALWAYS_INLINE Packet<double> widened(const Packet<double>& packet, int) { return packet; }

EIGEN_ALWAYS_INLINE Packet<double> widened(const Packet<float>& packet, int part) {
#if defined(EIGEN_VECTORIZE_AVX) && !defined(EIGEN_VECTORIZE_AVX512)
  return _mm256_cvtps_pd(part ? _mm256_extractf128_ps(packet, 1) : _mm256_castps256_ps128(packet));
#else
  Eigen::Array<float, kLanes<float>, 1> lanes;
  store(lanes.data(), packet);
  const Eigen::Array<double, kLanes<float>, 1> wide = lanes.cast<double>();
  return load(wide.data() + part * kLanes<double>);
#endif
}

// Adds a packet of sums to their float64 totals, or overwrites those.
template <class Scalar>
EIGEN_ALWAYS_INLINE void deposit(double* to, const Packet<Scalar>& sums, bool overwrite) {
  constexpr int kParts = kLanes<Scalar> / kLanes<double>;
  for (int part = 0; part < kParts; ++part, to += kLanes<double>) {
    const auto value = widened(sums, part);
    store(to, overwrite ? value : simd::padd(value, load(to)));
  }
}

// A dot product that runs on to the end of the last packet.
EIGEN_ALWAYS_INLINE double padded_dot(const double* a, const double* b, Index count) {
  auto sum = broadcast(0.0);
  for (Index j = 0; j < count; j += kLanes<double>)
    sum = simd::pmadd(load(a + j), load(b + j), sum);
  return simd::predux(sum);
}

// Lane i of the result is the sum of packet i.
template <class Scalar>
EIGEN_ALWAYS_INLINE Packet<Scalar> sum_each(Square<Scalar>& packets) {
  simd::ptranspose(packets);
  for (int half = kLanes<Scalar> / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) {
      packets.packet[i] = simd::padd(packets.packet[i], packets.packet[i + half]);
    }
  }
  return packets.packet[0];
}

}  // namespace eigenpca
