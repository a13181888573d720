#include "runner/gate/sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "passes/harness/verify.h"
#include "passes/inputs/image_files.h"
#include "reports/results/file.h"
#include "reports/verdict/compare.h"
#include "runner/errors.h"
#include "support/error.h"
#include "support/os/folders.h"

namespace rainbench {
namespace {

using bench::RowEnded;
using reports::Change;

reports::BenchmarkRow row_in(const protocol::Fields& reply) {
  return reports::decode<reports::BenchmarkRow>(reply[2]);
}

// Nonsense reads as 0, which no row passes with.
double time_in(const protocol::Fields& reply) { return std::strtod(reply[1].c_str(), nullptr); }

}  // namespace

WorkerSides::WorkerSides(WorkerLaunch base, WorkerLaunch changed, const Likeness& likeness)
    : launches_{std::move(base), std::move(changed)},
      likeness_(likeness),
      pictures_(likeness.pictures.min_psnr, likeness.pictures.max_error) {
  if (!likeness.pictures.is_users()) likeness_.pictures.min_psnr = reports::usual_picture_psnr;
  start();
  for (const SideFacts& side : facts_) pictures_.add_side(side.context.value_or(reports::Context()));
}

void WorkerSides::pin_suite(Suite suite) {
  for (WorkerLaunch& launch : launches_) extend(launch.command, {"--suite", to_string(suite)});
  if (suite == Suite::quick && !facts_[0].software) start();
}

void WorkerSides::start() {
  for (auto& worker : workers_) worker.reset();
  for (std::size_t side = 0; side < 2; ++side) workers_[side].emplace(launches_[side]);
  for (auto& worker : workers_) worker->greet();

  const auto checked = [&](Replies replies) {
    // Where both fail alike, the new side is the one that the user has at hand.
    for (const std::size_t side : {1U, 0U}) {
      const protocol::Fields& reply = replies[side];
      if (reply[0] == protocol::ok) continue;
      throw Failure(exit_of(reply[2]),
                    fmt::format("{}: {}{}", launches_[side].role, reply[1], workers_[side]->last_words()));
    }
    return replies;
  };
  const Replies descriptions = checked(ask_both({protocol::describe}));
  const Replies lists = checked(ask_both({protocol::list}));
  for (std::size_t side = 0; side < 2; ++side) {
    if (!facts_[side].description.empty() && facts_[side].description != descriptions[side][2])
      throw InputError(fmt::format("{} changed during the run, from {} to {}", launches_[side].role,
                                   facts_[side].description, descriptions[side][2]));
    const protocol::Fields& said = descriptions[side];
    SideFacts& facts = facts_[side];
    if (said[4].empty())
      throw InputError(launches_[side].role + " is too old for a gate: store its results, and use 'compare'");
    facts.software = said[1] == "software";
    facts.description = said[2];
    facts.rows = {lists[side].begin() + 1, lists[side].end()};
    facts.method = parse_whole(said[4], "its timing method", 1, UINT32_MAX);
    if (said.size() > 5) facts.context = reports::decode<reports::Context>(said[5]);
    std::erase(facts_[side].rows, "");
  }
  // How well a driver spreads its work over the cores is part of its speed, which CPU time would hide.
  by_cpu_time_ = launches_[0].environment == launches_[1].environment &&
                 descriptions[0][3] == protocol::cpu_clock && descriptions[1][3] == protocol::cpu_clock;
  checked(ask_in_turn({protocol::check_clock}));
}

void WorkerSides::end_row_unless_ok(const Replies& replies) {
  const auto& [base, changed] = replies;
  if (changed[0] == protocol::fatal) throw RowEnded(Change::crashed, changed[1] + workers_[1]->last_words());
  if (changed[0] == protocol::wrong) throw RowEnded(Change::wrong, changed[1]);
  if (changed[0] == protocol::unmeasured) {
    const bool excused = base[0] == protocol::unmeasured && changed[2] != protocol::requested;
    throw RowEnded(excused ? Change::skipped : Change::missing, changed[1]);
  }
  if (base[0] == protocol::fatal)
    throw bench::BaseFailed(Change::incomparable, "the base crashed: " + base[1] + workers_[0]->last_words());
  if (base[0] == protocol::wrong) throw bench::BaseFailed(Change::added, "the base is wrong: " + base[1]);
  if (base[0] == protocol::unmeasured)
    throw bench::BaseFailed(Change::added, "the base did not measure it: " + base[1]);
}

// The new side is verified even where the base has nothing to compare it with.
void WorkerSides::verify_opened(const std::string& row, Replies& replies) {
  const std::array opened{replies[0][0] == protocol::ok, replies[1][0] == protocol::ok};
  for (std::size_t side = 0; side < 2; ++side) {
    if (opened[side]) workers_[side]->send({protocol::verify});
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (!opened[side]) continue;
    const protocol::Fields& reply = replies[side] = workers_[side]->receive();
    if (workers_[side]->alive() && reply[2].starts_with('{'))
      facts_[side].evidence[row] = row_in(reply).evidence;
  }
}

// Empty if the pictures are alike, or if both are judged by a reference.
std::string WorkerSides::picture_difference(const std::string& row) {
  if (!pictures_.differ(row, facts_[0].evidence[row], facts_[1].evidence[row])) return {};

  const os::TemporaryFolder folder;
  const auto picture = [&](std::size_t side) {
    const std::filesystem::path file = folder.path() / "picture.exr";
    Replies replies{{{protocol::ok}, {protocol::ok}}};
    replies[side] = workers_[side]->ask({protocol::save, file.string()});
    end_row_unless_ok(replies);
    return to_output("the picture", read_rendered(file, Transfer::linear).image);
  };
  std::vector expected{exactly(picture(0))};
  const std::vector actual{picture(1)};
  if (actual[0].size != expected[0].size) return "its picture has another size than the base's";
  likeness_.pictures.apply_to(expected[0]);
  const OutputCheck verdict = judge(expected, actual, std::nullopt);
  if (verdict.passed()) return {};
  return fmt::format(
      "its picture changed: against the base's, the PSNR is {:.1f} dB and the largest error {:.3g}",
      verdict.psnr, verdict.largest_error);
}

void WorkerSides::end_row_if_different(const std::string& row, Change change, const std::string& difference) {
  if (difference.empty()) return;
  if (!likeness_.allow_different) throw RowEnded(change, difference);
  differences_.try_emplace(row, difference);
}

void WorkerSides::open(const std::string& row, bool verify) {
  if (!workers_[0]->alive() || !workers_[1]->alive()) start();
  if (tuning_) end_row_unless_ok({{{protocol::ok}, workers_[1]->ask({protocol::tune, *tuning_})}});
  for (std::size_t side = 0; side < 2; ++side)
    workers_[side]->send({protocol::open, row, std::to_string(facts_[side].method)});
  const Replies opened{workers_[0]->receive(), workers_[1]->receive()};
  Replies replies = opened;
  if (verify) verify_opened(row, replies);
  if (workers_[1]->alive()) {
    if (protocol::Fields status = workers_[1]->ask_status(); !workers_[1]->alive())
      replies[1] = std::move(status);
  }
  if (replies[0][0] == protocol::unmeasured && replies[1][0] == protocol::ok &&
      std::ranges::count(facts_[0].rows, row) == 0)
    throw RowEnded(Change::added, "the base has no such row");
  end_row_unless_ok(replies);
  end_row_if_different(row, Change::incomparable,
                       reports::workload_difference(row_in(opened[0]), row_in(opened[1])));
  if (verify) end_row_if_different(row, Change::different, picture_difference(row));
  record_equal_batches();
}

// A longer batch spreads its start over more frames, and would look faster. The clock decides its length.
void WorkerSides::record_equal_batches() {
  Replies replies = ask_in_turn({protocol::estimate});
  end_row_unless_ok(replies);
  const auto [shorter, longer] = std::minmax({time_in(replies[0]), time_in(replies[1])});
  // The batches of a far slower side must still end soon.
  constexpr double most_stretch = 8;
  const bool by_host = replies[0][2] == protocol::host_clock || replies[1][2] == protocol::host_clock;
  const char* const elapsed = by_host ? protocol::host_clock : protocol::gpu_clock;
  replies = ask_both({protocol::record, fmt::format("{}", std::max(shorter, longer / most_stretch)),
                      by_cpu_time_ ? protocol::cpu_clock : elapsed});
  end_row_unless_ok(replies);
}

double WorkerSides::sample(bench::Side side) {
  const auto index = static_cast<std::size_t>(side);
  Replies replies{{{protocol::ok}, {protocol::ok}}};
  protocol::Fields request{protocol::sample};
  if (by_cpu_time_) request.emplace_back(protocol::cpu_clock);
  replies[index] = workers_[index]->ask(request);
  end_row_unless_ok(replies);
  if (replies[index][2] == protocol::host_clock) used_host_clock_ = true;
  return time_in(replies[index]);
}

WorkerSides::Replies WorkerSides::ask_both(const protocol::Fields& request) {
  for (auto& worker : workers_) worker->send(request);
  return {workers_[0]->receive(), workers_[1]->receive()};
}

WorkerSides::Replies WorkerSides::ask_in_turn(const protocol::Fields& request) {
  return {workers_[0]->ask(request), workers_[1]->ask(request)};
}

}  // namespace rainbench
