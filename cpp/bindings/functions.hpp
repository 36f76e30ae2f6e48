// The functions of the extension module; `_native/core.pyi` documents them. Each follows one
// recipe: view the arrays, make room for the results, run the core, return the arrays.
#pragma once

#include "bindings/runtime.hpp"
#include "core/model/fit.hpp"

namespace eigenpca::bindings {

using py::handle;

// Options for `cols` columns. A flag is True, False or a float64 vector.
Options read_options(handle center, handle scale, Index cols, double ddof, int threads);

// The square roots of the weights, or nothing for None.
Vector root_weights(handle weights, Index rows);

// The leading fields of Python's Model.
py::tuple model_fields(Model& model, bool single, py::object scores, py::object dist, int threads);

void bind_fits(py::module_& module);
void bind_projections(py::module_& module);
void bind_stacks(py::module_& module);
void bind_summaries(py::module_& module);
void bind_matrices(py::module_& module);

}  // namespace eigenpca::bindings
