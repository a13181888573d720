#include "cli/runner/crew.h"

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>

#include "support/os/signals.h"

namespace rainbench::cli {
namespace {

constexpr std::size_t costly_share = 6;

// A case's name goes pass/variant/job.
bool same_but_for_variant(std::string_view one, std::string_view other) {
  const auto pass_and_job = [](std::string_view name) {
    const std::size_t variant = name.find('/');
    const std::size_t job = name.find('/', variant + 1);
    return job == std::string_view::npos ? std::pair(name, name)
                                         : std::pair(name.substr(0, variant), name.substr(job));
  };
  return pass_and_job(one) == pass_and_job(other);
}

struct Hand {
  explicit Hand(const WorkerLaunch& launch) : supervisor(launch) {}

  Supervisor supervisor;
  std::size_t at = 0;  // the name that it works on, unless its share has ended
  std::size_t end = 0;
  bool from_end = false;
};

}  // namespace

std::uint32_t jobs_for(std::size_t cases, std::uint32_t cores, std::optional<std::uint64_t> host_memory) {
  constexpr std::uint64_t most_jobs = 8;
  constexpr std::uint64_t cases_worth_a_start = 64;
  constexpr std::uint64_t bytes_each = std::uint64_t{4}
                                       << 30;  // the references of a 4K chain, with room to spare
  const std::uint64_t fitting = host_memory.value_or(2 * bytes_each) / bytes_each;
  const auto jobs = std::min<std::uint64_t>({cases / cases_worth_a_start, cores / 2, fitting});
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(jobs, 1, most_jobs));
}

std::size_t next_share(std::span<const std::string> left, std::size_t hands, bool from_end) {
  const std::size_t guided = (left.size() + 2 * hands - 1) / (2 * hands);
  std::size_t share = from_end ? std::min(guided, costly_share) : guided;
  const auto nth = [&](std::size_t index) -> const std::string& {
    return left[from_end ? left.size() - 1 - index : index];
  };
  while (share < left.size() && left.size() > hands && same_but_for_variant(nth(share - 1), nth(share)))
    ++share;
  return share;
}

void attempt_all(const WorkerLaunch& launch, std::size_t jobs, const std::string& task,
                 const std::vector<std::string>& names, const reports::Context& context,
                 const std::function<void(const Attempt&)>& report) {
  // Each measures the device's speed as it opens it, so no work starts until all have. If they meet each
  // other, they only cut their submissions shorter.
  std::deque<Hand> hands;
  while (hands.size() < std::min(jobs, names.size())) hands.emplace_back(launch).supervisor.launch();
  for (Hand& hand : hands) hand.supervisor.open();

  // The first cases are small and wait for the driver; the last are large and need the cores. So every second
  // child takes its shares from the end.
  for (std::size_t index = 1; index < hands.size(); index += 2) hands[index].from_end = true;
  std::size_t first = 0, left = names.size();
  const auto go_on = [&](Hand& hand) {
    if (hand.at == hand.end) {
      const std::size_t share =
          next_share(std::span(names).subspan(first, left), hands.size(), hand.from_end);
      left -= share;
      hand.at = hand.from_end ? first + left : std::exchange(first, first + share);
      hand.end = hand.at + share;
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
    try {
      report(done->supervisor.end(context));
    } catch (const os::Interrupted&) {
      if (const auto unfinished = done->supervisor.unfinished()) report(*unfinished);
      throw;
    }
    ++reported;
    ++done->at;
    go_on(*done);
  }
  for (Hand& hand : hands) hand.supervisor.hang_up();
  for (Hand& hand : hands) {
    if (const auto crash = hand.supervisor.finish(); crash && !crash->name.empty()) report(*crash);
  }
}

}  // namespace rainbench::cli
