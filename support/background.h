#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace rainbench {

// Repeats a step on a thread of its own, until the step returns false or this object goes, which waits for a
// step that has begun. It stands in for std::jthread, which libc++ lacks before version 20.
class Background {
 public:
  Background() = default;
  // Pauses before each step.
  explicit Background(std::function<bool()> step, std::chrono::milliseconds pause = {});

 private:
  struct Thread;
  struct Stop {
    void operator()(Thread* thread) const;
  };
  std::unique_ptr<Thread, Stop> thread_;
};

}  // namespace rainbench
