// The LAPACK routines that beat our own code on large matrices. The host program supplies them;
// without them every factorisation still works.
#pragma once

#include <vector>

#include "core/base/types.hpp"

namespace eigenpca {

struct Lapack {
  using Text = const char*;
  using In = const int*;

  void (*dsytrd)(Text uplo, In n, double* a, In lda, double* d, double* e, double* tau,
                 double* work, In lwork, int* info);
  void (*dstedc)(Text compz, In n, double* d, double* e, double* z, In ldz, double* work, In lwork,
                 int* iwork, In liwork, int* info);
  void (*dgesdd)(Text jobz, In m, In n, double* a, In lda, double* s, double* u, In ldu, double* vt,
                 In ldvt, double* work, In lwork, int* iwork, int* info);
};

// Loads the routines on first need, or returns null.
inline const Lapack* (*lapack_source)() = nullptr;

// Null also when a workspace for this matrix would overflow LAPACK's 32-bit sizes.
inline const Lapack* lapack_for(Index rows, Index cols) {
  const bool fits = 8.0 * rows * cols < std::numeric_limits<int>::max();
  return lapack_source && fits ? lapack_source() : nullptr;
}

// Calls routine(work, lwork, info) to ask for the workspace's size, then again for real.
template <class F>
bool with_workspace(const F& routine) {
  double size = 0;
  int length = -1, info = 0;
  routine(&size, &length, &info);
  length = std::max(1, static_cast<int>(size));
  Vector work(length);
  if (info == 0) routine(work.data(), &length, &info);
  return info == 0;
}

}  // namespace eigenpca
