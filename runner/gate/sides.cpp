#include "runner/gate/sides.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "passes/harness/verify.h"
#include "passes/inputs/image_files.h"
#include "reports/results/file.h"
#include "reports/verdict/compare.h"
#include "reports/verdict/stages.h"
#include "support/os/folders.h"

namespace rainbench {
namespace {

using bench::BaseFailed, bench::RowEnded;
using reports::Change;

reports::BenchmarkRow row_in(const Outcome& outcome) {
  return reports::decode<reports::BenchmarkRow>(outcome.reply[2]);
}

// Nonsense reads as 0, which no row passes with.
double time_in(const Outcome& outcome) { return std::strtod(outcome.reply[1].c_str(), nullptr); }

Words reply_or_refusal(Worker& worker, const Outcome& outcome) {
  if (outcome.passed()) return outcome.reply;
  throw Failure(exit_of(outcome),
                fmt::format("{}: {}{}", worker.launch.role, outcome.message, worker.last_words()));
}

// Returns whether the side offers CPU time.
bool learn_facts(GateSide& side, const Outcome& description) {
  const std::string& role = side.worker.launch.role;
  const Words said = reply_or_refusal(side.worker, description);
  if (!side.description.empty() && side.description != said[2])
    throw InputError(
        fmt::format("{} changed during the run, from {} to {}", role, side.description, said[2]));
  if (said[4].empty())
    throw InputError(role + " is too old for a gate: store its results, and use 'compare'");
  side.software = said[1] == "software";
  side.description = said[2];
  side.method = parse_whole(said[4], "its timing method", 1, UINT32_MAX);
  side.times_stages = said[6] == protocol::stages;
  if (!said[5].empty()) side.context = reports::decode<reports::Context>(said[5]);
  side.rows = reply_or_refusal(side.worker, side.worker.ask({protocol::list}));
  side.rows.erase(side.rows.begin());
  std::erase(side.rows, "");
  return said[3] == protocol::cpu_clock;
}

Outcome receive_verdict(GateSide& side, const std::string& row) {
  Outcome verdict = side.worker.receive();
  if (side.worker.alive() && verdict.reply[2].starts_with('{')) side.evidence[row] = row_in(verdict).evidence;
  return verdict;
}

}  // namespace

WorkerSides::WorkerSides(WorkerLaunch of_base, WorkerLaunch of_changed, const Bar& bar, bool allow_different)
    : base{Worker(std::move(of_base))},
      changed{Worker(std::move(of_changed))},
      pictures(bar.min_psnr, bar.max_error),
      bar_(bar),
      allow_different_(allow_different) {
  if (!bar.is_users()) bar_.min_psnr = reports::usual_picture_psnr;
  introduce();
  for (const GateSide* side : {&base, &changed})
    pictures.add_side(side->context.value_or(reports::Context()));
}

void WorkerSides::restart() {
  for (GateSide* side : {&base, &changed}) side->worker.restart();
  introduce();
}

void WorkerSides::introduce() {
  const Both descriptions = ask_both({protocol::describe});
  // Where both fail alike, the new side is the one that the user has at hand.
  const std::array offers_cpu{learn_facts(changed, descriptions[1]), learn_facts(base, descriptions[0])};
  // How well a driver spreads its work over the cores is part of its speed, which CPU time would hide.
  by_cpu_time =
      offers_cpu[0] && offers_cpu[1] && base.worker.launch.environment == changed.worker.launch.environment;
  const Both checked{base.worker.ask({protocol::check_clock}), changed.worker.ask({protocol::check_clock})};
  reply_or_refusal(changed.worker, checked[1]);
  reply_or_refusal(base.worker, checked[0]);
}

void WorkerSides::pin_suite(Suite suite) {
  for (GateSide* side : {&base, &changed}) extend(side->worker.launch.command, {"--suite", to_string(suite)});
  if (suite == Suite::quick && !base.software) restart();
}

void WorkerSides::open(const std::string& row, bool verify) {
  if (!base.worker.alive() || !changed.worker.alive()) restart();
  if (tuning_) ask_one(changed, {protocol::tune, *tuning_});
  for (GateSide* side : {&base, &changed})
    side->worker.send({protocol::open, row, std::to_string(side->method)});
  const Both opened{base.worker.receive(), changed.worker.receive()};

  // The new side is verified even where the base has nothing to compare it with.
  const bool verify_base = verify && opened[0].passed(), verify_changed = verify && opened[1].passed();
  if (verify_base) base.worker.send({protocol::verify});
  if (verify_changed) changed.worker.send({protocol::verify});
  const Outcome of_base = verify_base ? receive_verdict(base, row) : opened[0];
  Outcome of_changed = verify_changed ? receive_verdict(changed, row) : opened[1];
  if (changed.worker.alive()) {
    if (Outcome status = changed.worker.ask_status(); !status.passed()) of_changed = std::move(status);
  }
  if (of_base.skipped() && of_changed.passed() && std::ranges::count(base.rows, row) == 0)
    throw RowEnded(Change::added, "the base has no such row");
  end_row_unless_passed(of_base, of_changed);

  const auto end_row_if_different = [&](Change change, const std::string& difference) {
    if (difference.empty()) return;
    if (!allow_different_) throw RowEnded(change, difference);
    differences.try_emplace(row, difference);
  };
  end_row_if_different(Change::incomparable,
                       reports::workload_difference(row_in(opened[0]), row_in(opened[1])));
  if (verify) end_row_if_different(Change::different, picture_difference(row));
  record_equal_batches();
}

// Empty if the pictures are alike, or if both are judged by a reference.
std::string WorkerSides::picture_difference(const std::string& row) {
  if (!pictures.differ(row, base.evidence[row], changed.evidence[row])) return {};

  const os::TemporaryFolder folder;
  const auto picture = [&](GateSide& side) {
    const std::filesystem::path file = folder.path() / "picture.exr";
    ask_one(side, {protocol::save, file.string()});
    return to_output("the picture", read_rendered(file, Transfer::linear).image);
  };
  std::vector expected{exactly(picture(base))};
  const std::vector actual{picture(changed)};
  if (actual[0].size != expected[0].size) return "its picture has another size than the base's";
  bar_.apply_to(expected[0]);
  const OutputCheck verdict = judge(expected, actual, std::nullopt);
  if (verdict.passed()) return {};
  return fmt::format(
      "its picture changed: against the base's, the PSNR is {:.1f} dB and the largest error {:.3g}",
      verdict.psnr, verdict.largest_error);
}

// A longer batch spreads its start over more frames, and would look faster. The clock decides its length.
void WorkerSides::record_equal_batches() {
  const Both estimates{base.worker.ask({protocol::estimate}), changed.worker.ask({protocol::estimate})};
  end_row_unless_passed(estimates[0], estimates[1]);
  const auto [shorter, longer] = std::minmax({time_in(estimates[0]), time_in(estimates[1])});
  // The batches of a far slower side must still end soon.
  constexpr double most_stretch = 8;
  const bool by_host =
      estimates[0].reply[2] == protocol::host_clock || estimates[1].reply[2] == protocol::host_clock;
  const char* const elapsed = by_host ? protocol::host_clock : protocol::gpu_clock;
  const Both recorded =
      ask_both({protocol::record, fmt::format("{}", std::max(shorter, longer / most_stretch)),
                by_cpu_time ? protocol::cpu_clock : elapsed});
  end_row_unless_passed(recorded[0], recorded[1]);
}

double WorkerSides::sample(bench::Side side) {
  const Words request = by_cpu_time ? Words{protocol::sample, protocol::cpu_clock} : Words{protocol::sample};
  const Outcome sampled = ask_one(side == bench::Side::base ? base : changed, request);
  if (sampled.reply[2] == protocol::host_clock) used_host_clock = true;
  return time_in(sampled);
}

std::string WorkerSides::moved_stages(const bench::GateRow& row) try {
  if (!base.times_stages || !changed.times_stages) return {};
  open(row.name, false);
  const auto stages_of = [&](GateSide& side, const std::vector<double>& times) {
    return row_in(ask_one(side, {protocol::stages, fmt::format("{}", bench::median(times))})).stages;
  };
  constexpr int turns = 3;
  std::vector<reports::Stages> before, after;
  for (int turn = 0; turn < turns; ++turn) {
    before.push_back(stages_of(base, row.base_times));
    after.push_back(stages_of(changed, row.changed_times));
  }
  return reports::moved_stages(before, after, row.judgement.ratio.value);
} catch (const RowEnded& ended) {
  return fmt::format("in a stage that is unknown, since {}", ended.what());
}

WorkerSides::Both WorkerSides::ask_both(const Words& request) {
  for (GateSide* side : {&base, &changed}) side->worker.send(request);
  return {base.worker.receive(), changed.worker.receive()};
}

Outcome WorkerSides::ask_one(GateSide& side, const Words& request) {
  Outcome outcome = side.worker.ask(request);
  &side == &base ? end_row_unless_passed(outcome, {}) : end_row_unless_passed({}, outcome);
  return outcome;
}

void WorkerSides::end_row_unless_passed(const Outcome& of_base, const Outcome& of_changed) {
  if (of_changed.skipped()) {
    const bool excused = of_base.skipped() && of_changed.reply[2] != protocol::requested;
    throw RowEnded(excused ? Change::skipped : Change::missing, of_changed.message);
  }
  if (of_changed.status == reports::Status::fail) throw RowEnded(Change::wrong, of_changed.message);
  if (of_changed.went_wrong())
    throw RowEnded(Change::crashed, of_changed.message + changed.worker.last_words());
  if (of_base.skipped()) throw BaseFailed(Change::added, "the base did not measure it: " + of_base.message);
  if (of_base.status == reports::Status::fail)
    throw BaseFailed(Change::added, "the base is wrong: " + of_base.message);
  if (of_base.went_wrong())
    throw BaseFailed(Change::incomparable, "the base crashed: " + of_base.message + base.worker.last_words());
}

}  // namespace rainbench
