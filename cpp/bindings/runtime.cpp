#include "bindings/runtime.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "core/base/memory.hpp"
#include "core/base/threads.hpp"
#include "core/factor/lapack.hpp"

namespace eigenpca::bindings {
namespace {

thread_local PyThreadState* released = nullptr;  // what this thread needs to take the GIL back

// At exit, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding its stack,
// which would free Python objects without the GIL. Such a thread waits here instead, as in 3.14.
struct HaltIfEnded {
  bool ended = true;

  ~HaltIfEnded() {
    while (ended) std::this_thread::sleep_for(std::chrono::hours(1));
  }
};

// Only the main thread receives signals, so any other stops asking.
bool check_signals() {
  HaltIfEnded guard;
  PyEval_RestoreThread(released);
  bool is_main = false;
  std::exception_ptr error;
  try {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const py::object main = py::module_::import("threading").attr("main_thread")();
    is_main = main.attr("ident").cast<unsigned long>() == PyThread_get_thread_ident();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  PyEval_SaveThread();
  guard.ended = false;
  if (error) std::rethrow_exception(error);
  return is_main;
}

const Lapack* load_lapack() {
  enum State { unknown, missing, loaded };
  static std::atomic<State> state = unknown;
  static Lapack lapack;
  if (state == unknown) {
    const py::gil_scoped_acquire gil;
    const py::dict found = py::module_::import("eigenpca._native.lapack").attr("routines")();
    const auto take = [&](const char* name, auto& routine) {
      void* address = found[name].cast<py::capsule>().get_pointer();
      routine = reinterpret_cast<std::remove_reference_t<decltype(routine)>>(address);
    };
    // The import may have let another thread get here first.
    if (state == unknown && !found.empty()) {
      take("dsytrd", lapack.dsytrd), take("dstedc", lapack.dstedc);
      take("dgesdd", lapack.dgesdd);
    }
    state = found.empty() ? missing : loaded;
  }
  return state == loaded ? &lapack : nullptr;
}

void translate(std::exception_ptr error) {
  try {
    if (error) std::rethrow_exception(error);
  } catch (const Fault& fault) {
    const py::object type = py::module_::import("eigenpca._native").attr("CoreError");
    py::set_error(type, type(static_cast<int>(fault.kind), fault.row, fault.column, fault.count));
  } catch (const TooLarge& refusal) {
    py::set_error(PyExc_MemoryError, refusal.what());
  }
}

}  // namespace

void run(double work, Callback<> job) {
  if (work < kTinyWork) return job();
  released = PyEval_SaveThread();
  std::exception_ptr error;
  try {
    const InterruptScope interruptible(check_signals);
    job();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  HaltIfEnded guard;
  PyEval_RestoreThread(released);
  guard.ended = false;
  if (error) std::rethrow_exception(error);
}

void install_runtime() {
  lapack_source = load_lapack;
  py::register_local_exception_translator(translate);
}

}  // namespace eigenpca::bindings

// threadpoolctl reaches the thread limit through these.
extern "C" PYBIND11_EXPORT int eigenpca_get_num_threads() { return eigenpca::default_threads(); }
extern "C" PYBIND11_EXPORT void eigenpca_set_num_threads(int count) {
  eigenpca::set_default_threads(count);
}
