// Z'(Z V) in one read of the table: each block is used twice while it is still in cache.
// Only the shift is applied cell by cell. With S the shifted table or its transpose,
//
//   Z = diag(a) (S - u w') diag(c),
//
// and the weights, remainders and factors in a, u, w and c are applied to the narrow matrices.
#include "core/base/threads.hpp"
#include "core/products/line_kernels.hpp"
#include "core/products/products.hpp"
#include "core/products/sparse.hpp"

namespace eigenpca {
namespace {

template <class Scalar, bool Along>
class NormalProduct {
  using Cells = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Few = Eigen::Array<double, 1, kFew>;
  // Lines taken at once: whole ones, and stretches, which the hardware fetches less readily.
  static constexpr Index kGroup = 18, kStretchGroup = 9;

  // S'T, in the layout that its kernel writes, and u'T.
  struct Part {
    Matrix product;
    Few along_u;
  };

 public:
  explicit NormalProduct(const Standardized& z)
      : z_(z), rows_are_lines_(z.table.by_rows() != z.flipped) {
    const ColumnMap& map = *z.map;
    remainder_ = (map.shift - map.shift.cast<Scalar>().template cast<double>()) + map.remainder;
    minus_shift_ = map.coefficients<Scalar>() + map.stride();
  }

  void apply(const MatrixView& v, MatrixSpan out) {
    const Index n = z_.rows(), p = z_.cols();
    Matrix scaled = Matrix::Zero(round_up(p, kLanes<Scalar>), kFew);
    along_w_.setZero();
    for (Index j = 0; j < p; ++j) {
      scaled.row(j).head(v.cols()) = c(j) * v.row(j);
      along_w_ += w(j) * scaled.row(j).template head<kFew>().array();
    }
    vectors_ = scaled.cast<Scalar>();
    if (rows_are_lines_) vectors_ = scaled.transpose().cast<Scalar>();

    // When rows run along the lines, a block is a stretch of every line. Long stretches are faster
    // even once a block outgrows the cache.
    const Index stretches = round_up(ceil_div(n * sizeof(Scalar), 16384), 4);
    const Index height = rows_are_lines_ ? kGroup : round_up(ceil_div(n, stretches), 64);
    Part total;
    reduce_runs(
        Runs(n, rows_are_lines_ ? 8 * height : height, 24.0 * n * p), z_.threads, total,
        [&](Index begin, Index end, Part& part) {
          part.along_u.setZero();
          rows_are_lines_ ? by_whole_lines({begin, end}, part)
                          : by_stretches({begin, end}, height, part);
        },
        [](Part& sum, const Part& part) {
          sum.product += part.product, sum.along_u += part.along_u;
        });
    for (Index j = 0; j < p; ++j) {
      for (Index k = 0; k < v.cols(); ++k) {
        const double sum = rows_are_lines_ ? total.product(k, j) : total.product(j, k);
        out(j, k) = c(j) * (sum - w(j) * total.along_u[k]);
      }
    }
  }

 private:
  double weight(Index i) const { return z_.root_weights ? z_.root_weights[i] : 1; }
  double a(Index i) const { return z_.flipped ? z_.map->factor[i] : weight(i); }
  double c(Index j) const { return z_.flipped ? weight(j) : z_.map->factor[j]; }
  double u(Index i) const { return z_.flipped ? remainder_[i] : 1; }
  double w(Index j) const { return z_.flipped ? 1 : remainder_[j]; }

  // Turns row i of S (c V) into that of T = a Z V.
  Eigen::Array<Scalar, 1, kFew> finish_row(Index i, const Few& raw, Part& part) const {
    const Few row = (raw - u(i) * along_w_) * a(i) * a(i);
    part.along_u += u(i) * row;
    return row.template cast<Scalar>();
  }

  // Points `list` at a stretch of `lines`, then at the next `ahead` lines if they are read in
  // place.
  ShiftedLines<Scalar, Along> view(Range lines, Index ahead, Range part, const Scalar** list,
                                   Scalar* scratch) const {
    for (Index l = 0; l < lines.size(); ++l) {
      list[l] = z_.table.read(lines.begin + l, part, scratch + l * part.size());
    }
    for (Index l = 0; l < ahead; ++l) {
      const Scalar* next = z_.table.template in_place<Scalar>(lines.end + l);
      list[lines.size() + l] = next ? next + part.begin : list[0];
    }
    return {list, lines.size(), part.size(), minus_shift_ + (Along ? part.begin : lines.begin)};
  }

  void by_whole_lines(Range rows, Part& part) const {
    const Index p = z_.cols(), stride = vectors_.cols();
    part.product.setZero(kFew, stride);
    Buffer<Scalar> scratch;
    scratch.reserve(kGroup * p);
    for (Index top = rows.begin; top < rows.end; top += kGroup) {
      const Range lines{top, std::min(top + kGroup, rows.end)};
      const Index ahead = std::min(kGroup, rows.end - lines.end);
      const Scalar* list[2 * kGroup];
      const auto block = view(lines, ahead, {0, p}, list, scratch.data());
      Eigen::Array<double, kGroup, kFew, Eigen::RowMajor> raw;
      Eigen::Array<Scalar, kGroup, kFew, Eigen::RowMajor> t;
      add_dots(block, vectors_.data(), stride, raw.setZero().data());
      for (Index l = 0; l < lines.size(); ++l) t.row(l) = finish_row(top + l, raw.row(l), part);
      add_combinations(block, t.data(), ahead, part.product.data(), stride);
    }
  }

  void by_stretches(Range rows, Index height, Part& part) const {
    const Index p = z_.cols(), stride = height + kLanes<Scalar>;
    part.product.setZero(p, kFew);
    Buffer<Scalar> scratch;
    scratch.reserve(kStretchGroup * height);
    Matrix raw(kFew, stride);
    Cells t(kFew, stride);
    for (Index top = rows.begin; top < rows.end; top += height) {
      const Range stretch{top, std::min(top + height, rows.end)};
      const Scalar* list[2 * kStretchGroup];
      raw.setZero(), t.setZero();
      for (Index l = 0; l < p; l += kStretchGroup) {
        const Range lines{l, std::min(l + kStretchGroup, p)};
        const Index ahead = std::min(kStretchGroup, p - lines.end);
        add_combinations(view(lines, ahead, stretch, list, scratch.data()), &vectors_(l, 0), ahead,
                         raw.data(), stride);
      }
      for (Index i = 0; i < stretch.size(); ++i) {
        t.col(i) = finish_row(top + i, raw.col(i).transpose(), part).transpose();
      }
      // Backwards, to start on the lines that are still in cache.
      for (Index l = p; l > 0; l -= kStretchGroup) {
        const Range lines{std::max<Index>(l - kStretchGroup, 0), l};
        add_dots(view(lines, 0, stretch, list, scratch.data()), t.data(), stride,
                 &part.product(lines.begin, 0));
      }
    }
  }

  const Standardized& z_;
  const bool rows_are_lines_;
  const Scalar* minus_shift_;
  Vector remainder_;
  Cells vectors_;  // c V, in the layout that its kernel reads
  Few along_w_;    // w' c V
};

template <class Scalar, bool Along>
void normal_dense(const Standardized& z, const MatrixView& v, Matrix& out) {
  NormalProduct<Scalar, Along> product(z);
  for (Index left = 0; left < v.cols(); left += kFew) {
    const Index count = std::min<Index>(kFew, v.cols() - left);
    product.apply(v.middleCols(left, count), out.middleCols(left, count));
  }
}

}  // namespace

Matrix normal_product(const Standardized& z, const MatrixView& v) {
  if (z.sparse()) return sparse_normal_product(z, v);
  if (!z.map) {
    ColumnMap identity;
    identity.set_identity(z.table.cols());
    identity.seal(z.single);
    Standardized mapped = z;
    mapped.map = &identity;
    return normal_product(mapped, v);
  }
  if (v.cols() > 4 * kFew || !(z.map->gain == 1).all()) {
    return multiply(z.transposed(), multiply(z, v));
  }
  Matrix out(v.rows(), v.cols());
  z.with_scalar([&](auto scalar) {
    using Scalar = decltype(scalar);
    z.table.by_rows() ? normal_dense<Scalar, true>(z, v, out)
                      : normal_dense<Scalar, false>(z, v, out);
  });
  return out;
}

}  // namespace eigenpca
