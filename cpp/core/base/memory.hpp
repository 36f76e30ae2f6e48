// Working memory, and the refusal of jobs that cannot fit.
#pragma once

#include <memory>
#include <new>
#include <stdexcept>

#include "core/base/types.hpp"

namespace eigenpca {

constexpr Index kCacheLine = 64;

struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool fits_in_memory(double bytes);

// Throws TooLarge, with the size and `advice`, if this process could never hold `bytes`.
void require_memory(double bytes, const char* advice);

// Fresh memory faults in several times faster as huge pages.
void prefer_huge_pages(void* data, std::size_t bytes);

inline void allocate(Matrix& matrix, Index rows, Index cols) {
  matrix.resize(rows, cols);
  prefer_huge_pages(matrix.data(), matrix.size() * sizeof(double));
}

// Uninitialised, aligned to a cache line, and only ever growing, so that reuse allocates nothing.
template <class T>
class Buffer {
 public:
  T* reserve(Index count) {
    if (count > capacity_) {
      data_.reset(static_cast<T*>(::operator new(count * sizeof(T), kAlignment)));
      capacity_ = count;
      prefer_huge_pages(data(), count * sizeof(T));
    }
    return data();
  }

  T* data() const { return data_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{kCacheLine};

  struct Free {
    void operator()(T* data) const { ::operator delete(data, kAlignment); }
  };

  std::unique_ptr<T, Free> data_;
  Index capacity_ = 0;
};

}  // namespace eigenpca
