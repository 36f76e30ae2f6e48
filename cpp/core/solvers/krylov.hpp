// The leading axes by block Lanczos on Z'Z, which is applied in one read of the table and never
// formed. The basis Q stays orthonormal, H = Q' Z'Z Q, and each Ritz pair of H must pass a residual
// test against its own eigenvalue. Costs 4 n p flops for each vector in each pass.
#pragma once

#include "core/solvers/problem.hpp"

namespace eigenpca {

enum class KrylovOutcome { solved, needs_double, too_slow };

// Vectors in a block: as many as one pass over the table can serve at little extra cost.
Index krylov_width(const Table& table);

// `pass_cost` and `budget` are in the units of costs.hpp: it gives up once finishing would cost
// more than the budget.
KrylovOutcome solve_krylov(const Problem& problem, double pass_cost, double budget, Axes& axes);

}  // namespace eigenpca
