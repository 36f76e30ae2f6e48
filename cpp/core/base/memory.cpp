#include "core/base/memory.hpp"

#include <cstdint>
#include <cstdio>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace eigenpca {
namespace {

// The least of physical memory, the address-space limit and a container's limit.
double memory_limit() {
#ifdef _WIN32
  MEMORYSTATUSEX status{sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (rlimit cap; getrlimit(RLIMIT_AS, &cap) == 0) {
    limit = std::min(limit, static_cast<double>(cap.rlim_cur));
  }
  for (auto* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::FILE* file = std::fopen(path, "r")) {
      if (double bytes; std::fscanf(file, "%lf", &bytes) == 1) limit = std::min(limit, bytes);
      std::fclose(file);
    }
  }
  return limit;
#endif
}

}  // namespace

bool fits_in_memory(double bytes) { return bytes < 1e8 || bytes <= memory_limit(); }

void require_memory(double bytes, const char* advice) {
  if (!fits_in_memory(bytes)) {
    char text[400];
    std::snprintf(text, sizeof text,
                  "this job needs about %.1f GB of memory, but at most %.1f GB can be had; %s",
                  bytes / 1e9, memory_limit() / 1e9, advice);
    throw TooLarge(text);
  }
}

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = 4096;
  if (bytes < (4u << 20)) return;
  const std::size_t skip = kPage - reinterpret_cast<std::uintptr_t>(data) % kPage;
  madvise(static_cast<char*>(data) + skip, bytes - skip, MADV_HUGEPAGE);
#endif
}

}  // namespace eigenpca
