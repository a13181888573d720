#include "cli/runner/gate_sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/errors.h"
#include "reports/results/file.h"
#include "reports/verdict/compare.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

using bench::RowEnded;
using reports::Change;

// Of two replies to `open`. The first release sends only the digest.
std::string work_difference(const protocol::Fields& base, const protocol::Fields& changed) {
  if (base[2].empty() || changed[2].empty())
    return base[1] == changed[1] ? "" : "the two builds give it different parameters or inputs";
  return reports::workload_difference(reports::decode<reports::BenchmarkRow>(base[2]),
                                      reports::decode<reports::BenchmarkRow>(changed[2]));
}

// Nonsense reads as 0, which no row passes with.
double time_in(const protocol::Fields& reply) { return std::strtod(reply[1].c_str(), nullptr); }

}  // namespace

WorkerSides::WorkerSides(WorkerLaunch base, WorkerLaunch changed)
    : launches_{std::move(base), std::move(changed)} {
  start();
}

void WorkerSides::start() {
  for (auto& link : links_) link.reset();
  for (std::size_t side = 0; side < 2; ++side) links_[side].emplace(launches_[side]);
  for (auto& link : links_) link->await_greeting();

  const auto checked = [&](Replies replies) {
    // Where both fail alike, the new side is the one that the user has at hand.
    for (const std::size_t side : {1U, 0U}) {
      const protocol::Fields& reply = replies[side];
      if (reply[0] == protocol::ok) continue;
      throw Failure(exit_of(reply[2]),
                    fmt::format("{}: {}{}", launches_[side].role, reply[1], links_[side]->last_words()));
    }
    return replies;
  };
  const Replies descriptions = checked(ask_both({protocol::describe}));
  const Replies lists = checked(ask_both({protocol::list}));
  for (std::size_t side = 0; side < 2; ++side) {
    if (!facts_[side].description.empty() && facts_[side].description != descriptions[side][2])
      throw InputError(fmt::format("{} changed during the run, from {} to {}", launches_[side].role,
                                   facts_[side].description, descriptions[side][2]));
    facts_[side] = {
        descriptions[side][1] == "software",
        descriptions[side][2],
        {lists[side].begin() + 1, lists[side].end()},
        std::max(1U, static_cast<std::uint32_t>(std::strtoul(descriptions[side][4].c_str(), nullptr, 10)))};
    std::erase(facts_[side].rows, "");
  }
  // How well a driver spreads its work over the cores is part of its speed, which CPU time would hide.
  by_cpu_time_ = launches_[0].environment == launches_[1].environment &&
                 descriptions[0][3] == protocol::cpu_clock && descriptions[1][3] == protocol::cpu_clock;
  checked(ask_in_turn({protocol::check_clock}));
}

void WorkerSides::end_row_unless_ok(const Replies& replies) {
  const auto& [base, changed] = replies;
  if (changed[0] == protocol::fatal) throw RowEnded(Change::crashed, changed[1] + links_[1]->last_words());
  if (changed[0] == protocol::wrong) throw RowEnded(Change::wrong, changed[1]);
  if (changed[0] == protocol::unmeasured) {
    const bool excused = changed[2] == protocol::waived ||
                         (base[0] == protocol::unmeasured && changed[2] != protocol::requested);
    throw RowEnded(excused ? Change::skipped : Change::missing, changed[1]);
  }
  if (base[0] == protocol::fatal)
    throw bench::BaseFailed(Change::incomparable, "the base crashed: " + base[1] + links_[0]->last_words());
  if (base[0] == protocol::wrong) throw bench::BaseFailed(Change::added, "the base is wrong: " + base[1]);
  if (base[0] == protocol::unmeasured)
    throw bench::BaseFailed(Change::added, "the base did not measure it: " + base[1]);
}

void WorkerSides::open(const std::string& row, bool verify) {
  if (!links_[0]->alive() || !links_[1]->alive()) start();
  if (tuning_) end_row_unless_ok({{{protocol::ok}, links_[1]->ask({protocol::tune, *tuning_})}});

  // The new side is verified even where the base has nothing to compare it with.
  protocol::Fields request{protocol::open, row};
  if (method() > 1) request.push_back(std::to_string(method()));
  Replies replies = ask_both(request);
  const std::array opened{replies[0][0] == protocol::ok, replies[1][0] == protocol::ok};
  const std::string difference = opened[0] && opened[1] ? work_difference(replies[0], replies[1]) : "";
  for (std::size_t side = 0; side < 2; ++side) {
    if (verify && opened[side]) links_[side]->send({protocol::verify});
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (verify && opened[side]) replies[side] = links_[side]->receive();
  }
  if (links_[1]->alive()) {
    if (protocol::Fields status = links_[1]->ask_status(seen_); !links_[1]->alive())
      replies[1] = std::move(status);
  }
  if (replies[0][0] == protocol::unmeasured && replies[1][0] == protocol::ok &&
      std::ranges::count(facts_[0].rows, row) == 0)
    throw RowEnded(Change::added, "the base has no such row");
  end_row_unless_ok(replies);
  if (!difference.empty()) throw RowEnded(Change::incomparable, difference);

  record_equal_batches();
}

// A longer batch spreads its start over more frames, and would look faster.
void WorkerSides::record_equal_batches() {
  Replies replies = ask_in_turn({protocol::estimate});
  end_row_unless_ok(replies);
  const auto [shorter, longer] = std::minmax({time_in(replies[0]), time_in(replies[1])});
  // The batches of a far slower side must still end soon.
  constexpr double most_stretch = 8;
  replies = ask_both({protocol::record, fmt::format("{}", std::max(shorter, longer / most_stretch))});
  end_row_unless_ok(replies);
}

double WorkerSides::sample(bench::Side side) {
  const auto index = static_cast<std::size_t>(side);
  Replies replies{{{protocol::ok}, {protocol::ok}}};
  protocol::Fields request{protocol::sample};
  if (by_cpu_time_) request.emplace_back(protocol::cpu_clock);
  replies[index] = links_[index]->ask(request);
  end_row_unless_ok(replies);
  if (replies[index][2] == protocol::host_clock) used_host_clock_ = true;
  return time_in(replies[index]);
}

WorkerSides::Replies WorkerSides::ask_both(const protocol::Fields& request) {
  for (auto& link : links_) link->send(request);
  return {links_[0]->receive(), links_[1]->receive()};
}

WorkerSides::Replies WorkerSides::ask_in_turn(const protocol::Fields& request) {
  return {links_[0]->ask(request), links_[1]->ask(request)};
}

}  // namespace rainbench::cli
