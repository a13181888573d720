#include "cli/runner/crew.h"

#include <algorithm>
#include <deque>
#include <thread>

namespace rainbench::cli {
namespace {

// Neighbouring cases share a scene and a reference, so a child takes several.
constexpr std::size_t longest_share = 8;

struct Hand {
  explicit Hand(const WorkerLaunch& launch) : supervisor(launch) {}

  Supervisor supervisor;
  std::size_t at = 0;  // the name that it works on, unless its share has ended
  std::size_t end = 0;
};

}  // namespace

void attempt_all(const WorkerLaunch& launch, std::size_t jobs, const std::string& task,
                 const std::vector<std::string>& names, reports::Context& context,
                 const std::function<void(const Attempt&)>& report) {
  // Each measures the device's speed as it opens it, which must not meet another's work.
  std::deque<Hand> hands;
  while (hands.size() < std::min(jobs, names.size())) hands.emplace_back(launch).supervisor.open();

  std::size_t dealt = 0;

  const auto go_on = [&](Hand& hand) {
    if (hand.at == hand.end) {
      const std::size_t left = names.size() - dealt;
      hand.at = dealt;
      hand.end = dealt += std::min(longest_share, (left + hands.size() - 1) / hands.size());
    }
    if (hand.at < hand.end) hand.supervisor.begin(task, names[hand.at]);
  };
  std::ranges::for_each(hands, go_on);
  for (std::size_t reported = 0; reported < names.size();) {
    // A lone child is waited for, so that nothing stirs beside a benchmark.
    const auto done = std::ranges::find_if(hands, [&](Hand& hand) {
      return hand.at < hand.end && (hands.size() == 1 || hand.supervisor.can_end());
    });
    if (done == hands.end()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      continue;
    }
    report(done->supervisor.end(context));
    ++reported;
    ++done->at;
    go_on(*done);
  }
  for (Hand& hand : hands) hand.supervisor.finish();
}

}  // namespace rainbench::cli
