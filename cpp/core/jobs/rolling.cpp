// Rolling windows without subtraction, so nothing drifts and an outlier leaves no trace. A run of
// consecutive windows shares a core of at least half their rows. Each window's scatter is the
// core's, plus a running sum of the rows before it, plus a running sum of the rows after it.
#include "core/base/threads.hpp"
#include "core/jobs/stack.hpp"

namespace eigenpca {
namespace {

class WindowRun {
 public:
  WindowRun(const Table& table, Index window, Index step, const Options& options,
            StackWriter& writer)
      : table_(table), window_(window), step_(step), options_(options), writer_(writer) {}

  void fit(Range windows) {
    const Range core{(windows.end - 1) * step_, windows.begin * step_ + window_};
    const bool shared = windows.size() > 1 && measure_core(core);
    if (shared) {
      before_.resize(std::max<Index>(before_.size(), windows.size()));
      clear(before_[0]), clear(after_);
      for (Index i = 1; i < windows.size(); ++i) {
        measure(core.begin - i * step_, before_[i]);
        add(before_[i], before_[i - 1]);
      }
    }
    for (Index i = 0; i < windows.size(); ++i) {
      const Index slot = windows.begin + i, end = slot * step_ + window_;
      if (shared && i > 0) measure(end - step_, latest_), add(after_, latest_);
      const auto fit = [&] {
        const Table rows = table_.slice({end - window_, end});
        Fitter& fitter = writer_.fitter;
        if (shared && fitter.moments.extend(core_, before_[windows.size() - 1 - i], after_,
                                            window_ - core.size(), options_.center)) {
          fitter.fit_measured(rows, options_, writer_.model);
        } else {
          fitter.fit(rows, options_, writer_.model);
        }
      };
      writer_.write(slot, fit, table_.slice({end - 1, end}), slot, options_.threads);
    }
  }

 private:
  Standardized rows(Range range, const ColumnMap* map) const {
    return {table_.slice(range), map, nullptr, false, false, options_.threads};
  }

  bool measure_core(Range core) {
    try {
      core_.measure(rows(core, nullptr), options_.center, true);
    } catch (const Fault&) {
      return false;  // each window will find it again, and say where it lies
    }
    core_.map.seal(false);
    return true;
  }

  void measure(Index first, CrossSums& out) const {
    cross_product(rows({first, first + step_}, &core_.map), out.cross, &out.sums);
  }

  void clear(CrossSums& sums) const {
    sums.cross.set_zero(table_.cols()), sums.sums.set_zero(table_.cols());
  }

  static void add(CrossSums& total, const CrossSums& more) {
    total.cross.add(more.cross), total.sums.add(more.sums);
  }

  const Table& table_;
  const Index window_, step_;
  const Options& options_;
  StackWriter& writer_;
  Moments core_;
  std::vector<CrossSums> before_;  // entry i sums the i steps before the core
  CrossSums after_, latest_;
};

template <class Scalar>
void follow_signs(const Stack& out, Scalar* rotations) {
  const Index p = out.variables, k = out.rank;
  const Scalar* previous = nullptr;
  for (Index i = 0; i < out.fits; ++i) {
    if (out.faults[4 * i] != Fault::none) {
      if (out.skip_faults) continue;
      return;
    }
    Scalar* rotation = rotations + i * p * k;
    for (Index axis = 0; previous && axis < k; ++axis) {
      double agreement = 0;
      for (Index j = axis; j < p * k; j += k) agreement += rotation[j] * previous[j];
      if (agreement >= 0) continue;
      for (Index j = axis; j < p * k; j += k) rotation[j] = 0 - rotation[j];
      if (auto* scores = static_cast<Scalar*>(out.scores.data)) {
        scores[i * k + axis] = 0 - scores[i * k + axis];
      }
    }
    previous = rotation;
  }
}

}  // namespace

void fit_windows(const Table& table, Index window, Index step, const Options& options,
                 const Stack& out) {
  const Index p = table.cols();
  // Longer runs measure fewer cores, but keep a p x p sum for each window.
  const Index longest = std::clamp<Index>(std::min(window / 4 + 32, (1 << 21) / (p * p)), 1, 4096);
  const Index length = window < p ? 1 : std::min(longest, window / 2 / step + 1);
  const double each = fit_work(window / length + p, p);
  const bool large = each > kLargeFit;
  Options own = options;
  if (!large) own.threads = 1;
  std::atomic<Index> first_fault = out.fits;
  const Runs runs(out.fits, length, each * out.fits);
  for_runs(runs, large ? 1 : options.threads, [&](Index begin, Index end) {
    StackWriter writer(out, first_fault);
    WindowRun run(table, window, step, own, writer);
    for (Index first = begin; first < end; first += length) {
      run.fit({first, std::min(first + length, end)});
      poll_interrupt();
    }
  });
  out.rotation.visit([&](auto* rotations) { follow_signs(out, rotations); });
}

}  // namespace eigenpca
