// Starting vectors: no structure, and the same on every run and platform.
#pragma once

#include <random>

#include "core/base/types.hpp"

namespace eigenpca {

class Noise {
 public:
  explicit Noise(Index seed) : engine_(seed) {}

  template <class Block>
  void fill(Block&& block) {
    for (Index i = 0; i < block.rows(); ++i) {
      for (Index j = 0; j < block.cols(); ++j) block(i, j) = (engine_() >> 11) * 0x1p-52 - 1;
    }
  }

 private:
  std::mt19937_64 engine_;
};

inline Matrix random_signs(Index rows, Index cols) {
  Matrix signs(rows, cols);
  Noise(rows).fill(signs);
  return signs.array().sign();
}

}  // namespace eigenpca
