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

// Cuts `size` items into runs of whole `step`s. `work` is the job's cost in flops: a run is worth
// waking a thread for, yet short enough for Ctrl-C to feel prompt.
class Runs {
 public:
  Runs(Index size, Index step, double work) : size_(size), length_(size) {
    if (work < 5e6) return;
    const double wanted = std::max(std::min(work / 2.5e6, 64.0), work / 2e9);
    length_ = round_up(ceil_div(size, static_cast<Index>(wanted)), step);
    count_ = ceil_div(size, length_);
  }

  Index count() const { return count_; }
  Index begin(Index run) const { return run * length_; }
  Index end(Index run) const { return std::min(size_, (run + 1) * length_); }

 private:
  Index size_, length_, count_ = 1;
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
