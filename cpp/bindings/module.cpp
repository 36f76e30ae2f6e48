// One copy of this module is built for each instruction-set level. It binds functions and no
// classes, so that the copies share no state.
#include "bindings/functions.hpp"
#include "core/base/threads.hpp"

PYBIND11_MODULE(EIGENPCA_MODULE, module) {
  using namespace eigenpca;
  using namespace eigenpca::bindings;

  install_runtime();
  bind_fits(module);
  bind_projections(module);
  bind_stacks(module);
  bind_summaries(module);
  bind_matrices(module);

  module.def("default_threads", default_threads);
  module.def("require_memory", [](double bytes, const std::string& advice) {
    require_memory(bytes, advice.c_str());
  });
  module.attr("eigen_version") = EIGEN_VERSION_STRING;
  module.attr("compiler") = EIGENPCA_COMPILER;
}
