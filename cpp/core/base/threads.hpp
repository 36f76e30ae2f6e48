// The parallel loop. Tasks are handed out dynamically, but their bounds and the order of their
// sums depend on the shape alone, so any number of threads gives the same bits.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/base/types.hpp"

namespace eigenpca {

// The limit set by threadpoolctl, else OMP_NUM_THREADS, else the size of the affinity mask.
int default_threads();
void set_default_threads(int count);

// Runs task(0) ... task(count - 1), on the calling thread too, and rethrows the first exception.
// `threads` 0 stands for the default.
void parallel_for(Index count, int threads, Callback<Index> task);

// Long loops call this between steps. It throws if the user has asked to stop.
void poll_interrupt();

// Makes poll_interrupt() call `check` on this thread now and then, until it returns false.
class InterruptScope {
 public:
  explicit InterruptScope(bool (*check)());
  ~InterruptScope();

 private:
  bool (*outer_)();
};

// Cuts `size` items into at most `most` runs of whole `step`s. `work` is the job's cost in flops: a
// run is worth waking a thread for, yet short enough for Ctrl-C to feel prompt. The runs get
// steadily shorter, so that the threads finish together.
class Runs {
 public:
  Runs(Index size, Index step, double work, Index most = std::numeric_limits<Index>::max())
      : size_(size), step_(step) {
    if (work < 5e6) return;
    const double wanted = std::max(std::min(work / 2.5e6, 64.0), work / 1e9);
    steps_ = ceil_div(size, step);
    count_ = std::max<Index>(1, std::min({static_cast<Index>(wanted), steps_, most}));
  }

  Index count() const { return count_; }
  Index end(Index run) const { return run + 1 == count_ ? size_ : begin(run + 1); }

  Index begin(Index run) const {
    // With few runs, the first would be most of the job.
    const double share = static_cast<double>(run) / count_, taper = count_ < 8 ? 0 : 1 - share;
    return step_ * (run + static_cast<Index>((steps_ - count_) * share * (1 + taper) + 0.5));
  }

 private:
  Index size_, step_, steps_ = 1, count_ = 1;
};

// Moving one number through memory takes about as long as this many flops.
constexpr double kFlopsPerCell = 24;

template <class F>
void for_runs(const Runs& runs, int threads, const F& body) {
  if (runs.count() == 1) return body(runs.begin(0), runs.end(0));
  parallel_for(runs.count(), threads, [&](Index run) { body(runs.begin(run), runs.end(run)); });
}

// compute(begin, end, part) overwrites a part; fold(total, part) adds it, always in run order.
template <class Part, class Compute, class Fold>
void reduce_runs(const Runs& runs, int threads, Part& total, const Compute& compute,
                 const Fold& fold) {
  if (runs.count() == 1) return compute(runs.begin(0), runs.end(0), total);
  std::vector<std::unique_ptr<Part>> finished(runs.count()), spare;
  std::mutex mutex;
  Index next = 0;
  parallel_for(runs.count(), threads, [&](Index run) {
    std::unique_lock lock(mutex);
    if (spare.empty()) spare.push_back(std::make_unique<Part>());
    auto part = std::move(spare.back());
    spare.pop_back();
    lock.unlock();
    compute(runs.begin(run), runs.end(run), *part);
    lock.lock();
    finished[run] = std::move(part);
    for (; next < runs.count() && finished[next]; ++next) {
      next == 0 ? std::swap(total, *finished[0]) : fold(total, *finished[next]);
      spare.push_back(std::move(finished[next]));
    }
  });
}

}  // namespace eigenpca
