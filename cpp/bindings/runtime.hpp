// What the core needs of the interpreter: the GIL, Ctrl-C, exceptions and SciPy's LAPACK.
#pragma once

#include "bindings/arrays.hpp"

namespace eigenpca::bindings {

// Below this many flops a call is over sooner than the GIL could be handed round.
constexpr double kTinyWork = 1e6;

// Runs `job`, unless it is tiny, without the GIL and with an ear for Ctrl-C.
void run(double work, Callback<> job);

void install_runtime();

}  // namespace eigenpca::bindings
