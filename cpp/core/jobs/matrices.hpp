// R's matrix functions, and the way back from scores to data, on the passes that the fit uses.
#pragma once

#include "core/model/fit.hpp"

namespace eigenpca {

// These use the options' centre, scale, row weights, ddof and threads: estimating the scale turns
// a covariance into a correlation. A Fault's column counts on from those of x into y.
void covariance(const Table& x, const Options& options, Output out);
void covariance(const Table& x, const Table& y, const Options& options, Output out);
void standardize(const Table& x, const Options& options, Output out);

// Throws a Fault that locates a cell unequal to its mirror image.
Axes symmetric_axes(const Table& s, SignRule rule, int threads);

// The thin SVD. Returns the left vectors.
Matrix singular_decomposition(const Table& x, int threads, Axes& axes);

// out = scores * rotation' * scale + center, with a model's column statistics.
void reconstruct(const Table& scores, const MatrixView& rotation, const MatrixView& columns,
                 Output out, int threads);

}  // namespace eigenpca
