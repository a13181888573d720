#include "cli/runner/gate_sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/errors.h"
#include "reports/results/file.h"
#include "reports/verdict/compare.h"

namespace rainbench::cli {
namespace {

using bench::Obstacle;
using bench::RowEnded;

void end_row_unless_ok(const gate_protocol::Fields& base, const gate_protocol::Fields& changed) {
  if (changed[0] == gate_protocol::fatal) throw RowEnded(Obstacle::crashed, changed[1]);
  if (changed[0] == gate_protocol::wrong) throw RowEnded(Obstacle::wrong, changed[1]);
  if (changed[0] == gate_protocol::unmeasured) {
    const bool excused = base[0] == gate_protocol::unmeasured && changed[2] != gate_protocol::requested;
    throw RowEnded(excused ? Obstacle::skipped : Obstacle::missing, changed[1]);
  }
  if (base[0] == gate_protocol::ok) return;
  const char* fault = base[0] == gate_protocol::unmeasured ? "did not measure it"
                      : base[0] == gate_protocol::wrong    ? "is wrong"
                                                           : "crashed";
  throw RowEnded(Obstacle::base_failed, fmt::format("the base {}: {}", fault, base[1]));
}

// Of two replies to `open`. The first release sends only the digest.
std::string work_difference(const gate_protocol::Fields& base, const gate_protocol::Fields& changed) {
  if (base[2].empty() || changed[2].empty())
    return base[1] == changed[1] ? "" : "the two builds give it different parameters or inputs";
  return reports::workload_difference(reports::decode<reports::BenchmarkRow>(base[2]),
                                      reports::decode<reports::BenchmarkRow>(changed[2]));
}

// Nonsense reads as 0, which no row passes with.
double time_in(const gate_protocol::Fields& reply) { return std::strtod(reply[1].c_str(), nullptr); }

Exit exit_of_start(const std::string& status) {
  if (status == "2") return Exit::bad_input;
  return status == "3" ? Exit::no_device : Exit::failed;
}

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
      const gate_protocol::Fields& reply = replies[side];
      if (reply[0] == gate_protocol::ok) continue;
      throw Failure(exit_of_start(reply[2]), fmt::format("the {} side: {}", launches_[side].side, reply[1]));
    }
    return replies;
  };
  const Replies descriptions = checked(ask_both({gate_protocol::describe}));
  const Replies lists = checked(ask_both({gate_protocol::list}));
  for (std::size_t side = 0; side < 2; ++side) {
    facts_[side] = {
        descriptions[side][1] == "software",
        descriptions[side][2],
        {lists[side].begin() + 1, lists[side].end()},
        std::max(1U, static_cast<std::uint32_t>(std::strtoul(descriptions[side][4].c_str(), nullptr, 10)))};
    std::erase(facts_[side].rows, "");
  }
  // How well a driver spreads its work over the cores is part of its speed, which CPU time would hide.
  by_cpu_time_ = launches_[0].environment == launches_[1].environment &&
                 descriptions[0][3] == gate_protocol::cpu_clock &&
                 descriptions[1][3] == gate_protocol::cpu_clock;
  checked(ask_in_turn({gate_protocol::check_clock}));
}

void WorkerSides::open(const std::string& row, bool verify) {
  if (!links_[0]->alive() || !links_[1]->alive()) start();

  // The new side is verified even where the base has nothing to compare it with.
  Replies replies = ask_both({gate_protocol::open, row, std::to_string(method())});
  const std::array opened{replies[0][0] == gate_protocol::ok, replies[1][0] == gate_protocol::ok};
  const std::string difference = opened[0] && opened[1] ? work_difference(replies[0], replies[1]) : "";
  for (std::size_t side = 0; side < 2; ++side) {
    if (verify && opened[side]) links_[side]->send({gate_protocol::verify});
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (verify && opened[side]) replies[side] = links_[side]->receive();
  }
  if (replies[0][0] == gate_protocol::unmeasured && replies[1][0] == gate_protocol::ok &&
      std::ranges::count(facts_[0].rows, row) == 0)
    throw RowEnded(Obstacle::added, "the base has no such row");
  end_row_unless_ok(replies[0], replies[1]);
  if (!difference.empty()) throw RowEnded(Obstacle::incomparable, difference);

  record_equal_batches();
}

// A longer batch spreads its start over more frames, and would look faster.
void WorkerSides::record_equal_batches() {
  Replies replies = ask_in_turn({gate_protocol::estimate});
  end_row_unless_ok(replies[0], replies[1]);
  const auto [shorter, longer] = std::minmax({time_in(replies[0]), time_in(replies[1])});
  // The batches of a far slower side must still end soon.
  constexpr double most_stretch = 8;
  replies = ask_both({gate_protocol::record, fmt::format("{}", std::max(shorter, longer / most_stretch))});
  end_row_unless_ok(replies[0], replies[1]);
}

double WorkerSides::sample(bench::Side side) {
  const auto index = static_cast<std::size_t>(side);
  Replies replies{{{gate_protocol::ok}, {gate_protocol::ok}}};
  gate_protocol::Fields request{gate_protocol::sample};
  if (by_cpu_time_) request.emplace_back(gate_protocol::cpu_clock);
  replies[index] = ask(index, request);
  end_row_unless_ok(replies[0], replies[1]);
  if (replies[index][2] == gate_protocol::host_clock) used_host_clock_ = true;
  return time_in(replies[index]);
}

gate_protocol::Fields WorkerSides::ask(std::size_t side, const gate_protocol::Fields& request) {
  links_[side]->send(request);
  return links_[side]->receive();
}

WorkerSides::Replies WorkerSides::ask_both(const gate_protocol::Fields& request) {
  for (auto& link : links_) link->send(request);
  return {links_[0]->receive(), links_[1]->receive()};
}

WorkerSides::Replies WorkerSides::ask_in_turn(const gate_protocol::Fields& request) {
  return {ask(0, request), ask(1, request)};
}

}  // namespace rainbench::cli
