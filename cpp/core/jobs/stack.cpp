#include "core/jobs/stack.hpp"

#include "core/base/random.hpp"
#include "core/base/threads.hpp"
#include "core/factor/triangular.hpp"

namespace eigenpca {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

void fill_nan(const Output& array, Index offset, Index count) {
  if (array) array.visit([&](auto* cells) { std::fill_n(cells + offset, count, kNotANumber); });
}

// A small table is over before the hardware would notice that it is being read or written.
void prefetch_start(const Table& table) {
  constexpr Index kMost = 64;
  const char* lines[kMost];
  const Index count = table.addresses({0, table.rows()}, {0, table.cols()}, lines, kMost);
  for (Index i = 0; i < count; ++i) simd::prefetch(lines[i]);
}

void add_null_axes(Model& model, Index rank) {
  const Index p = model.rotation.rows(), known = model.rotation.cols();
  model.sdev.conservativeResizeLike(Vector::Zero(rank));
  model.rotation.conservativeResize(p, rank);
  Matrix extra(p, rank - known);
  Noise(p).fill(extra);
  orthonormalize(Standardized::plain(model.rotation.leftCols(known), 1), extra);
  Vector signs;
  find_signs(extra, SignRule::largest, 1, signs);
  apply_signs(extra, signs, 1);
  model.rotation.rightCols(rank - known) = extra;
}

}  // namespace

void StackWriter::store(Index slot, const Table& scored, Index first_score, int threads) {
  const Index p = out_.variables, k = out_.rank;
  const bool complete = model.method != Method::krylov;
  double* all_sdev = out_.all_sdev + slot * out_.spectrum;
  std::fill(std::copy_n(model.sdev.data(), model.sdev.size(), all_sdev), all_sdev + out_.spectrum,
            complete ? 0 : kNotANumber);
  if (model.rotation.cols() < k) add_null_axes(model, k);
  out_.sdev.write(slot * k, model.sdev.data(), k);
  out_.rotation.write(slot * p * k, model.rotation.data(), p * k);
  std::copy_n(model.columns.data(), kColumnRows * p, out_.columns + slot * kColumnRows * p);
  out_.total_sdev[slot] = model.total_sdev;
  out_.methods[slot] = static_cast<std::uint8_t>(model.method);
  if (!out_.scores) return;
  projector_.prepare(model, out_.scores.single);
  projector_.project(
      scored,
      {out_.scores.from(first_score * k), out_.dist.from(first_score), nullptr, nullptr, true},
      threads);
}

void StackWriter::fail(Index slot, const Fault& fault, Index scores, Index first_score) {
  const Index p = out_.variables, k = out_.rank;
  const std::int64_t record[] = {fault.kind, fault.row, fault.column, fault.count};
  std::copy_n(record, 4, out_.faults + 4 * slot);
  fill_nan(out_.sdev, slot * k, k);
  fill_nan(out_.rotation, slot * p * k, p * k);
  fill_nan(out_.scores, first_score * k, scores * k);
  fill_nan(out_.dist, first_score, scores);
  fill_nan({out_.all_sdev}, slot * out_.spectrum, out_.spectrum);
  fill_nan({out_.columns}, slot * kColumnRows * p, kColumnRows * p);
  out_.total_sdev[slot] = kNotANumber;
  out_.methods[slot] = static_cast<std::uint8_t>(Method::eigen);
  Index first = first_fault_;
  while (!out_.skip_faults && slot < first && !first_fault_.compare_exchange_weak(first, slot)) {
  }
}

void StackWriter::write(Index slot, Callback<> fit, const Table& scored, Index first_score,
                        int threads) {
  std::fill_n(out_.faults + 4 * slot, 4, 0);
  if (slot > first_fault_) return;
  try {
    fit();
    store(slot, scored, first_score, threads);
  } catch (const Fault& fault) {
    fail(slot, fault, scored.rows(), first_score);
  }
}

void fit_tables(const std::function<Table(Index)>& tables,
                const std::function<Index(Index)>& first_score, const Options& options,
                const Stack& out) {
  const auto work = [&](Index i) {
    return fit_work(static_cast<double>(first_score(i + 1) - first_score(i)), out.variables);
  };
  const auto is_large = [&](Index i) { return out.fits == 1 || work(i) > kLargeFit; };
  const auto fit = [&](StackWriter& writer, Index i, const Options& own) {
    const Table table = tables(i);
    writer.write(
        i, [&] { writer.fitter.fit(table, own, writer.model); }, table, first_score(i),
        own.threads);
  };

  // Small tables share out the threads; then each large one has them all.
  double small_work = 0;
  for (Index i = 0; i < out.fits; ++i) small_work += is_large(i) ? 0 : work(i);
  Options serial = options;
  serial.threads = 1;
  std::atomic<Index> first_fault = out.fits;
  for_runs(Runs(out.fits, 1, small_work), options.threads, [&](Index begin, Index end) {
    StackWriter writer(out, first_fault);
    for (Index i = begin; i < end; ++i) {
      if (i + 1 < end) prefetch_start(tables(i + 1));
      if (!is_large(i)) fit(writer, i, serial);
    }
  });
  StackWriter writer(out, first_fault);
  for (Index i = 0; i < out.fits; ++i) {
    if (is_large(i)) fit(writer, i, options);
  }
}

void project_stack(const Stack& stack, const double* divisors, const Table& rows, int threads) {
  const Index p = stack.variables, k = stack.rank;
  const double work = stack.fits * (1e4 + kFlopsPerCell * p * (k + kColumnRows));
  for_runs(Runs(stack.fits, 1, work), threads, [&](Index begin, Index end) {
    Projector projector;
    Matrix rotation(p, k);
    Vector sdev(k);
    for (Index i = begin; i < end; ++i) {
      stack.sdev.visit([&](auto* from) { std::copy_n(from + i * k, k, sdev.data()); });
      if (std::isnan(sdev[0])) {
        fill_nan(stack.scores, i * k, k);
        continue;
      }
      stack.rotation.visit(
          [&](auto* from) { std::copy_n(from + i * p * k, p * k, rotation.data()); });
      const Eigen::Map<const Matrix> columns(stack.columns + i * kColumnRows * p, kColumnRows, p);
      projector.prepare(columns, rotation, sdev.data(), divisors[i], stack.scores.single);
      try {
        projector.project(rows.slice({i, i + 1}), {stack.scores.from(i * k), {}}, 1);
      } catch (Fault& fault) {
        fault.row = i;
        throw;
      }
    }
  });
}

}  // namespace eigenpca
