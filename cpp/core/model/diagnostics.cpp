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

}  // namespace

void compute_diagnostic(Diagnostic kind, const DiagnosticInput& in, Output out, int threads) {
  if (in.rows == 0) return;
  const Index share = in.rows / in.fits;
  const double work = 2 * kFlopsPerCell * in.rows * (in.components + 2);
  for_runs(Runs(in.rows, 1, work), threads, [&](Index begin, Index end) {
    Index fit = in.bounds ? std::upper_bound(in.bounds, in.bounds + in.fits, begin) - in.bounds - 1
                          : begin / share;
    for (; begin < end; ++fit) {
      const Index stop = std::min<Index>(end, in.bounds ? in.bounds[fit + 1] : (fit + 1) * share);
      out.visit([&](auto* cells) { rescale_fit(kind, in, fit, begin, stop, cells); });
      begin = stop;
    }
  });
}

}  // namespace eigenpca
