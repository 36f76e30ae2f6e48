// What a solver is asked: the leading singular axes of Z, scaled so that Z'Z is the covariance.
#pragma once

#include "core/data/standardized.hpp"
#include "core/factor/svd.hpp"

namespace eigenpca {

enum class Method { automatic, eigen, svd, krylov };

// Which components to keep: each limit that is set applies.
struct Cut {
  Index rank = 0;       // 0: no limit
  double tol = -1;      // keep sdev > tol * sdev[0]
  double variance = 0;  // keep the fewest that reach this share

  bool by_value() const { return tol >= 0 || variance > 0; }

  // How many of the first `count` to keep. `doubt` is their eigenvalues' error, as a share of the
  // largest; it counts in favour of keeping.
  Index apply(const Vector& sdev, Index count, double doubt) const {
    if (rank > 0) count = std::min(count, rank);
    if (!by_value()) return count;
    // Rounding must not decide a tie: a share reached exactly is reached, and tol is not exceeded.
    const double largest = square(sdev[0]), least = tol < 0 ? -1 : tol * tol * (1 + 1e-10) - doubt;
    // A cut by variance has the whole spectrum, whose own sum shares its precision.
    const double total = sdev.square().sum();
    const double goal = variance == 0 ? 2 * total : (variance - 1e-12 + 2 * doubt) * total;
    Index kept = 1;
    for (double sum = largest; kept < count && sum < goal; sum += square(sdev[kept++])) {
      if (!(square(sdev[kept]) > least * largest)) break;
    }
    return kept;
  }
};

struct Problem {
  Standardized z;        // flipped when the solver works on the side of the rows
  const Vector& spread;  // root mean square of each column of the table, standardised
  const Vector& noise;   // an axis v is null if its sdev is at most |v|' noise
  Index components;      // min(n, p)
  Index possible;        // those that are not null by construction
  Cut cut;
  bool whole_spectrum;  // make the eigenvalues beyond the cut accurate too

  double total() const { return spread.square().sum(); }

  Problem with(const Standardized& other) const {
    return {other, spread, noise, components, possible, cut, whole_spectrum};
  }

  bool is_null(const Axes& axes, Index i) const {
    const double sdev = axes.values[i];
    if (i >= possible) return true;
    // On the side of the rows there is no loading yet, so only rounding error counts as null.
    if (z.flipped) return sdev <= kUnresolved * axes.values[0];
    return sdev <= (axes.vectors.col(i).array().abs() * noise).sum();
  }

  // No route but the SVD resolves a standard deviation below this share of the largest.
  static constexpr double kUnresolved = 5e-14;
};

// The least share of the largest eigenvalue that a cross-product gives within the contract.
constexpr double kSpan = 1e-5;
constexpr double kSingleSpan = 1e-3;

// Below this share, float32 is not even worth checking.
constexpr double kLeastSingleSpan = 1e-6;

}  // namespace eigenpca
