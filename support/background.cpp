#include "support/background.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace rainbench {

struct Background::Thread {
  std::mutex mutex;
  std::condition_variable woken;
  bool stopped = false;
  std::thread running;

  bool goes_on_after(std::chrono::milliseconds pause) {
    std::unique_lock lock(mutex);
    if (pause.count() > 0) woken.wait_for(lock, pause, [&] { return stopped; });
    return !stopped;
  }
};

Background::Background(std::function<bool()> step, std::chrono::milliseconds pause) : thread_(new Thread) {
  thread_->running = std::thread([thread = thread_.get(), step = std::move(step), pause] {
    while (thread->goes_on_after(pause) && step()) {
    }
  });
}

void Background::Stop::operator()(Thread* thread) const {
  {
    const std::scoped_lock lock(thread->mutex);
    thread->stopped = true;
  }
  thread->woken.notify_one();
  if (thread->running.joinable()) thread->running.join();
  delete thread;
}

}  // namespace rainbench
