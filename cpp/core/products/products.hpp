// Every product that a solver asks of Z, each in one read of the table.
#pragma once

#include "core/data/standardized.hpp"

namespace eigenpca {

// A symmetric matrix, of which only the lower triangle counts. Rows are padded to whole packets.
class Symmetric {
 public:
  void set_zero(Index size) {
    size_ = size;
    stride_ = round_up(size, kLanes<float>);
    // Rows a power of two apart would compete for the same cache sets.
    if (stride_ % 128 == 0) stride_ += kLanes<float>;
    const Index cells = round_up(size, kLanes<double>) * stride_;
    std::fill_n(cells_.reserve(cells), cells, 0.0);
  }

  Index size() const { return size_; }
  Index stride() const { return stride_; }
  double* row(Index i) const { return cells_.data() + i * stride_; }
  Eigen::Map<Vector> lower(Index i) const { return {row(i), i + 1}; }

  Eigen::Map<Matrix, 0, Eigen::OuterStride<>> view() const {
    return {row(0), size_, size_, Eigen::OuterStride<>(stride_)};
  }

  void assign(const MatrixView& other) {
    set_zero(other.rows());
    for (Index i = 0; i < size_; ++i) std::copy_n(other.row(i).data(), i + 1, row(i));
  }

  void add(const Symmetric& other) const {
    for (Index i = 0; i < size_; ++i) lower(i) += other.lower(i);
  }

  // Adds weight * v v'.
  void add_outer(double weight, const Vector& v) const {
    for (Index i = 0; i < size_; ++i) lower(i) += (weight * v[i]) * v.head(i + 1);
  }

  // For the Gram matrix of some rows, gives that of the same rows less their mean.
  void center() const {
    const Vector means =
        view().selfadjointView<Eigen::Lower>() * Eigen::VectorXd::Ones(size_) / size_;
    const Vector halves = means - means.mean() / 2;
    for (Index i = 0; i < size_; ++i) lower(i) -= halves[i] + halves.head(i + 1);
  }

  // Multiplies row and column j by factor(j).
  void rescale(const Vector& factor) const {
    for (Index i = 0; i < size_; ++i) lower(i) = lower(i) * factor[i] * factor.head(i + 1);
  }

 private:
  Index size_ = 0, stride_ = 0;
  Buffer<double> cells_;
};

// What one pass learns about each column of Z.
struct ColumnSums {
  Vector sums;     // of root_weight * z
  Vector squares;  // of z^2
  Vector nonzero;  // positive unless z is zero throughout, even where its squares underflow

  void set_zero(Index cols) { sums.setZero(cols), squares.setZero(cols), nonzero.setZero(cols); }
  void add(const ColumnSums& other) {
    sums += other.sums, squares += other.squares, nonzero += other.nonzero;
  }

  template <class Scalar>
  void add(Range cols, const Tally<Scalar>& tally) {
    for (Index j = 0, at = cols.begin; at < cols.end; ++j, ++at) {
      sums[at] += tally.sums[j], squares[at] += tally.squares[j],
          nonzero[at] += tally.bits[j] != 0 ? 1.0 : 0.0;
    }
  }
};

// Both, for some rows.
struct CrossSums {
  Symmetric cross;
  ColumnSums sums;
};

// Whether each thread can afford a Z'Z of its own.
bool is_narrow(Index rows, Index cols);

// Z'Z, in n p^2 flops, and if wanted the sums of a dense table's columns. For those, a flipped Z
// must be narrow and unweighted.
void cross_product(const Standardized& z, Symmetric& out, ColumnSums* sums = nullptr);

// The column sums alone. A sparse table's map must have factors of 1 and remainders of 0.
void column_sums(const Standardized& z, ColumnSums& out);

// The right-hand side of a product, packed once for the kernel.
class Packed {
 public:
  void assign(const MatrixView& matrix, bool single);

  Index cols() const { return cols_; }

  template <class Scalar>
  Panels<Scalar> panels() const {
    if constexpr (std::is_same_v<Scalar, double>) {
      return {doubles_.data(), width_, size_};
    } else {
      return {floats_.data(), width_, size_};
    }
  }

 private:
  Index cols_ = 0, width_ = 0, size_ = 0;
  Buffer<double> doubles_;
  Buffer<float> floats_;
};

// Some finished rows of Z B, and if asked for the squared lengths of those rows of Z.
struct ProductBlock {
  Range rows;
  double* values;
  Index stride;
  double* squares;

  double* row(Index i) const { return values + (i - rows.begin) * stride; }
};

// Hands Z B to `use` block by block, from several threads. 2 n p k flops. `home` is the n x k
// array that the blocks are bound for: if its rows are whole packets, they are made there.
void multiply_blocks(const Standardized& z, const Packed& b, bool squares,
                     Callback<const ProductBlock&> use, Range rows, double* home = nullptr);

// Z B as a matrix.
void multiply(const Standardized& z, const MatrixView& b, MatrixSpan out);
Matrix multiply(const Standardized& z, const MatrixView& b);

// (Z B)'(Z B), without holding Z B.
void cross_product_of(const Standardized& z, const MatrixView& b, Symmetric& out);

// Z'(Z V) for a narrow V. 4 n p k flops.
Matrix normal_product(const Standardized& z, const MatrixView& v);

}  // namespace eigenpca
