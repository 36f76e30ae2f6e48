// Plain walks over the cells of a table, for when a pass has met NaN, infinity or extreme sizes.
#pragma once

#include "core/data/table.hpp"

namespace eigenpca {

// Throws a Fault that locates the first NaN or infinity, if there is one, and counts them.
void require_finite(const Table& table);

Vector largest_magnitudes(const Table& table);

}  // namespace eigenpca
