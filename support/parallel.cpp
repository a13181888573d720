#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace rainbench {
namespace {

struct Loop {
  std::size_t count;
  const std::function<void(std::size_t)>& body;
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  std::size_t helpers = 0;
  std::condition_variable deserted;

  void work() {
    try {
      for (std::size_t index = next++; index < count && !failed.test(); index = next++) body(index);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }
};

// Starting a thread for each core takes longer than most loops do, so the threads stay. A caller works on its
// own loop, which therefore ends even if they are all busy with others.
class Helpers {
 public:
  // Never stopped: on Windows, exit() holds a lock that an ending thread may need, so a join can hang.
  static Helpers& start(std::size_t count) {
    Helpers& helpers = *new Helpers;
    for (; helpers.threads_ < count; ++helpers.threads_) std::thread(&Helpers::help, &helpers).detach();
    return helpers;
  }

  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    lock.unlock();
    for (std::size_t i = 1; i < std::min(loop.count, threads_ + 1); ++i) opened_.notify_one();
    loop.work();
    lock.lock();
    std::erase(open_, &loop);
    loop.deserted.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  [[noreturn]] void help() {
    std::unique_lock lock(mutex_);
    while (true) {
      opened_.wait(lock, [&] { return !open_.empty(); });
      Loop& loop = *open_.back();
      ++loop.helpers;
      lock.unlock();
      loop.work();
      lock.lock();
      std::erase(open_, &loop);
      if (--loop.helpers == 0) loop.deserted.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable opened_;
  std::vector<Loop*> open_;
  std::size_t threads_ = 0;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  static Helpers& helpers = Helpers::start(std::max(std::thread::hardware_concurrency(), 1U) - 1);
  Loop loop{count, body};
  helpers.run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace rainbench
