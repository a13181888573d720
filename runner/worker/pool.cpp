#include "runner/worker/pool.h"

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>

namespace rainbench {
namespace {

// A worker, and the tasks that it has taken.
struct Share {
  explicit Share(const WorkerLaunch& launch) : worker(launch) {}

  Worker worker;
  std::size_t at = 0;  // the task that it works on, unless the share has ended
  std::size_t end = 0;
  bool from_end = false;
};

}  // namespace

std::uint32_t jobs_for(std::size_t cases, std::uint32_t cores, std::optional<std::uint64_t> host_memory) {
  constexpr std::uint64_t most_jobs = 8;
  constexpr std::uint64_t cases_worth_a_start = 64;
  constexpr std::uint64_t bytes_each = 4ULL << 30;  // the references of a 4K chain, with room to spare
  const std::uint64_t fitting = host_memory.value_or(2 * bytes_each) / bytes_each;
  const auto jobs = std::min<std::uint64_t>({cases / cases_worth_a_start, cores / 2, fitting});
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(jobs, 1, most_jobs));
}

std::size_t next_share(std::span<const Task> left, std::size_t workers, bool from_end) {
  constexpr std::size_t costly_share = 6;
  const std::size_t guided = (left.size() + 2 * workers - 1) / (2 * workers);
  std::size_t count = from_end ? std::min(guided, costly_share) : guided;
  const auto job = [&](std::size_t index) { return left[from_end ? left.size() - 1 - index : index].job; };
  while (count < left.size() && left.size() > workers && !job(count).empty() && job(count) == job(count - 1))
    ++count;
  return count;
}

void run_tasks(const WorkerLaunch& launch, std::size_t jobs, const Tasks& tasks, const Report& report) {
  // Each measures the device's speed as it opens it, so no work starts until all have. If they meet each
  // other, they only cut their submissions shorter.
  std::deque<Share> shares;
  while (shares.size() < std::min(jobs, tasks.size())) shares.emplace_back(launch);
  for (Share& share : shares) share.worker.greet();
  for (Share& share : shares) share.worker.open();

  // The first cases are small and wait for the driver; the last are large and need the cores. So every second
  // worker takes its tasks from the end.
  for (std::size_t index = 1; index < shares.size(); index += 2) shares[index].from_end = true;
  std::size_t first = 0, left = tasks.size();
  const auto go_on = [&](Share& share) {
    if (share.at == share.end) {
      const std::size_t count =
          next_share(std::span(tasks).subspan(first, left), shares.size(), share.from_end);
      left -= count;
      share.at = share.from_end ? first + left : std::exchange(first, first + count);
      share.end = share.at + count;
    }
    if (share.at < share.end) share.worker.begin(tasks[share.at]);
  };
  std::ranges::for_each(shares, go_on);
  // A lone worker is waited for, so that nothing stirs beside a benchmark.
  const Worker::Seconds wait = shares.size() == 1 ? Worker::Seconds::max() : Worker::Seconds(0);
  for (std::size_t reported = 0; reported < tasks.size();) {
    const std::size_t before = reported;
    for (Share& share : shares) {
      if (share.at == share.end || !share.worker.end(wait, report)) continue;
      ++reported;
      ++share.at;
      go_on(share);
    }
    if (reported == before) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  for (Share& share : shares) share.worker.hang_up();
  for (Share& share : shares) share.worker.finish(report);
}

}  // namespace rainbench
