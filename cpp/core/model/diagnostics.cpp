#include "core/model/diagnostics.hpp"

#include "core/base/memory.hpp"
#include "core/base/threads.hpp"

namespace eigenpca {
namespace {

double at(const Output& array, Index i) {
  return array.single ? static_cast<float*>(array.data)[i] : static_cast<double*>(array.data)[i];
}

// A row at the centre, a constant column and a null axis have no share of anything.
double reciprocal(double value) { return value == 0 ? 0 : 1 / value; }

// out = value * row_factor * column_factor, squared if asked. Sizes are first multiplied by `lift`,
// a power of two, so that no reciprocal of a tiny one overflows.
template <class Scalar>
void rescale_fit(Diagnostic kind, const DiagnosticInput& in, Index fit, Index begin, Index end,
                 Scalar* out) {
  const Index k = in.components;
  thread_local Buffer<double> buffer;
  double* const columns = buffer.reserve(k);
  const double largest = at(in.sdev, fit * k), lift = largest > 0 && largest < 1e-150 ? 0x1p500 : 1;
  for (Index j = 0; j < k; ++j) {
    const double sdev = at(in.sdev, fit * k + j);
    columns[j] = kind == Diagnostic::var_coord     ? sdev
                 : kind == Diagnostic::var_contrib ? 10
                 : kind == Diagnostic::ind_cos2    ? lift
                 : kind == Diagnostic::ind_contrib
                     ? reciprocal(sdev * lift) * (10 / std::sqrt(in.divisors[fit]))
                     : sdev * lift;
  }
  const bool squared = kind != Diagnostic::var_coord && kind != Diagnostic::var_cor;
  const Scalar* values = static_cast<const Scalar*>(in.values.data);
  for (Index i = begin; i < end; ++i) {
    const double row =
        !in.lengths ? (kind == Diagnostic::ind_contrib ? lift : 1)
        : kind == Diagnostic::ind_contrib
            ? std::sqrt(at(in.lengths, i)) * lift
            : reciprocal(at(in.lengths, i) * (kind == Diagnostic::var_coord ? 1 : lift));
    const Scalar* __restrict from = values + i * k;
    Scalar* __restrict to = out + i * k;
    if (squared) {
      for (Index j = 0; j < k; ++j) to[j] = static_cast<Scalar>(square(from[j] * columns[j] * row));
    } else {
      for (Index j = 0; j < k; ++j) to[j] = static_cast<Scalar>(from[j] * columns[j] * row + 0.0);
    }
  }
}

Index first_row(const DiagnosticInput& in, Index fit) {
  return in.bounds ? in.bounds[fit] : fit * (in.rows / in.fits);
}

// Scores on a tiny axis carry the rounding errors of the large ones. So that their contributions
// still sum to 100, such an axis takes its standard deviation from the scores themselves.
// Returns nothing if there is no such axis.
Vector measured_sdev(const DiagnosticInput& in) {
  const Index k = in.components;
  const double tiny = in.values.single ? 1e-2 : 1e-5;
  Vector sdev;
  for (Index fit = 0; fit < in.fits; ++fit) {
    const Index begin = first_row(in, fit), end = first_row(in, fit + 1);
    if (!in.lengths && end - begin < in.divisors[fit]) continue;  // only some of the fit's rows
    Index first = k;
    while (first > 0 && at(in.sdev, fit * k + first - 1) < tiny * at(in.sdev, fit * k)) --first;
    if (first == k || at(in.sdev, fit * k + first) == 0) continue;
    if (sdev.size() == 0)
      sdev = Vector::NullaryExpr(in.fits * k, [&](Index i) { return at(in.sdev, i); });
    auto own = sdev.segment(fit * k + first, k - first);
    const Vector unit = (own > 0).select(own, 1);
    Vector squares = Vector::Zero(k - first);
    for (Index i = begin; i < end; ++i) {
      const double weight = in.lengths ? at(in.lengths, i) : 1;
      for (Index j = first; j < k; ++j) {
        squares[j - first] += weight * square(at(in.values, i * k + j) / unit[j - first]);
      }
    }
    own *= (squares / in.divisors[fit]).sqrt();
  }
  return sdev;
}

}  // namespace

void compute_diagnostic(Diagnostic kind, DiagnosticInput in, Output out, int threads) {
  if (in.rows == 0) return;
  Vector measured = kind == Diagnostic::ind_contrib ? measured_sdev(in) : Vector();
  if (measured.size() > 0) in.sdev = {measured.data(), false};
  const Index share = in.rows / in.fits;
  const double work = 2 * kFlopsPerCell * in.rows * (in.components + 2);
  for_runs(Runs(in.rows, 1, work), threads, [&](Index begin, Index end) {
    Index fit = in.bounds ? std::upper_bound(in.bounds, in.bounds + in.fits, begin) - in.bounds - 1
                          : begin / share;
    for (; begin < end; ++fit) {
      const Index stop = std::min(end, first_row(in, fit + 1));
      out.visit([&](auto* cells) { rescale_fit(kind, in, fit, begin, stop, cells); });
      begin = stop;
    }
  });
}

}  // namespace eigenpca
