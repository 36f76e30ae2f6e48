#include "core/base/threads.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <system_error>
#include <thread>

#ifndef _WIN32
#include <pthread.h>
#include <sched.h>
#endif

namespace eigenpca {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a sleeping core costs about this long, so waiting awake for less is a gain.
constexpr auto kSpinTime = std::chrono::microseconds(150);
constexpr auto kPollInterval = std::chrono::milliseconds(50);
constexpr int kMostThreads = 256;

std::atomic<int> thread_limit{0};
thread_local bool (*interrupt_check)() = nullptr;
thread_local Clock::time_point last_poll;

template <class Ready>
void spin_until(const Ready& ready) {
  const auto deadline = Clock::now() + kSpinTime;
  while (!ready() && Clock::now() < deadline) std::this_thread::yield();
}

struct Job {
  Job(Index count, int seats, Callback<Index> task) : count(count), seats(seats), task(task) {}

  void work() {
    try {
      for (Index i = next++; i < count; i = next++) {
        task(i);
        poll_interrupt();
      }
    } catch (...) {
      next = count;
      if (!failed.exchange(true)) error = std::current_exception();
    }
  }

  const Index count;
  int seats;  // helpers that may still join; guarded by the pool's mutex
  const Callback<Index> task;
  std::atomic<Index> next{0};
  std::atomic<int> helpers{0};
  std::atomic<bool> failed{false};
  std::exception_ptr error;
};

// Helpers live as long as the process and serve the jobs of any number of callers.
class Pool {
 public:
  void run(Job& job) {
    std::unique_lock lock(mutex_);
    hire(job.seats);
    open_.push_back(&job);
    open_count_ = open_.size();
    const int seats = job.seats;
    lock.unlock();
    for (int i = 0; i < seats; ++i) posted_.notify_one();

    job.work();

    lock.lock();
    close(job);
    lock.unlock();
    const auto alone = [&] { return job.helpers == 0; };
    spin_until(alone);
    lock.lock();
    left_.wait(lock, alone);
  }

 private:
  void hire(int wanted) {
    try {
      for (; hired_ < wanted; ++hired_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      // The system has no thread to spare; the job gives the same answer with fewer.
    }
  }

  void close(Job& job) {
    open_.erase(std::remove(open_.begin(), open_.end(), &job), open_.end());
    open_count_ = open_.size();
  }

  [[noreturn]] void serve() {
    const auto wanted = [&] { return open_count_ > 0; };
    while (true) {
      spin_until(wanted);
      std::unique_lock lock(mutex_);
      posted_.wait(lock, wanted);
      Job& job = *open_.front();
      ++job.helpers;
      if (--job.seats == 0) close(job);
      lock.unlock();
      job.work();
      lock.lock();
      close(job);
      if (--job.helpers == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_, left_;
  std::vector<Job*> open_;
  std::atomic<std::size_t> open_count_{0};
  int hired_ = 0;
};

// Never destroyed, since its helpers outlive static objects. A forked child has none of the
// parent's helpers, so it abandons that pool for a new one.
Pool* pool = [] {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
#endif
  return new Pool;
}();

}  // namespace

int default_threads() {
  if (const int limit = thread_limit; limit > 0) return limit;
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    if (const int count = std::atoi(text); count > 0) return count;
  }
#ifdef __linux__
  if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void set_default_threads(int count) {
  // Restoring the count that was in force lifts the limit, so later changes of mask are seen.
  thread_limit = 0;
  if (count != default_threads()) thread_limit = count;
}

void parallel_for(Index count, int threads, Callback<Index> task) {
  if (threads == 0 && count > 1) threads = default_threads();
  Job job(count, static_cast<int>(std::min<Index>({count, threads, kMostThreads})) - 1, task);
  job.seats > 0 ? pool->run(job) : job.work();
  if (job.error) std::rethrow_exception(job.error);
}

void poll_interrupt() {
  if (!interrupt_check || Clock::now() - last_poll < kPollInterval) return;
  // The check runs signal handlers, and a fit inside one must not poll through it again.
  const auto check = std::exchange(interrupt_check, nullptr);
  if (check()) interrupt_check = check;
  last_poll = Clock::now();
}

InterruptScope::InterruptScope(bool (*check)()) : outer_(std::exchange(interrupt_check, check)) {
  last_poll = Clock::now();
}

InterruptScope::~InterruptScope() { interrupt_check = outer_; }

}  // namespace eigenpca
