// Says which instruction-set levels this processor can run. Built for the baseline alone.
#include <Python.h>

#if defined(_M_X64)
#include <immintrin.h>
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

namespace {

// 1, 3 or 4, as the x86-64 psABI numbers them. Other processors have one level.
long highest_level() {
#if defined(__x86_64__) || defined(_M_X64)
  enum { eax, ebx, ecx, edx };
  const auto query = [](unsigned leaf, int which) {
    unsigned registers[4];
#ifdef _M_X64
    __cpuidex(reinterpret_cast<int*>(registers), leaf, 0);
#else
    __cpuid_count(leaf, 0, registers[eax], registers[ebx], registers[ecx], registers[edx]);
#endif
    return registers[which];
  };
  const auto has = [](unsigned long long bits, unsigned wanted) {
    return (bits & wanted) == wanted;
  };
  // SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX, F16C; then LZCNT.
  if (query(0, eax) < 7 || !has(query(1, ecx), 0x38d83201) || !has(query(0x80000001, ecx), 0x20)) {
    return 1;
  }
  // Which registers the operating system saves.
#ifdef _M_X64
  const unsigned long long saved = _xgetbv(0);
#else
  unsigned saved, high;
  __asm__("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
#endif
  if (!has(saved, 0x6) || !has(query(7, ebx), 0x128)) return 1;       // BMI1, AVX2, BMI2
  return has(saved, 0xe6) && has(query(7, ebx), 0xd0030000) ? 4 : 3;  // AVX-512 F, DQ, CD, BW, VL
#else
  return 1;
#endif
}

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_probe", nullptr, 0, nullptr, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit__probe() {
  PyObject* module = PyModule_Create(&definition);
  if (module && PyModule_AddIntConstant(module, "highest_level", highest_level()) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
